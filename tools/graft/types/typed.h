/* SPDX-License-Identifier: BSD-2-Clause */
/* A value that BTF describes, and functions that get at its members, elements and numbers. */
#pragma once

#include <bpf/btf.h>

#include "support/common.h"

/* Bounds every walk over types, which a damaged object can make cyclic. */
enum { DEPTH_LIMIT = 32 };

/* With a type ID of 0, up to eight bytes count as an unsigned number, and more as plain bytes. */
struct typed {
	const struct btf *btf;
	__u32 type_id;
	void *bytes;
	size_t size;
};

/* Returns the type behind any typedefs and qualifiers, or void if there is none. */
const struct btf_type *typed_type(struct typed value);

/* Whether the type, or a typedef on the way to it, has this name. */
bool typed_is_called(struct typed value, const char *name);

/* Drops the bytes beyond the type's size, unless the type ends with a flexible array. */
struct typed typed_fitted(struct typed value);

struct member {
	const char *name; /* "" if it is anonymous */
	struct typed value;
	size_t first_bit, bit_count; /* the count is 0 unless it is a bit-field */
};

/*
 * Gets a struct's or union's nth member, truncated to the bytes that `whole` has. Returns false
 * after the last.
 */
bool typed_member(struct typed whole, size_t index, struct member *member);

/* Reads a bit-field. Returns false if it lies outside the bytes of `whole`. */
bool typed_bit_field(struct typed whole, const struct member *member, uint64_t *number);

/* Writes a bit-field, which must lie inside the bytes of `whole`. */
void typed_set_bit_field(struct typed whole, const struct member *member, uint64_t number);

/* How many elements an array has; 0 for anything else. */
size_t typed_length(struct typed value);
struct typed typed_element(struct typed array, size_t index);

/*
 * A number is an integer, an enum or a pointer. typed_number() extends it to 64 bits by its sign.
 */
bool typed_is_number(struct typed value);
bool typed_is_signed(struct typed value);
uint64_t typed_number(struct typed value);

/* Whether it is a float or a double. typed_number() then gives its bits. */
bool typed_is_floating(struct typed value);

union floating {
	uint32_t narrow_bits;
	float narrow;
	uint64_t wide_bits;
	double wide;
};

/* Whether the value is big-endian, because its BTF is or because its type is one such as __be16. */
bool typed_is_big_endian(struct typed value);

/* Whether it is an array of char. */
bool typed_is_text(struct typed value);

/*
 * Returns the name of an enum's nth enumerator and stores its value. Returns NULL after the last.
 */
const char *typed_enumerator(struct typed value, size_t index, uint64_t *number);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Bytes that BTF describes: printing them, and reading numbers out of them. */
#pragma once

#include <bpf/btf.h>
#include <bpf/libbpf.h>

#include "util.h"

/* With a type ID of 0, up to eight bytes count as an unsigned number, and more as plain bytes. */
struct typed {
	const struct btf *btf;
	__u32 type_id;
	void *bytes;
	size_t size;
};

/* The type behind typedefs and qualifiers. Void if there is none. */
const struct btf_type *typed_type(struct typed value);

/* A part of a struct or array, cut to what the whole holds. */
struct typed typed_part(struct typed whole, __u32 type_id, size_t offset);

/* How many elements an array has; 0 for anything else. */
size_t typed_length(struct typed value);
struct typed typed_element(struct typed array, size_t index);

/* Whether it is an integer, an enum or a pointer, and its value, widened by its sign. */
bool typed_is_number(struct typed value);
bool typed_is_signed(struct typed value);
uint64_t typed_number(struct typed value);

/* By its BTF's byte order, or by a type such as __be16. */
bool typed_is_big_endian(struct typed value);

/* Whether it is an array of char. */
bool typed_is_text(struct typed value);

/* An enum's nth name, with its value; NULL after the last. */
const char *typed_enumerator(struct typed value, size_t index, uint64_t *number);

/* Writes it as one value. */
void put_typed(struct typed value);

/* Writes a struct's members as fields of the current group, and anything else as one field. */
void put_typed_fields(struct typed value, const char *name_if_single);

struct global {
	const char *name;
	struct bpf_map *map;
	struct typed value; /* without bytes if the map cannot be reached through memory */
	size_t offset;
};

typedef LIST(struct global) global_list;

/* Appends the variables of the object's data sections, but for those inside functions. */
void list_globals(const struct bpf_object *object, global_list *globals);

/* SPDX-License-Identifier: BSD-2-Clause */
/* How a handle keeps its bytes and indexes. For this folder only. */
#pragma once

#include "base/hash.h"
#include "btf/types.h"

/* IDs and string offsets are returned in an int, and a whole BTF's size in 32 bits. */
enum { BTF_STORE_LIMIT = INT32_MAX - 64 };

/*
 * Makes room for `more` bytes, and copies the store out of the image if it still lies there. Fails
 * with -ENOMEM or -E2BIG.
 */
int btf_store_reserve(struct btf_store *store, size_t more, struct diag *diag);
void btf_store_free(struct btf_store *store);

/* A handle with no bytes at all, or NULL. */
struct btf *btf_allocate(struct btf *base);

static inline bool btf_is_read_only(const struct btf *btf)
{
	return btf->image.mapped && !btf->types.capacity;
}

/* Refuses, with -EOPNOTSUPP, BTF whose header describes more than this library knows of. */
int btf_check_changeable(const struct btf *btf, struct diag *diag);

/* Refuses, with -EINVAL, BTF with records of its own that cannot be copied or renumbered. */
int btf_check_kinds_known(const struct btf *btf, struct diag *diag);

/* Copies mapped records, so that they can be changed in place. */
int btf_make_writable(struct btf *btf, struct diag *diag);

/* These drop what a change makes stale: the serialised forms, the name index, the string index. */
void btf_forget_raw(struct btf *btf);
void btf_forget_names(struct btf *btf);
void btf_forget_strings(struct btf *btf);

/* Call this after an addition, or any other change of a store's size. The image is then stale. */
static inline void btf_outgrow_image(struct btf *btf)
{
	btf->image.current = false;
	if (btf->raw[0] || btf->raw[1])
		btf_forget_raw(btf);
}

/* Tells the name index of the record that was just appended. */
void btf_index_last_name(struct btf *btf);

/* Whether the types are sorted by name. This checks only a sample, so use it only on kernel BTF. */
bool btf_looks_sorted(const struct btf *btf);

/* In sorted BTF, the first ID whose name is not before `length` bytes of `name` plus `suffix`. */
uint32_t btf_first_not_before(const struct btf *btf, const char *name, size_t length,
			      const char *suffix);

/* The offset of an equal string, in the base first, or -ENOENT. */
int btf_find_string(const struct btf *btf, const char *text);

/* Builds the string index now, if about `size` bytes are going to be added. It is only a hint. */
void btf_expect_strings(struct btf *btf, size_t size);

/* Whether it is known that no two strings are equal, so that a match is the only one. */
static inline bool btf_has_distinct_strings(const struct btf *btf)
{
	return !btf->base && btf->string_index && !btf->repeats_strings;
}

/* Sets up the stores and offsets from `btf->image`, checking the header and all bounds. */
int btf_parse_image(struct btf *btf, struct diag *diag);

/* Checks every string offset and type ID in the handle's own records. */
int btf_check_references(const struct btf *btf, struct diag *diag);

/* The header and the types are made of 32-bit words, but for the magic, version and flags. */
void btf_swap_words(void *words, size_t size);
void btf_swap_header(void *header, size_t size);
void btf_swap_layout(struct btf_layout *layout, size_t count);

/* Moves split BTF from a distilled base onto the real one. A failure changes nothing. */
int btf_relocate(struct btf *btf, struct btf *base, struct diag *diag);

/* Any value but the two of enum btf_endianness gives -EINVAL. */
int btf_choose_order(bool *big_endian, enum btf_endianness order);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A BTF handle, and reading it. Nothing here logs or sets errno.
 *
 * Records are in the kernel's layout and host order, so the inline accessors of <bpf/btf.h> apply.
 * Every record lies within bounds, but an ID or string offset inside one may be stale or, in the
 * kernel's BTF, unchecked: always follow it through the functions below.
 */
#pragma once

#include <bpf/btf.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/diag.h"
#include "base/vector.h"

/* A chain of typedefs, qualifiers and arrays that is longer than this is taken for a cycle. */
enum { BTF_CHAIN_LIMIT = 64 };

/*
 * The types or the strings. While `capacity` is 0, `data` points into the handle's image. It is
 * copied to the heap when it has to grow.
 */
struct btf_store {
	char *data;
	uint32_t size, capacity;
};

struct btf {
	/* Split BTF continues its base's IDs and string offsets. Otherwise they start at 1, 0. */
	struct btf *base;
	uint32_t first_id, first_string;

	struct btf_store types, strings;
	VECTOR(uint32_t) offsets; /* of each record in `types` */
	VECTOR(struct btf_layout) layout; /* the optional section that sizes records, by kind */
	bool has_unknown_kinds; /* its records of such kinds are skipped by `layout` */

	/* The raw BTF as it was read. It is read-only if `mapped`, and otherwise writable. */
	struct {
		void *data;
		size_t size;
		bool mapped;
		bool pages; /* from mmap(), not malloc() */
		bool current; /* it still holds both stores whole, in host order */
	} image;

	/* Built on demand, and published atomically, as readers may share a handle. */
	struct btf_name_index *name_index;
	struct hash_table *string_index;
	uint32_t name_scans, string_scans;
	bool repeats_strings; /* the string index has met one twice */
	uint8_t pointer_size; /* 0 until known */
	bool sorted; /* the types are sorted by name, as in recent kernels */

	void *raw[2]; /* serialised forms that were handed out, by `big_endian` */
	uint8_t header_flags;
	uint32_t header_size;
	bool has_unknown_header; /* the header has unknown fields, so the BTF cannot be changed */
	bool big_endian; /* the order in which it was read, and will be written */
	bool owns_base;
	int fd; /* in the kernel, or -1; closed with the handle */
};

extern const struct btf_type btf_void;

/* One more than the highest ID. */
static inline uint32_t btf_count(const struct btf *btf)
{
	return btf->first_id + (uint32_t)btf->offsets.count;
}

/* For an ID from `first_id` to below btf_count(): the quickest way through a handle's own types. */
static inline struct btf_type *btf_own_type(const struct btf *btf, uint32_t id)
{
	return (struct btf_type *)(btf->types.data + btf->offsets.items[id - btf->first_id]);
}

/* NULL if there is no such type. ID 0 is void, a zeroed record. */
static inline const struct btf_type *btf_type_at(const struct btf *btf, uint32_t id)
{
	while (id < btf->first_id) {
		if (!btf->base)
			return &btf_void;
		btf = btf->base;
	}
	return id < btf_count(btf) ? btf_own_type(btf, id) : NULL;
}

/* NULL if the offset is out of range. */
static inline const char *btf_string_at(const struct btf *btf, uint32_t offset)
{
	while (offset < btf->first_string && btf->base)
		btf = btf->base;
	offset -= btf->first_string;
	return offset < btf->strings.size ? btf->strings.data + offset : NULL;
}

/* As btf_string_at(), but a bad offset reads as no name. */
static inline const char *btf_name(const struct btf *btf, uint32_t offset)
{
	return btf_string_at(btf, offset) ?: "";
}

/* "" for an anonymous type and for a bad ID. */
static inline const char *btf_name_of(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf_type_at(btf, id);

	return type ? btf_name(btf, type->name_off) : "";
}

/*
 * Skips typedefs, qualifiers and type tags, and stores the ID reached if `resolved` is not NULL.
 * Never NULL: a bad ID or a cycle reads as void.
 */
const struct btf_type *btf_skip(const struct btf *btf, uint32_t id, uint32_t *resolved);

/*
 * Returns the pointer size that was set, or else the size of `long` in this BTF, or else 0. With 0,
 * other functions assume the host's pointer size.
 */
uint32_t btf_pointer_size(const struct btf *btf);

/*
 * These return a type's size, which is at most UINT32_MAX, and its alignment. A type that has none
 * gives -EINVAL and a message such as "struct 'foo' is only declared". `diag` may be NULL.
 */
int64_t btf_size_of(const struct btf *btf, uint32_t id, struct diag *diag);
int btf_alignment_of(const struct btf *btf, uint32_t id, struct diag *diag);

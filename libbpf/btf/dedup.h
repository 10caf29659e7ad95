/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The state that the steps of deduplication share. dedup.c describes them.
 *
 * Which of several equal types survives decides the order of the result, and linked objects and
 * pahole's output are expected to stay byte for byte the same, so each step's order is fixed.
 */
#pragma once

#include <string.h>

#include "btf/ext.h"
#include "btf/kinds.h"

/* In `fates`: not looked at yet, and waiting for the types that it refers to. */
#define FATE_OPEN UINT32_MAX
#define FATE_PENDING (UINT32_MAX - 1)

/* Two types that are to be the same: one of the graph that stays, and one of the newcomer's. */
struct dedup_pair {
	uint32_t kept, other;
};

struct dedup {
	struct btf *btf;
	uint32_t count; /* of IDs, the base's included; the length of the arrays */

	/* For each type, the one that replaces it: itself if it survives. */
	uint32_t *fates;

	/* The survivors by hash, newest first. 0 ends a chain. */
	uint32_t *buckets, *next;
	uint32_t bucket_mask;

	/* For comparing two graphs. */
	uint32_t *partners; /* by the kept type's ID; 0 for none */
	VECTOR(struct dedup_pair) assumed, unvisited;
};

static inline struct btf_type *dedup_type(const struct dedup *dedup, uint32_t id)
{
	return (struct btf_type *)btf_type_at(dedup->btf, id);
}

static inline bool dedup_is_settled(const struct dedup *dedup, uint32_t id)
{
	return dedup->fates[id] < FATE_PENDING;
}

/* What stands for a type, as far as is known. */
static inline uint32_t dedup_survivor(const struct dedup *dedup, uint32_t id)
{
	while (dedup_is_settled(dedup, id) && dedup->fates[id] != id)
		id = dedup->fates[id];
	return id;
}

static inline uint32_t *dedup_bucket(const struct dedup *dedup, uint32_t hash)
{
	return &dedup->buckets[hash & dedup->bucket_mask];
}

static inline void dedup_keep(struct dedup *dedup, uint32_t id, uint32_t *bucket)
{
	dedup->fates[id] = id;
	dedup->next[id] = *bucket;
	*bucket = id;
}

static inline bool records_equal(const struct btf_type *a, const struct btf_type *b)
{
	return a->name_off == b->name_off && a->info == b->info && a->size == b->size &&
	       !memcmp(a + 1, b + 1, btf_record_size(a) - sizeof(*a));
}

/* The format declares an enum by one without values. */
static inline bool is_enum_declaration(const struct btf_type *type)
{
	return btf_is_any_enum(type) && !btf_vlen(type);
}

/*
 * Leaves each string once, in the order of first use, so that equal names have equal offsets. All
 * offsets must be valid. A failure changes nothing.
 */
int dedup_strings(struct btf *btf, struct btf_ext *ext, struct diag *diag);

/* The same for any two types that dedup_by_graph() would merge. */
uint32_t dedup_graph_hash(const struct dedup *dedup, const struct btf_type *type);

/* Settles a type that may be part of a cycle, and others on the way. Returns 0 or -ENOMEM. */
int dedup_by_graph(struct dedup *dedup, uint32_t id);

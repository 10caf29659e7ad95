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

	VECTOR(uint32_t) composites, declarations; /* of its own, in order */

	/* The survivors, chained by hash. 0 ends a chain. There is room for the most buckets. */
	struct dedup_link {
		uint32_t hash, next;
	} * links; /* by ID */
	uint32_t *buckets;
	uint32_t bucket_count, survivors;
	uint32_t hash_mask; /* 0 makes all hashes collide */
	uint32_t distance; /* from the last duplicate that the table found, back to its survivor */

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

/* The first survivor with that hash from `id` on in its chain, or 0. */
static inline uint32_t dedup_seek(const struct dedup *dedup, uint32_t id, uint32_t hash)
{
	while (id && (dedup->links[id].hash ^ hash) & dedup->hash_mask)
		id = dedup->links[id].next;
	return id;
}

static inline uint32_t *dedup_bucket(const struct dedup *dedup, uint32_t hash)
{
	return &dedup->buckets[hash & dedup->hash_mask & (dedup->bucket_count - 1)];
}

static inline uint32_t dedup_first(const struct dedup *dedup, uint32_t hash)
{
	return dedup_seek(dedup, *dedup_bucket(dedup, hash), hash);
}

static inline uint32_t dedup_next(const struct dedup *dedup, uint32_t id)
{
	return dedup_seek(dedup, dedup->links[id].next, dedup->links[id].hash);
}

static inline bool records_equal(const struct btf_type *a, const struct btf_type *b)
{
	size_t rest = btf_record_size(a) - sizeof(*a);

	return a->name_off == b->name_off && a->info == b->info && a->size == b->size &&
	       (!rest || !memcmp(a + 1, b + 1, rest));
}

/* Makes a type a survivor. */
void dedup_keep(struct dedup *dedup, uint32_t id, uint32_t hash);

/*
 * Leaves each string once, in the order of first use, so that equal names have equal offsets. All
 * offsets must be valid. A failure changes nothing.
 */
int dedup_strings(struct btf *btf, struct btf_ext *ext, struct diag *diag);

/* The same for any two types that dedup_by_graph() would merge. */
uint32_t dedup_graph_hash(const struct dedup *dedup, const struct btf_type *type);

/* Settles a type that may be part of a cycle, and others on the way. Returns 0 or -ENOMEM. */
int dedup_by_graph(struct dedup *dedup, uint32_t id);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The state that the steps of deduplication share. dedup.c describes the steps.
 *
 * Of each set of equal types, one is kept: the "survivor". A type is "settled" once its survivor is
 * known. The choice of survivors decides the order of the result. Linked objects and pahole's
 * output must stay the same byte for byte, so each step visits types in a fixed order.
 */
#pragma once

#include <string.h>

#include "btf/ext.h"
#include "btf/kinds.h"

/* Special values in `fates`: a type not examined yet, and one that waits for those it refers to. */
#define FATE_OPEN UINT32_MAX
#define FATE_PENDING (UINT32_MAX - 1)

/* Two types being compared: one from the survivor's graph, and one from the new type's. */
struct dedup_pair {
	uint32_t kept, other;
};

struct dedup {
	struct btf *btf;
	uint32_t count; /* the number of IDs, including the base's; the arrays have this length */

	/* For each type, the one that replaces it: itself if it survives. */
	uint32_t *fates;

	/* The IDs of the handle's own structs and unions, and of its forward declarations. */
	VECTOR(uint32_t) composites, declarations;

	/*
	 * A hash table of the survivors, in which ID 0 ends a chain. `buckets` is allocated at its
	 * largest size from the start, and `bucket_count` says how much of it is in use.
	 */
	struct dedup_link {
		uint32_t hash, next;
	} * links; /* by ID */
	uint32_t *buckets;
	uint32_t bucket_count, survivors;
	uint32_t hash_mask; /* 0 makes all hashes collide */
	/* The last duplicate's ID minus that of its survivor; see guess_survivor(). */
	uint32_t distance;

	/* For comparing two graphs. */
	uint32_t *partners; /* for each kept type, the one it is assumed to equal, or 0 */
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

/* Returns the type that replaces `id`, as far as is known yet. */
static inline uint32_t dedup_survivor(const struct dedup *dedup, uint32_t id)
{
	while (dedup_is_settled(dedup, id) && dedup->fates[id] != id)
		id = dedup->fates[id];
	return id;
}

/* Returns the first survivor with this hash in the chain that starts at `id`, or 0. */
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
 * Rebuilds the string section with each string once, in the order of first use, so that equal names
 * have equal offsets. All offsets must be valid. A failure changes nothing.
 */
int dedup_strings(struct btf *btf, struct btf_ext *ext, struct diag *diag);

/* Returns a hash that is equal for any two types that dedup_by_graph() would merge. */
uint32_t dedup_graph_hash(const struct dedup *dedup, const struct btf_type *type);

/*
 * Settles a type that may be part of a cycle. That can also settle types that it refers to. Returns
 * 0 or -ENOMEM.
 */
int dedup_by_graph(struct dedup *dedup, uint32_t id);

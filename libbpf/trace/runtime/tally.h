/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A tally holds totals in the library's memory, in the same form as the kernel's map (see
 * codegen/query.h). totals.c collects that map's entries in one, and unwinder.c the hits that
 * programs hand over.
 */
#pragma once

#include "base/hash.h"
#include "trace/codegen/query.h"

/* One entry of the totals, summed over all CPUs. */
struct tally_entry {
	const struct row *key;
	uint32_t key_size; /* repeated in each entry, so that the comparison for sorting has it */
	uint8_t aggregate; /* 0, or 1 more than a histogram's index */
	int64_t bucket;
	uint64_t words[1 + AGGREGATE_LIMIT];
};

/* An empty tally has only its `shape` set. */
struct tally {
	const struct query_shape *shape;
	VECTOR(struct tally_entry) entries;
	struct hash_table index;
	struct arena keys;
};

static inline bool aggregate_is_extreme(const struct aggregate *aggregate)
{
	return aggregate->kind == GRAFT_AGGREGATE_MIN || aggregate->kind == GRAFT_AGGREGATE_MAX;
}

/* Merges the words of one total into `sum`: it adds counts and sums, and keeps extremes. */
void tally_add_words(const struct query_shape *shape, uint64_t *sum, const uint64_t *words);

/* Merges an entry into the tally, copying its key. Returns 0 or -ENOMEM. */
int tally_add(struct tally *tally, struct tally_entry entry);

/* Adds one hit, given as a row of keys and aggregated values. Returns 0 or -ENOMEM. */
int tally_add_row(struct tally *tally, const struct row *row);

int tally_compare_keys(const struct tally_entry *left, const struct tally_entry *right);

/*
 * Sorts by key, aggregate and bucket. It drops entries with no hits, which remain when the kernel's
 * map had room for only some of a hit's entries. Nothing can be added afterwards.
 */
void tally_sort(struct tally *tally);

/* Frees the entries, and leaves an empty tally of the same shape. */
void tally_clear(struct tally *tally);

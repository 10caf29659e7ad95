/* SPDX-License-Identifier: BSD-2-Clause */
/* Totals in the library's own memory, kept as the kernel's table keeps them. */
#pragma once

#include "base/hash.h"
#include "trace/codegen/query.h"

/* One entry of the table, for all CPUs. */
struct tally_entry {
	const struct row *key;
	uint32_t key_size; /* for sorting */
	uint8_t aggregate; /* 0, or 1 more than a histogram's index */
	int64_t bucket;
	uint64_t words[1 + AGGREGATE_LIMIT];
};

/* Zeroed but for its shape, it is empty. */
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

void tally_add_words(const struct query_shape *shape, uint64_t *sum, const uint64_t *words);

/* These return 0 or -ENOMEM. The key is copied. */
int tally_add(struct tally *tally, struct tally_entry entry);

/* Does for a row of keys and aggregated values what generated code does for a hit. */
int tally_add_row(struct tally *tally, const struct row *row);

int tally_compare_keys(const struct tally_entry *left, const struct tally_entry *right);

/*
 * By key, aggregate and bucket. It drops the entries that were made for a hit of which another part
 * found no room. Nothing can be added afterwards.
 */
void tally_sort(struct tally *tally);

/* Leaves it empty. */
void tally_clear(struct tally *tally);

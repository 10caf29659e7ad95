/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Adds up totals in the library's memory (see tally.h). Its buckets and extremes must agree with
 * those that codegen/emit_totals.c computes in the kernel.
 */
#include "trace/runtime/tally.h"

#include <string.h>

void tally_add_words(const struct query_shape *shape, uint64_t *sum, const uint64_t *words)
{
	sum[0] += words[0];
	for (size_t i = 1; i < total_size(shape) / sizeof(uint64_t); i++)
		sum[i] = aggregate_is_extreme(&shape->aggregates[i - 1]) ? MAX(sum[i], words[i])
									 : sum[i] + words[i];
}

int tally_compare_keys(const struct tally_entry *left, const struct tally_entry *right)
{
	return memcmp(left->key + 1, right->key + 1, left->key_size - sizeof(struct row));
}

static int compare_entries(const void *a, const void *b)
{
	const struct tally_entry *left = a, *right = b;

	return tally_compare_keys(left, right) ?: COMPARE(left->aggregate, right->aggregate) ?: COMPARE(left->bucket, right->bucket);
}

int tally_add(struct tally *tally, struct tally_entry entry)
{
	uint32_t hash;

	entry.key_size = tally->shape->key_size;
	hash = hash_combine(hash_bytes(entry.key + 1, entry.key_size - sizeof(struct row)),
			    (uint32_t)entry.bucket << 8 | entry.aggregate);
	hash_table_for_each(match, &tally->index, hash) {
		struct tally_entry *known = &tally->entries.items[match.value];

		if (compare_entries(known, &entry))
			continue;
		tally_add_words(tally->shape, known->words, entry.words);
		return 0;
	}
	entry.key = arena_copy(&tally->keys, entry.key, entry.key_size);
	if (!entry.key || vector_reserve(&tally->entries, 1) ||
	    hash_table_add(&tally->index, hash, tally->entries.count))
		return -ENOMEM;
	return vector_push(&tally->entries, entry);
}

static int64_t bucket_of(const struct aggregate *histogram, uint64_t value, bool is_signed)
{
	int64_t sign = is_signed ? (int64_t)value >> 63 : 0;

	if (!histogram->step)
		return ((value ^ sign) ? 64 - __builtin_clzll(value ^ sign) : 0) ^ sign;
	if ((int64_t)value >= histogram->to || (!is_signed && (int64_t)value < 0))
		return linear_bucket_count(histogram);
	return (int64_t)value < histogram->from
		       ? -1
		       : ((int64_t)value - histogram->from) / histogram->step;
}

int tally_add_row(struct tally *tally, const struct row *row)
{
	const struct query_shape *shape = tally->shape;
	const uint64_t *measures = (const uint64_t *)((const char *)row + shape->key_size);
	struct tally_entry scalars = { row, .words = { 1 } };

	for (size_t i = 0; i < shape->aggregate_count; i++) {
		const struct aggregate *aggregate = &shape->aggregates[i];
		struct tally_entry bucket = { row, .aggregate = i + 1, .words = { 1 } };

		scalars.words[1 + i] =
			measures[i] ^
			(aggregate_is_extreme(aggregate) ? extreme_mask(shape, i) : 0);
		if (aggregate->kind != GRAFT_AGGREGATE_HIST)
			continue;
		bucket.bucket =
			bucket_of(aggregate, measures[i], shape->formats[i] == GRAFT_FORMAT_SIGNED);
		if (tally_add(tally, bucket))
			return -ENOMEM;
	}
	return shape_has_scalars(shape) ? tally_add(tally, scalars) : 0;
}

void tally_sort(struct tally *tally)
{
	size_t count = 0;

	vector_for_each(entry, &tally->entries)
		if (entry->words[0])
			tally->entries.items[count++] = *entry;
	tally->entries.count = count;
	hash_table_free(&tally->index);
	vector_sort(&tally->entries, compare_entries);
}

void tally_clear(struct tally *tally)
{
	vector_free(&tally->entries);
	hash_table_free(&tally->index);
	arena_free(&tally->keys);
	*tally = (struct tally){ .shape = tally->shape };
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The layout of a query's hidden maps: its state, totals, calls in progress, open spans and call
 * chains. Generated code writes them, and runtime/ creates and reads them.
 */
#pragma once

#include "trace/codegen/frame.h"

/* The one value of a program's state map. */
struct query_state {
	uint64_t generation; /* 0 or 1: the half of the totals that hits go to */
	uint64_t unfetched, keys, spans, stacks; /* counts for struct graft_left_out */
};

/*
 * The key of the totals map is a row, whose tag says what the entry counts:
 *
 *	tag = bucket << TAG_BUCKET_SHIFT | aggregate << TAG_AGGREGATE_SHIFT | generation
 *
 * If `aggregate` is 0, the value is the number of hits followed by a word for each aggregate.
 * Otherwise it is the count of one bucket of the histogram with index `aggregate` - 1.
 */
enum { TAG_AGGREGATE_SHIFT = 1, TAG_BUCKET_SHIFT = 8 };

/*
 * A minimum or a maximum is stored XORed with this mask, which turns either into an unsigned
 * maximum. A new total starts as 0, which then loses to every value.
 */
static inline uint64_t extreme_mask(const struct query_shape *shape, size_t aggregate)
{
	uint64_t sign = shape->formats[aggregate] == GRAFT_FORMAT_SIGNED ? UINT64_C(1) << 63 : 0;

	return shape->aggregates[aggregate].kind == GRAFT_AGGREGATE_MIN ? ~sign : sign;
}

/*
 * A linear histogram has this many buckets, numbered from 0. Values below its range go to bucket
 * -1, and those above to the bucket with this number.
 *
 * In a power-of-two histogram, a value's bucket is its number of significant bits. A negative value
 * v goes to bucket ~bits(~v).
 */
static inline int64_t linear_bucket_count(const struct aggregate *histogram)
{
	return (histogram->to - histogram->from - 1) / histogram->step + 1;
}

/* Whether the entry with `aggregate` 0 is kept. A query with only histograms does not need it. */
static inline bool shape_has_scalars(const struct query_shape *shape)
{
	for (size_t i = 0; i < shape->aggregate_count; i++)
		if (shape->aggregates[i].kind != GRAFT_AGGREGATE_HIST)
			return true;
	return false;
}

static inline uint32_t total_size(const struct query_shape *shape)
{
	return sizeof(uint64_t) * (1 + (shape_has_scalars(shape) ? shape->aggregate_count : 0));
}

/*
 * Identifies a call in progress. Thread and frame alone would not do, because a tail call reuses
 * its caller's frame.
 */
struct call_key {
	uint64_t thread; /* 1 + (tgid << 32 | pid), so that it is never 0 */
	uint64_t frame, function;
};

/*
 * A call's row is usually kept in a "seat": a slot in the single value of an array map, chosen by a
 * hash of the key. That needs no helper call. Only a call whose seat is taken uses the hash map of
 * calls.
 */
struct call_seat {
	struct call_key key; /* in a free seat, the thread and the frame are 0 */
	char row[];
};

enum { SEATS_SIZE = 128 << 10 };

/* The size of a seat is a power of two, and at least a cache line. */
static inline uint32_t seat_size(uint32_t row_size)
{
	uint32_t size = 64;

	while (size < sizeof(struct call_seat) + row_size)
		size *= 2;
	return size;
}

struct span_key {
	uint64_t process; /* the PID if spans are per process; else 0 */
	uint64_t values[SPAN_KEY_LIMIT];
};

/* A call chain is stored once, under a hash of its frames. */
struct stored_chain {
	uint32_t size, process;
	uint64_t frames[];
};

enum {
	KERNEL_CHAIN_SIZE = CHAIN_DEPTH * sizeof(uint64_t),
	USER_CHAIN_SIZE = sizeof(struct bpf_stack_build_id), /* see emit_chains.c */
};

/* The working memory of a query, which is added to the end of each frame. */
struct scratch {
	uint64_t word;
	uint64_t saved_at; /* the timestamp of the row that was copied last */
	char comm[16];
	char call[ROW_LIMIT], span[ROW_LIMIT]; /* copies of the rows that earlier hits saved */
	char row[ROW_LIMIT]; /* the row that this hit is building */
	char work[SAMPLE_DATA_LIMIT + 2 * STRING_LIMIT + 2]; /* for a string or a call chain */
};

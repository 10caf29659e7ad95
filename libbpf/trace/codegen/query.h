/* SPDX-License-Identifier: BSD-2-Clause */
/* The memory that a query's code shares between hits, and with the reader of its totals. */
#pragma once

#include "trace/codegen/frame.h"

/* The one value of a program's state map. */
struct query_state {
	uint64_t generation; /* 0 or 1: the half of the totals that hits go to */
	uint64_t unfetched, keys, spans, stacks; /* as struct graft_left_out has them */
};

/*
 * The key of the totals is a row whose tag says what its value counts. For aggregate 0 that is the
 * hits, and a word for each aggregate. For aggregate N it is one bucket of histogram N - 1.
 */
enum { TAG_AGGREGATE_SHIFT = 1, TAG_BUCKET_SHIFT = 8 };

/*
 * A minimum or maximum is kept as the unsigned maximum of the values XOR this. So 0, which a new
 * total starts as, loses to every value.
 */
static inline uint64_t extreme_mask(const struct query_shape *shape, size_t aggregate)
{
	uint64_t sign = shape->formats[aggregate] == GRAFT_FORMAT_SIGNED ? UINT64_C(1) << 63 : 0;

	return shape->aggregates[aggregate].kind == GRAFT_AGGREGATE_MIN ? ~sign : sign;
}

/*
 * A linear histogram has the buckets from 0 up to this, with -1 below them and this one above. Any
 * other has a value's number of bits as its bucket, or the complement of its complement's.
 */
static inline int64_t linear_bucket_count(const struct aggregate *histogram)
{
	return (histogram->to - histogram->from - 1) / histogram->step + 1;
}

/* Whether aggregate 0 is kept, which histograms alone do not need. */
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

/* A call's frame address is its own for as long as it runs, but for those that it jumps to. */
struct call_key {
	uint64_t thread; /* one more than its IDs, so that it is never 0 */
	uint64_t frame, function;
};

/*
 * A call's row usually gets a seat: a place in one large value, found by a hash of the key. That
 * costs no helper call. Only a call whose seat is taken uses the table of calls.
 */
struct call_seat {
	struct call_key key; /* in a free seat, the thread and the frame are 0 */
	char row[];
};

enum { SEATS_SIZE = 128 << 10 };

/* A power of two, and at least a cache line. */
static inline uint32_t seat_size(uint32_t row_size)
{
	uint32_t size = 64;

	while (size < sizeof(struct call_seat) + row_size)
		size *= 2;
	return size;
}

struct span_key {
	uint64_t process; /* or 0 */
	uint64_t values[SPAN_KEY_LIMIT];
};

/* A call chain is stored once, under a hash of its frames. */
struct stored_chain {
	uint32_t size, process;
	uint64_t frames[];
};

enum {
	KERNEL_CHAIN_SIZE = CHAIN_DEPTH * sizeof(uint64_t),
	USER_CHAIN_SIZE = CHAIN_DEPTH * sizeof(struct bpf_stack_build_id),
};

/* What a query adds to the end of a frame. */
struct scratch {
	uint64_t word;
	char comm[16];
	char call[ROW_LIMIT], span[ROW_LIMIT]; /* copies of the rows that earlier hits have left */
	char row[ROW_LIMIT]; /* that this hit makes */
	char work[SAMPLE_DATA_LIMIT + 2 * STRING_LIMIT + 2]; /* for a string or a call chain */
};

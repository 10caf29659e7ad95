/* SPDX-License-Identifier: BSD-2-Clause */
/* Questions about the values of a flow: where one came from, and what was proved of it. */
#pragma once

#include "verifier/flow.h"

/* What it was computed from in the end: the pointer, or the first operand that varies. */
const struct value *value_origin(const struct value *value);

/* The same number before it was widened, narrowed or taken back from the stack. */
const struct value *value_unwrapped(const struct flow *flow, const struct value *value);

/* Whether two values were computed alike from the same things, or read from the same place. */
bool values_alike(const struct flow *flow, const struct value *a, const struct value *b);

static inline bool is_same_place(const struct value *a, const struct value *b)
{
	return a->base == b->base && a->offset == b->offset;
}

/* The name of the function whose result it is, or "". */
const char *value_callee(const struct flow *flow, const struct value *value);

/* The map, global or ksym whose address it is, or NULL. */
const struct listed_symbol *value_symbol(const struct flow *flow, const struct value *value);

/* Whether the verifier first knew it by a type that matches this glob. */
bool value_was(const struct value *value, const char *type);

/* An address as `origin` + `offset` + the numbers that vary. */
struct address {
	const struct value *origin;
	int64_t offset;
	const struct value *index; /* the last of those numbers, or NULL */
	unsigned int index_count;
};

struct address address_in(const struct flow *flow, const struct value *pointer, int64_t offset);

/* A number as `core` * `scale` + `addend`. */
struct linear {
	const struct value *core;
	int64_t scale, addend;
};

struct linear linear_of(const struct flow *flow, const struct value *number);

/* What the path's comparisons with constants say of a number, or of any copy of it. */
struct bounds {
	const struct condition *upper, *lower; /* `lower` rules out what is negative */
	int64_t least, most;
	bool is_of_other_read; /* `upper` tested an earlier read of the same memory */
};

struct bounds bounds_of(const struct flow *flow, const struct value *core);

/* The latest comparison of a value with 0 that showed this relation, or NULL. */
const struct condition *null_test_of(const struct flow *flow, const struct value *value,
				     int relation);

/* Whether a name matches one of these globs, which end with NULL. */
bool matches_any(const char *const *globs, const char *name);

/* The earliest step after `after`, and before the last, that calls one of these globs; or -1. */
long first_call_of(const struct flow *flow, long after, const char *const *names);

/* The same for the latest. */
long last_call_of(const struct flow *flow, long after, const char *const *names);

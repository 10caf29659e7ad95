/* SPDX-License-Identifier: BSD-2-Clause */
/* Questions about the values of a flow: where one came from, and what was proved of it. */
#pragma once

#include "verifier/flow.h"

/*
 * Returns what the value was ultimately computed from, which is the pointer or the first operand
 * that varies.
 */
const struct value *value_origin(const struct value *value);

/* Returns the same number as it was before it was widened, narrowed or reloaded from the stack. */
const struct value *value_unwrapped(const struct flow *flow, const struct value *value);

/* Whether two values were computed alike from the same things, or read from the same place. */
bool values_alike(const struct flow *flow, const struct value *a, const struct value *b);

static inline bool is_same_place(const struct value *a, const struct value *b)
{
	return a->base == b->base && a->offset == b->offset;
}

/* Returns the name of the function that returned the value, or "". */
const char *value_callee(const struct flow *flow, const struct value *value);

/* Returns the map, global or ksym that the value is the address of, or NULL. */
const struct listed_symbol *value_symbol(const struct flow *flow, const struct value *value);

/* Whether the first type that the log gives for the value matches this glob. */
bool value_was(const struct value *value, const char *type);

/* An address in the form `origin` + `offset` + any variable numbers. */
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

/* The bounds that the path's comparisons with constants put on a number, or on any copy of it. */
struct bounds {
	const struct condition *upper, *lower; /* `lower` rules out what is negative */
	int64_t least, most;
};

struct bounds bounds_of(const struct flow *flow, const struct value *core);

/* Returns the latest comparison of the value with 0 that showed this relation, or NULL. */
const struct condition *null_test_of(const struct flow *flow, const struct value *value,
				     int relation);

/* Whether a name matches any glob of a NULL-terminated list. */
bool matches_any(const char *const *globs, const char *name);

/*
 * Returns the earliest step after `after` that calls a function matching one of these globs, or -1.
 * The failing step is left out.
 */
long first_call_of(const struct flow *flow, long after, const char *const *names);

/* Does the same for the latest step. */
long last_call_of(const struct flow *flow, long after, const char *const *names);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the values of a hit or the keys of a total, and call chains. */
#pragma once

#include "session/frames.h"

/* The values of a sample, or the keys of a total. It points into that sample or total. */
struct row {
	const struct bpf_program *program;
	const struct graft_value *values[GRAFT_MAX_VALUES];
	size_t count;
	const __u64 *numbers;
	const void *const *data;
	uint32_t failed, cut; /* a bit for each value */
	pid_t pid; /* for a total, its key $pid, or else 0 */
};

void row_of_sample(struct row *row, const struct graft_sample *sample);
void row_of_total(struct row *row, const struct graft_total *total);

/* Whether one of the program's values or keys is shown in that format. */
bool program_has_format(const struct bpf_program *program, enum graft_format format);

static inline bool value_is_chain(const struct graft_value *value)
{
	return graft_value__format(value) == GRAFT_FORMAT_KERNEL_STACK ||
	       graft_value__format(value) == GRAFT_FORMAT_USER_STACK;
}

/*
 * Fetches the frames of a value that is a call chain into `stack`. Returns false if they are
 * unknown.
 */
bool row_chain(const struct row *row, size_t index, struct graft_stack *stack,
	       struct call_chain *chain);

/* Prints one value that is not a call chain, without its name. */
void put_row_value(const struct row *row, size_t index);

/*
 * Prints all the values, in JSON as the object `key`. In text, call chains come last, on lines of
 * their own, and the result says whether there were any. A truncated chain gets its bit in the
 * row's `cut`.
 */
bool put_row(struct row *row, const char *key);

/* Prints a call chain, in JSON as the array `key`, and in text as a line for each frame. */
void put_chain(const struct call_chain *chain, const char *key);

/*
 * In JSON, prints the array "cut", which names the truncated values and those of `more` that are
 * not NULL.
 */
void put_cut_list(const struct row *row, const char *const more[2]);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints the values of a hit or the keys of a total, and call chains. */
#pragma once

#include "session/frames.h"

/* What a sample and a total have in common. It points into one of them. */
struct row {
	const struct bpf_program *program;
	const struct graft_value *values[GRAFT_MAX_VALUES];
	size_t count;
	const __u64 *numbers;
	const void *const *data;
	uint32_t failed, cut; /* a bit for each value */
	pid_t pid; /* 0 for a total */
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

/* Fetches the frames of a value that is a chain into `stack`. False if they are not known. */
bool row_chain(const struct row *row, size_t index, struct graft_stack *stack,
	       struct call_chain *chain);

/* One value that is no chain, without its name. */
void put_row_value(const struct row *row, size_t index);

/*
 * All of them, in JSON as the struct `key`. In text, chains come last and take lines of their own.
 * Chains that are cut short get their bit in the row's `cut`. Returns whether it took such lines.
 */
bool put_row(struct row *row, const char *key);

/* In JSON as the list `key`, and in text as a line for each frame. */
void put_chain(const struct call_chain *chain, const char *key);

/* In JSON, the names of all that is only the start of something longer. `more` may hold NULLs. */
void put_cut_list(const struct row *row, const char *const more[2]);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tells what the code around a call does with its arguments and its result. These functions follow
 * one straight path, which is enough for the way in which compilers set up a call. The code need
 * not have been verified.
 */
#pragma once

#include "insn/insn.h"

struct call_site {
	const struct bpf_insn *insns;
	size_t count;
	size_t at; /* the index of the call */
};

/* Returns the instruction that sets an argument's register, or NULL if that depends on the path. */
const struct bpf_insn *call_argument_origin(struct call_site call, int argument);

/* Whether an argument is always the same number, which is then stored. */
bool call_argument_is_constant(struct call_site call, int argument, uint64_t *number);

/* Whether the result is overwritten before it is read, on the path that takes no branch. */
bool call_result_is_ignored(struct call_site call);

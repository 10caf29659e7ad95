/* SPDX-License-Identifier: BSD-2-Clause */
/* Evaluates BPF arithmetic and comparisons on known numbers, for flow.c and check/reach.c. */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>
#include <stdint.h>

/* Returns the lowest `bits` bits of a number as a signed number. `bits` is from 1 to 64. */
int64_t extend_sign(uint64_t number, unsigned int bits);

/*
 * Returns false for the operations whose results no caller needs, such as signed division and byte
 * swaps.
 */
bool arithmetic_result(const struct bpf_insn *insn, uint64_t left, uint64_t right,
		       uint64_t *result);

/* Whether a conditional jump is taken. */
bool branch_is_taken(const struct bpf_insn *insn, uint64_t left, uint64_t right);

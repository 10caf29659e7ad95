/* SPDX-License-Identifier: BSD-2-Clause */
/* What BPF's arithmetic and comparisons yield for known numbers. */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>
#include <stdint.h>

/* The lowest `bits` of a number, from 1 to 64, as a signed one. */
int64_t extend_sign(uint64_t number, unsigned int bits);

/* False for the operations whose results nothing here needs: signed division, and byte swaps. */
bool arithmetic_result(const struct bpf_insn *insn, uint64_t left, uint64_t right,
		       uint64_t *result);

/* Whether a conditional jump is taken. */
bool branch_is_taken(const struct bpf_insn *insn, uint64_t left, uint64_t right);

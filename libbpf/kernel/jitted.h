/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the BPF program whose JIT-compiled code is at a kernel address, for naming stack frames. */
#pragma once

#include <stdint.h>

struct jitted_function {
	uint32_t program; /* its ID */
	uint64_t start;
};

/*
 * Finds the function that contains `address`. Returns 1 if there is one, and 0 if not or if this
 * process may not know. Fails only if memory or descriptors run out.
 */
int jitted_function_at(uint64_t address, struct jitted_function *function);

/* The highest ID of a loaded program, or 0. */
uint32_t jitted_newest_program(void);

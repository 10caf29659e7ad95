/* SPDX-License-Identifier: BSD-2-Clause */
/* Where the machine code of loaded BPF programs lies. */
#pragma once

#include <stdint.h>

struct jitted_function {
	uint32_t program; /* its ID */
	uint64_t start;
};

/* Finds the one that holds the address. Returns 1, 0 if none does or we may not know, or a
 * shortage. */
int jitted_function_at(uint64_t address, struct jitted_function *function);

/* The highest ID of a loaded program, or 0. */
uint32_t jitted_newest_program(void);

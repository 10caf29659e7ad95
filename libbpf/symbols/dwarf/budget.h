/* SPDX-License-Identifier: BSD-2-Clause */
/* Bounds the time and the memory that one piece of work on DWARF may take. */
#pragma once

#include <stdint.h>

#include "elf/reader.h"

/* Zeroed when the work starts. It is one thread's. */
struct budget {
	unsigned int steps;
	long last_tick; /* of the coarse clock, when the thread's usage was last looked at */
	bool has_start;
	int64_t start_seconds, start_kib;
};

/* The bounds grow with the entries that the process has open. `bytes` is negative on closing. */
void budget_count_entries(int64_t bytes);

/* Cheap enough for each step of a walk. -E2BIG once the work is beyond a bound. */
int budget_step(struct budget *budget, struct diag *diag);

/*
 * One call of libdw can go through all units, and before DWARF 5 it then reads and keeps each one's
 * abbreviations. No step is taken meanwhile, so this refuses such a file beforehand.
 */
int budget_check_units(const struct elf_file *file, struct diag *diag);

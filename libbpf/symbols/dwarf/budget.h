/* SPDX-License-Identifier: BSD-2-Clause */
/* Limits the time and memory that one call of debug_guard() may spend on DWARF. */
#pragma once

#include <stdint.h>

#include "elf/reader.h"

/* Zero it when the work starts. It belongs to one thread. */
struct budget {
	unsigned int steps;
	long last_tick; /* the coarse clock's value when usage was last checked */
	bool has_start;
	int64_t start_seconds, start_kib;
};

/*
 * The limits grow with the size of the DWARF that the process has open. Pass a negative `bytes`
 * when closing a file.
 */
void budget_count_entries(int64_t bytes);

/*
 * Returns -E2BIG once the work has exceeded a limit. It is cheap enough to call at every step of a
 * walk.
 */
int budget_step(struct budget *budget, struct diag *diag);

/*
 * A single call of libdw can visit every unit, and before DWARF 5 it then reads and keeps each
 * unit's abbreviations. budget_step() cannot interrupt that, so this rejects a file beforehand if
 * it would cost too much.
 */
int budget_check_units(const struct elf_file *file, struct diag *diag);

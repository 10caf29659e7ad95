/* SPDX-License-Identifier: BSD-2-Clause */
/* Locates arguments and results under Go's register calling convention (Go 1.17 and later). */
#pragma once

#include "symbols/dwarf/debug_info.h"

/* Corrects a variable's location from DWARF, where Go's pieces may ignore a struct's padding. */
void go_mend_variable(const struct architecture *architecture, bool at_entry, struct arena *arena,
		      struct variable *variable);

/* Splits a variable in memory into one piece for each field, and marks the pointers among them. */
void go_split_variable(const struct architecture *architecture, struct arena *arena,
		       struct variable *variable);

/*
 * Locates a result at the moment when the function returns. `name` is the result's name, such as
 * "r1" for an unnamed second result, or NULL for the first. Returns false if there is none.
 */
bool go_result_locate(const struct architecture *architecture, const struct dwarf_site *site,
		      const char *name, struct arena *arena, struct variable *variable);

/* Expressions for the address of the running goroutine, and for the top or bottom of its stack. */
const struct expression *go_routine(const struct architecture *architecture, struct arena *arena);
const struct expression *go_stack_limit(const struct architecture *architecture, bool is_top,
					struct arena *arena);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Where Go's register convention, which it has had since 1.17, puts arguments and results. */
#pragma once

#include "symbols/dwarf/debug_info.h"

/* Corrects a variable as DWARF has it, whose pieces may ignore a struct's padding. */
void go_mend_variable(const struct architecture *architecture, bool at_entry, struct arena *arena,
		      struct variable *variable);

/* Splits a variable in memory into its words, so that its pointers are known. */
void go_split_variable(const struct architecture *architecture, struct arena *arena,
		       struct variable *variable);

/*
 * A result as the function returns: the one of this name, where "r1" is an unnamed second one, or
 * with NULL the first. False if there is none.
 */
bool go_result_locate(const struct architecture *architecture, const struct dwarf_site *site,
		      const char *name, struct arena *arena, struct variable *variable);

/* The address of the running goroutine, and where its stack starts or ends. */
const struct expression *go_routine(const struct architecture *architecture, struct arena *arena);
const struct expression *go_stack_limit(const struct architecture *architecture, bool is_top,
					struct arena *arena);

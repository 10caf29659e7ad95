/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The part of the kernel's symbol table that a few patterns concern, without the cost of the rest.
 */
#pragma once

#include "kernel/kallsyms.h"
#include "kernel/types.h"

struct symbol_sieve {
	const char *const *patterns; /* names or globs */
	size_t pattern_count;
	kernel_symbol_visitor visit;
	void *context;
};

/*
 * Visits, in the order of kallsyms_for_each(), at least the symbols that start as a pattern does up
 * to its first wildcard, and before them the first name of their address. Returns 1 if it did, and
 * 0 with nothing visited if this kernel or process cannot, or it would gain nothing. The visitor
 * returns 0 or a failure.
 */
int kallsyms_sift(const struct symbol_sieve *sieve, struct kernel_types *types, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the kernel symbols that may match a few patterns, much faster than reading all of kallsyms.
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
 * Visits at least every symbol that starts with a pattern's text up to its first wildcard, in the
 * order of kallsyms_for_each(). If an address has several names, its first name is visited before a
 * matching one. Returns 1 on success. Returns 0, having visited nothing, if this kernel or process
 * cannot do it or it would be no faster. The visitor must return 0 or an error.
 */
int kallsyms_sift(const struct symbol_sieve *sieve, struct kernel_types *types, struct diag *diag);

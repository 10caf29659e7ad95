/* SPDX-License-Identifier: BSD-2-Clause */
/* Streams the kernel's symbol table. It is never cached, because modules come and go. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/diag.h"

#define KALLSYMS_PATH "/proc/kallsyms"

/* The strings are NUL-terminated, and are valid only during the visitor's call. */
struct kernel_symbol {
	uint64_t address; /* 0 if the kernel hides addresses from this process */
	char type; /* as nm(1) has it: 't' or 'T' for code, 'd' or 'D' for data, and so on */
	const char *name;
	size_t name_length;
	const char *module; /* without brackets; NULL for vmlinux */
};

/*
 * Return 0 to continue. Any other result ends the walk and is returned, and the visitor must record
 * its own failures.
 */
typedef int (*kernel_symbol_visitor)(const struct kernel_symbol *symbol, void *context);

/*
 * Visits vmlinux's symbols in order of address, then those of modules. `path` is KALLSYMS_PATH or a
 * file in its format. Most of the time goes to the kernel's formatting of each line, so stop as
 * early as possible.
 */
int kallsyms_for_each(const char *path, kernel_symbol_visitor visit, void *context,
		      struct diag *diag);

/* BPF programs and trampolines are listed as if they were in modules. */
bool kernel_module_is_generated(const char *module);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Works out why a kernel function cannot be probed, after the kernel has said only that. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/diag.h"

/*
 * An explanation reads all of kallsyms, which takes a tenth of a second. A tool that tries hundreds
 * of names must not pay that for each, so this says yes only so many times a minute.
 */
bool explanation_is_affordable(void) cold_path;

/*
 * Adds the cause to a recorded failure: the function is misspelt, is data, exists only as a clone,
 * twice or in a module that is not loaded, is on the blacklist or is notrace. `name` may be
 * MODULE:NAME. Returns false, and adds nothing, if nothing is wrong with the function.
 */
bool kernel_function_explain(struct diag *diag, const char *name) cold_path;

/* The same for a caller that has sought inlined copies already, and needs no advice about them. */
bool kernel_symbol_explain(struct diag *diag, const char *name) cold_path;

/* Of a list that the kernel refused as a whole: a name that ftrace lacks or has twice, or NULL. */
const char *kernel_function_at_fault(const char *const *names, size_t count) cold_path;

/* As kernel_function_explain(), for an address. */
bool kernel_address_explain(struct diag *diag, uint64_t address) cold_path;

/* The same for a system call, whose function is `prefix` followed by `name`. */
bool kernel_syscall_explain(struct diag *diag, const char *prefix, const char *name) cold_path;

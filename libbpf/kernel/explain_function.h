/* SPDX-License-Identifier: BSD-2-Clause */
/* Works out why a kernel function cannot be probed, since the kernel gives only an error code. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/diag.h"

/*
 * An explanation reads all of kallsyms, which takes a tenth of a second. A tool that tries hundreds
 * of names must not pay that for each, so this returns true only a limited number of times per
 * minute.
 */
bool explanation_is_affordable(void) cold_path;

/*
 * Adds a cause to the failure in `diag`. The name may be misspelt or be that of data. The function
 * may exist only as a clone, exist more than once, be in a module that is not loaded, be on the
 * blacklist or be notrace. `name` may be MODULE:NAME. Returns false, and adds nothing, if it finds
 * nothing wrong.
 */
bool kernel_function_explain(struct diag *diag, const char *name) cold_path;

/*
 * Like kernel_function_explain(), without the advice about inlined copies. It is for callers that
 * have already looked for those.
 */
bool kernel_symbol_explain(struct diag *diag, const char *name) cold_path;

/*
 * After the kernel has refused a whole list, returns a name that ftrace lacks or has more than
 * once, or NULL. A list of one gives that name.
 */
const char *kernel_function_at_fault(const char *const *names, size_t count) cold_path;

/* As kernel_function_explain(), for an address. */
bool kernel_address_explain(struct diag *diag, uint64_t address) cold_path;

/*
 * Like kernel_function_explain(), for the system call whose function is `prefix` followed by
 * `name`.
 */
bool kernel_syscall_explain(struct diag *diag, const char *prefix, const char *name) cold_path;

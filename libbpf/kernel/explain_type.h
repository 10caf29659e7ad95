/* SPDX-License-Identifier: BSD-2-Clause */
/* Works out why the kernel's BTF lacks a name. */
#pragma once

#include "kernel/types.h"

struct sought_type {
	const char *module; /* to which the search was narrowed, or NULL */
	const char *prefix; /* what the kernel puts before `name`, such as "btf_trace_"; or "" */
	const char *name;
	uint32_t kinds;
};

/*
 * After a lookup that found nothing, appends a hint: the name is misspelt, belongs to a clone or to
 * a module that is not loaded, or has no BTF. Returns false, and adds nothing, if it finds no
 * explanation.
 */
bool kernel_type_explain(struct diag *diag, const struct kernel_types *types,
			 const struct sought_type *sought) cold_path;

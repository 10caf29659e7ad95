/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The parts of resolve_externs(). There is one for each source of values: the kernel's
 * configuration, kallsyms and the kernel's BTF.
 */
#pragma once

#include "load/load.h"

static inline struct extern_value *extern_value_of(const struct load *load,
						   const struct extern_description *item)
{
	return &load->externs[item - load->description->externs.items];
}

/* Fills the .kconfig map. The caller reports any non-weak option that got no value. */
int resolve_options(struct load *load);

/* Finds the addresses of untyped ksyms. The caller reports any non-weak one that is missing. */
int resolve_addresses(struct load *load);

/* Finds kfuncs and typed ksyms in the kernel's BTF. */
int resolve_typed_symbols(struct load *load);

/*
 * Changes a failure's code to -EINVAL, which callers expect of an extern that cannot be resolved. A
 * shortage of memory or descriptors keeps its code.
 */
static inline int extern_failure(struct diag *diag)
{
	return is_shortage(diag->code) ? diag_negative(diag->code) : diag_recode(diag, -EINVAL);
}

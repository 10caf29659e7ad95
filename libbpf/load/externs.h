/* SPDX-License-Identifier: BSD-2-Clause */
/* The parts of resolve_externs(), one for each place where the kernel keeps what externs name. */
#pragma once

#include "load/load.h"

static inline struct extern_value *extern_value_of(const struct load *load,
						   const struct extern_description *item)
{
	return &load->externs[item - load->description->externs.items];
}

/* Fills the .kconfig map. A strong option without a value is left for the caller to refuse. */
int resolve_options(struct load *load);

/* Finds the addresses of ksyms without a type. The same holds for strong ones that are missing. */
int resolve_addresses(struct load *load);

/* Finds kfuncs and typed ksyms in the kernel's BTF. */
int resolve_typed_symbols(struct load *load);

/* But for shortages, failures to resolve have one code, by which callers know them. */
static inline int extern_failure(struct diag *diag)
{
	return is_shortage(diag->code) ? diag_negative(diag->code) : diag_recode(diag, -EINVAL);
}

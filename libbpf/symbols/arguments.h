/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Locates a function's arguments and result from their types and the calling convention. This needs
 * no DWARF locations, so it also works with BTF.
 */
#pragma once

#include "symbols/dwarf/debug_info.h"

/*
 * Locates the parameter `name` at the function's first instruction. Returns false if there is no
 * such parameter. If the types do not determine where it is, its expression is an unknown one.
 */
bool argument_locate(const struct architecture *architecture, struct source_type function,
		     const char *name, struct arena *arena, struct variable *variable);

/* Locates a result of this type at the moment when the function returns. */
void result_locate(const struct architecture *architecture, struct source_type type,
		   struct arena *arena, struct variable *variable);

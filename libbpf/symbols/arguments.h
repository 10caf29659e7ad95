/* SPDX-License-Identifier: BSD-2-Clause */
/* Where the calling convention puts a function's arguments and its result. */
#pragma once

#include "symbols/dwarf/debug_info.h"

/*
 * A parameter at the function's first instruction. False if there is none of that name. Where the
 * types leave doubt about its place, its expression is unknown.
 */
bool argument_locate(const struct architecture *architecture, struct source_type function,
		     const char *name, struct arena *arena, struct variable *variable);

/* The result, of this type, as the function returns. */
void result_locate(const struct architecture *architecture, struct source_type type,
		   struct arena *arena, struct variable *variable);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds global variables and their run-time addresses, for variables.c. */
#pragma once

#include "symbols/dwarf/location.h"

/* Finds a global that the function's compilation unit defines or declares. */
bool global_find(Dwarf_Die *function, const char *name, Dwarf_Die *found);

/*
 * Returns the global's address if it must come from the symbol table or the GOT instead of from
 * DWARF. Otherwise returns NULL.
 */
const struct expression *global_address(const struct location_context *context, Dwarf_Die *die);

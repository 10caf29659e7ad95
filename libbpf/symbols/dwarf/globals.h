/* SPDX-License-Identifier: BSD-2-Clause */
/* Variables that lie outside any function. */
#pragma once

#include "symbols/dwarf/location.h"

/* Finds one among those that the function's file has or declares. */
bool global_find(Dwarf_Die *function, const char *name, Dwarf_Die *found);

/* Its address, where the symbols know better than DWARF does; else NULL. */
const struct expression *global_address(const struct location_context *context, Dwarf_Die *die);

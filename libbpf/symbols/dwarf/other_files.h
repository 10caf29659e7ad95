/* SPDX-License-Identifier: BSD-2-Clause */
/* DWARF that lies outside the debug file: dwz's supplement, and the .dwo files of -gsplit-dwarf. */
#pragma once

#include "symbols/dwarf/units.h"

/* Sets `info->supplement` if the file has one, and hands it to libdw. */
int debug_open_supplement(struct debug_info *info, struct diag *diag);

/* Replaces a skeleton unit by the split one, if its file can be read. */
void unit_follow_skeleton(struct debug_info *info, Dwarf_Die *unit);

/* SPDX-License-Identifier: BSD-2-Clause */
/* DWARF's types, presented as source types. */
#pragma once

#include "symbols/dwarf/libdw.h"

/* The type that an entry has: void if it names none. */
/* Go lists a function's results among its parameters. */
bool die_is_result(Dwarf_Die *parameter);

struct source_type debug_type_of(Dwarf_Die *die);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Implements the interface of source_type.h for DWARF. btf_types.c does the same for BTF. */
#pragma once

#include "symbols/dwarf/libdw.h"

/*
 * Whether a parameter's entry is really a result. Go lists a function's results among its
 * parameters.
 */
bool die_is_result(Dwarf_Die *parameter);

/* Returns the entry's DW_AT_type, or void if it has none. */
struct source_type debug_type_of(Dwarf_Die *die);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The symbols that a stripped file has kept: MiniDebugInfo, or else Go's function table. */
#pragma once

#include "elf/binary.h"
#include "elf/symbols.h"

/*
 * As elf_for_each_symbol(). A file with a .symtab has none. If they cannot be read there are none
 * either, since the other tables may do, and `binary->kept.fault` says why.
 */
int binary_for_each_kept_symbol(struct binary *binary, symbol_visitor visit, void *context,
				struct diag *diag);

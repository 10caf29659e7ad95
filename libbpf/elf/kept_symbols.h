/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the symbols that survive in a stripped file: MiniDebugInfo, or else Go's function table. */
#pragma once

#include "elf/binary.h"
#include "elf/symbols.h"

/*
 * Like elf_for_each_symbol(). A file with a .symtab has no kept symbols. If they cannot be read,
 * the walk is empty and `binary->kept.fault` says why. That is not an error, because another table
 * may have the name.
 */
int binary_for_each_kept_symbol(struct binary *binary, symbol_visitor visit, void *context,
				struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The table by which Go's runtime names its functions. Stripping keeps it. */
#pragma once

#include "elf/binary.h"

/*
 * Appends the functions of a Go program, as its symbol table would have them. The names live until
 * the binary is closed. A table that is damaged, or of an unknown version, is a failure.
 */
int go_table_read(struct binary *binary, elf_symbol_list *functions, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Undoes a mistake that the GNU assembler makes in BPF objects. */
#pragma once

#include "elf/reader.h"

/*
 * Gives the sections of an affected object a corrected copy of their bytes. Fails only for memory.
 */
int elf_mend_addends(struct elf_file *file, struct diag *diag);

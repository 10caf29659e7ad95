/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Lets a kernel module's file be read like a program's. It has no segments, and its references
 * from one section to another are blank until the kernel loads it.
 */
#pragma once

#include "elf/code.h"

/*
 * Gives each section a segment, at the address that it has in `placed`, and works out the
 * relocations. `placed` is the same file or its debug file, and must be one of 64 bits.
 */
int module_place(struct binary *module, const struct elf_file *placed, struct diag *diag);

/*
 * What the kernel fills in within some bytes, or NULL, as always in a program. The value is not cut
 * to the size of its field, and on arm64 an instruction's is the address that it refers to.
 */
const struct relocated_pointer *module_relocation_in(const struct binary *binary,
						     struct code_range bytes);

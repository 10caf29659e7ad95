/* SPDX-License-Identifier: BSD-2-Clause */
/* What is known of the machines whose code machine_code.h cannot decode. */
#pragma once

#include "elf/code.h"

/* As code_may_jump_to(), for an offset in `code`. Always true for a machine that is not known. */
bool other_code_may_jump_to(uint16_t machine, struct cursor code, int64_t offset);

/* Where every call of a function passes. On powerpc64, those from its own file skip its start. */
uint64_t code_local_entry(const struct binary *binary, uint64_t function);

/* The kernel has no uprobes for Thumb code. It would overwrite it with an instruction of Arm's. */
static inline bool code_is_thumb(const struct binary *binary, uint64_t function)
{
	return binary->elf.header.e_machine == EM_ARM && function & 1;
}

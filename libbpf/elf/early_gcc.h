/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Rejects BPF objects whose relocations an old GNU assembler got wrong. early_gcc.c has the
 * details.
 */
#pragma once

#include "elf/reader.h"

/* Fails with -LIBBPF_ERRNO__RELOC for such an object. */
int elf_refuse_early_gcc(const struct elf_file *file, struct diag *diag);

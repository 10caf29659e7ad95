/* SPDX-License-Identifier: BSD-2-Clause */
/* Recognises BPF objects whose references the GNU assembler has miscounted. */
#pragma once

#include "elf/reader.h"

/* Fails with -LIBBPF_ERRNO__RELOC for such an object. */
int elf_refuse_early_gcc(const struct elf_file *file, struct diag *diag);

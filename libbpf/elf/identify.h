/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells the user what a file is, when it turns out not to be an ELF file. */
#pragma once

#include <stddef.h>

#include "base/diag.h"

/* Fails with -LIBBPF_ERRNO__FORMAT. */
int explain_not_elf(const void *image, size_t size, struct diag *diag) cold_path;

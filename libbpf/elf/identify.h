/* SPDX-License-Identifier: BSD-2-Clause */
/* Says what a file is, once it has turned out not to be what was wanted. */
#pragma once

#include <stddef.h>

#include "base/diag.h"

/* Fails with -LIBBPF_ERRNO__FORMAT. */
int explain_not_elf(const void *image, size_t size, struct diag *diag) cold_path;

/* SPDX-License-Identifier: BSD-2-Clause */
/* Why the kernel refused some BTF. */
#pragma once

#include "base/diag.h"

/* Starts the diagnostic afresh with `err`, and returns it. `log` is the kernel's, or NULL. */
int explain_refused_btf(struct diag *diag, int err, const char *log) cold_path;

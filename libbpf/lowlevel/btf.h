/* SPDX-License-Identifier: BSD-2-Clause */
/* Explains why the kernel refused some BTF. Loading an object uses this too. */
#pragma once

#include "base/diag.h"

/* Records `err` with its cause, and returns it. `log` is the kernel's log, or NULL. */
int explain_refused_btf(struct diag *diag, int err, const char *log) cold_path;

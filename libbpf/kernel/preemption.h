/* SPDX-License-Identifier: BSD-2-Clause */
/* How readily the running kernel takes the CPU from its own code. */
#pragma once

#include "base/diag.h"

/*
 * Whether any tick or wake-up can, rather than none or only rare ones. Returns 1, 0 or a shortage.
 */
int kernel_preempts_fully(struct diag *diag);

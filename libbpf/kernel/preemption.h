/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds out the running kernel's preemption model. */
#pragma once

#include "base/diag.h"

/*
 * Returns 1 if any timer tick or wakeup can preempt kernel code, and 0 if that never or only rarely
 * happens. Fails only if memory or descriptors run out.
 */
int kernel_preempts_fully(struct diag *diag);

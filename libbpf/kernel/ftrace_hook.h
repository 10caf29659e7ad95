/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tells from a kernel function's first instruction whether ftrace can hook it. ftrace's own list
 * is exact, but the kernel takes as long to print it as to attach thousands of probes.
 */
#pragma once

#include <stdint.h>

/* Returns a descriptor. Any failure but a shortage says that this cannot be done here. */
int hook_finder_open(void);

/* Returns 1, 0 or a failure. Now and then a notrace function happens to start like the others. */
int hook_finder_check(int finder, uint64_t entry);

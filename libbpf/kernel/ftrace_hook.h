/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tells from a kernel function's first instruction whether ftrace can hook it. ftrace's own list
 * is exact, but the kernel takes as long to print it as to attach thousands of probes.
 */
#pragma once

#include <stdint.h>

/* Returns a descriptor. Any failure but a shortage says that this cannot be done here. */
int hook_finder_open(void);

enum function_opening {
	OPENING_PLAIN,
	OPENING_HOOK,
	OPENING_UNCLEAR, /* a hook that is in use looks like the start of some other functions */
};

/* Returns one of those, or a failure. */
int hook_finder_check(int finder, uint64_t entry);

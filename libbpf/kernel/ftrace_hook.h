/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tells from a kernel function's first instruction whether ftrace can hook it. ftrace's own list is
 * exact, but printing it takes the kernel as long as attaching thousands of probes.
 */
#pragma once

#include <stdint.h>

/*
 * Returns a descriptor for hook_finder_check(). Any error, other than running out of memory or
 * descriptors, means that this method does not work here.
 */
int hook_finder_open(void);

enum function_opening {
	OPENING_PLAIN,
	OPENING_HOOK,
	OPENING_UNCLEAR, /* it may be a hook in use, or a function that starts in a similar way */
};

/* Returns an enum function_opening for the function at `entry`, or a negative errno. */
int hook_finder_check(int finder, uint64_t entry);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Noticing CPUs that come online. A perf event cannot be opened on a CPU that is offline, and one
 * that is open stays dead once its CPU has been, so whoever has one on each must open it again.
 */
#pragma once

#include "support/common.h"

#include <sys/types.h>

/* Returns 0, or -1 after saying why not. It may find that the CPU has gone again. */
typedef int cpu_opener(void *context, int cpu);

struct cpu_watch {
	cpu_opener *open;
	void *context;
	VECTOR(ino_t) lives; /* by CPU: which of its times online was last seen, or 0 */
	int64_t next_look;
};

/* Opens each CPU that is online, and fails if one does. Release the watch either way. */
int cpu_watch_start(struct cpu_watch *watch, cpu_opener *open, void *context);

/* Opens those that have come online since. Call it often: it looks ten times a second at most. */
void cpu_watch_update(struct cpu_watch *watch);

/* The same at once. */
void cpu_watch_update_now(struct cpu_watch *watch);

void cpu_watch_release(struct cpu_watch *watch);

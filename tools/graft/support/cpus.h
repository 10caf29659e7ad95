/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Notices CPUs that come online. A perf event cannot be opened on an offline CPU, and an open one
 * stays dead after its CPU has been offline. So code that has an event on each CPU must reopen it.
 */
#pragma once

#include "support/common.h"

#include <sys/types.h>

/*
 * Opens whatever is needed on one CPU, which may have gone offline again. Returns 0, or -1 after
 * printing the error.
 */
typedef int cpu_opener(void *context, int cpu);

struct cpu_watch {
	cpu_opener *open;
	void *context;
	/* By CPU: an inode number that changes each time it comes online, or 0. */
	VECTOR(ino_t) lives;
	int64_t next_look;
};

/* Calls the opener for each online CPU, and fails if it does. Release the watch either way. */
int cpu_watch_start(struct cpu_watch *watch, cpu_opener *open, void *context);

/*
 * Calls the opener for each CPU that has come online since. Call it often, as it limits itself to
 * ten polls a second.
 */
void cpu_watch_update(struct cpu_watch *watch);

/* Does the same, however recent the last poll was. */
void cpu_watch_update_now(struct cpu_watch *watch);

void cpu_watch_release(struct cpu_watch *watch);

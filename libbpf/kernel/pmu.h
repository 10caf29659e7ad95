/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Opens the perf events that fire at a kprobe, a uprobe or a tracepoint. attach/perf.c attaches
 * programs to them.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/diag.h"

struct probe_site {
	/* A kernel function, or NULL if `offset` is a kernel address; for a uprobe, a path. */
	const char *name;
	uint64_t offset;
	/* The file offset of a USDT semaphore for the kernel to increment, or 0. */
	uint64_t semaphore;
	/* How many calls a kretprobe can track at once; only tracefs supports it. */
	uint32_t max_active;
	bool user, on_return;
};

/*
 * The kprobe or uprobe PMU: a perf event source whose probes are removed when their descriptor is
 * closed.
 */
struct probe_pmu {
	uint32_t type;
	uint64_t return_flag;
};

/*
 * Finds the kprobe PMU, or the uprobe PMU if `user` is set. Fails with -ENOENT if the kernel lacks
 * it.
 */
int probe_pmu_find(struct probe_pmu *pmu, bool user, struct diag *diag);

/*
 * Whether this kernel would have a PMU if it had such probes at all. If so, and the PMU is missing,
 * tracefs will not have them either.
 */
bool probe_pmu_is_expected(void) cold_path;

/*
 * Both return a descriptor, or the kernel's error code for the caller to explain. `pid` is -1 for
 * every process. `id` is the tracefs ID of a tracepoint or a probe event.
 */
int probe_pmu_open(const struct probe_pmu *pmu, const struct probe_site *point, pid_t pid);
int trace_event_open(uint32_t id, pid_t pid);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Perf events that fire at a kprobe, a uprobe or a tracepoint. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/diag.h"

struct probe_site {
	/* A kernel function, or NULL if `offset` is a kernel address; for a uprobe, a path. */
	const char *name;
	uint64_t offset;
	uint64_t semaphore; /* the file offset of a counter that the kernel raises, or 0 */
	uint32_t max_active; /* calls that a kretprobe can follow at once; only tracefs takes it */
	bool user, on_return;
};

/* The perf event source that makes probes which vanish with their descriptor. */
struct probe_pmu {
	uint32_t type;
	uint64_t return_flag;
};

/* -ENOENT if this kernel has none for kprobes, or with `user` for uprobes. */
int probe_pmu_find(struct probe_pmu *pmu, bool user, struct diag *diag);

/* Whether a missing PMU means that the kernel has no such probes at all, in tracefs either. */
bool probe_pmu_is_expected(void) cold_path;

/*
 * Both return a descriptor or the kernel's bare error, for the caller to explain. `pid` is -1 for
 * every process. `id` is that of a tracepoint or a probe event.
 */
int probe_pmu_open(const struct probe_pmu *pmu, const struct probe_site *point, pid_t pid);
int trace_event_open(uint32_t id, pid_t pid);

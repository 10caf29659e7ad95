/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Creates kprobes and uprobes through the text interface of tracefs. Unlike a PMU probe (pmu.h),
 * such an event outlives its process unless it is removed.
 */
#pragma once

#include "kernel/pmu.h"

enum { PROBE_EVENT_NAME_SIZE = 64 };

/* A zeroed struct means no event. */
struct probe_event {
	const char *group;
	char name[PROBE_EVENT_NAME_SIZE];
	uint32_t id; /* for trace_event_open() */
	size_t probe_count;
	bool user;
	pid_t owner;
	int lock_fd;
};

/*
 * Creates one event that fires at all of `points`, which must have the same `user` and `on_return`.
 * A failure leaves nothing behind.
 *
 * If `refusals` is not NULL, a point that the kernel refuses is skipped, and its error is stored at
 * its index there (0 for the others). The call then fails only if every point is refused.
 */
int probe_event_create(struct probe_event *event, const struct probe_site *points, size_t count,
		       int *refusals, struct diag *diag);

/* Records that the kernel was built without kprobes, or with `user` uprobes. */
int probe_events_missing(struct diag *diag, bool user) cold_path;

/*
 * Removes the event. Close its perf descriptors first. A forked child does not remove an event
 * whose creator is still alive.
 */
int probe_event_remove(struct probe_event *event, struct diag *diag);

/*
 * Forgets the event but leaves it in tracefs. A sweep removes it once this process has exited and
 * nothing uses it.
 */
void probe_event_abandon(struct probe_event *event);

/*
 * Removes unused events whose creators have exited. probe_event_create() calls this when the
 * process has no other events.
 */
void probe_events_sweep(void);

bool process_is_gone(pid_t pid);

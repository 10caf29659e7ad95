/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Kprobes and uprobes made through the text interface of tracefs. Unlike a descriptor, such an
 * event outlives its process unless it is removed.
 */
#pragma once

#include "kernel/pmu.h"

enum { PROBE_EVENT_NAME_SIZE = 64 };

/* A zeroed one is no event. */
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
 * Makes one event that fires at all of `points`, which agree in `user` and `on_return`. A failure
 * leaves nothing. With `refusals`, a point that the kernel will not probe is left out and its
 * error is stored there (0 for the others); then only the refusal of all of them is a failure.
 */
int probe_event_create(struct probe_event *event, const struct probe_site *points, size_t count,
		       int *refusals, struct diag *diag);

/* Records that the kernel was built without kprobes, or with `user` uprobes. */
int probe_events_missing(struct diag *diag, bool user) cold_path;

/* Close its perf descriptors first. A forked child leaves the event to its parent, if alive. */
int probe_event_remove(struct probe_event *event, struct diag *diag);

/* Leaves the event in tracefs, for as long as something uses it. */
void probe_event_abandon(struct probe_event *event);

/* Removes the unused events of processes that are gone. probe_event_create() does so itself. */
void probe_events_sweep(void);

bool process_is_gone(pid_t pid);

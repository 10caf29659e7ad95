/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Records which code each process had mapped at which address, and when. A call chain is unwound
 * and named a little after it was taken, and by then its process may have called exec or exited.
 *
 * The kernel's reports of mmap, exec and fork arrive out of order, so each process has a history
 * that is sorted by time. Mappings from before the reports began are read from /proc the first time
 * that an address is not found.
 */
#pragma once

#include <sys/types.h>

#include "base/arena.h"
#include "base/diag.h"
#include "base/hash.h"

/* A time that is later than every event. */
#define LATEST UINT64_MAX

#define VDSO "[vdso]"

struct code_mapping {
	uint64_t start, end, offset;
	const char *path; /* as its process knows it; NULL for anonymous memory */
	dev_t device;
	ino_t inode; /* 0 if it is not known */
	/* Set by code_file_find(). */
	struct code_file *file; /* NULL for code that the process generated */
	bool was_sought;
};

struct process_event {
	enum { PROCESS_MAPS, PROCESS_EXECS, PROCESS_IS_FORKED } kind;
	uint64_t time; /* CLOCK_MONOTONIC */
	pid_t parent; /* for PROCESS_IS_FORKED */
	struct code_mapping mapping;
};

struct process_history {
	pid_t pid;
	VECTOR(struct process_event) events;
	uint64_t used_at; /* a sequence number; the least recently used histories are dropped */
	uint64_t listed_at; /* when /proc was last read for it, or 0 */
	uint64_t space, space_time; /* see processes_check_space() */
	uint64_t gap_end; /* of the last gap in the reports that it has been checked against */
};

/* The source of the kernel's reports. It is implemented in a higher layer, in trace/. */
struct process_reporter {
	int (*update)(struct process_reporter *reporter, struct diag *diag);
	void (*free)(struct process_reporter *reporter);
};

/* Zeroed, it is empty. */
struct processes {
	VECTOR(struct process_history) histories;
	struct hash_table by_pid;
	size_t event_count;
	uint64_t uses;
	struct name_table paths;
	struct arena arena;
	struct process_reporter *reporter; /* or NULL */
	uint64_t updated_at; /* every report from before this time has been noted */
	uint64_t gap_start, gap_end; /* between these times, reports may have been lost */
};

/*
 * The functions below fail only if memory or descriptors run out. A mapping that one of them
 * returns is valid until the next event is added.
 */

/* Adds an event to the process's history. The mapping's path is copied. */
int processes_note(struct processes *all, pid_t pid, struct process_event event, struct diag *diag);

/* Records that reports from between these times may be missing. */
void processes_note_gap(struct processes *all, uint64_t start, uint64_t end);

/* Adds the reporter's pending events, unless all of those up to `time` have been added already. */
int processes_update(struct processes *all, uint64_t time, struct diag *diag);

/* Adds the process's current mappings from /proc, unless that was done a moment ago. */
int processes_list(struct processes *all, pid_t pid, struct diag *diag);

/*
 * `space` identifies the process's address space: it changes when the process calls exec or its PID
 * is reused. If no event explains a change, a report was lost, and the earlier mappings are no
 * longer used. Nor are they after a gap in the reports.
 */
int processes_check_space(struct processes *all, pid_t pid, uint64_t time, uint64_t space,
			  struct diag *diag);

/* Returns the recorded mapping that contained `address` at that time, or NULL. */
struct code_mapping *processes_recall(struct processes *all, pid_t pid, uint64_t time,
				      uint64_t address);

/* Like processes_recall(), but reads /proc if nothing is recorded. */
int processes_find(struct processes *all, pid_t pid, uint64_t time, uint64_t address,
		   struct code_mapping **mapping, struct diag *diag);

/* NULL if nothing is known of the process. */
struct process_history *processes_history(struct processes *all, pid_t pid);

/* 0 if it is not known. */
pid_t processes_parent(struct processes *all, pid_t pid);

void processes_free(struct processes *all);

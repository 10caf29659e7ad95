/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Which code each process has had at which address, and when. A call chain is unwound and named a
 * little after it was taken, by when its process may have run another program or gone.
 *
 * The kernel's reports arrive in no set order, so each process has a history that is sorted by
 * time. What was mapped before the reports began is listed from /proc when it is first missed.
 */
#pragma once

#include <sys/types.h>

#include "base/arena.h"
#include "base/diag.h"
#include "base/hash.h"

/* As a time, later than every event. */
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
	pid_t parent; /* of one that is forked */
	struct code_mapping mapping;
};

struct process_history {
	pid_t pid;
	VECTOR(struct process_event) events;
	uint64_t used_at; /* a count, by which the least recently used are forgotten */
	uint64_t listed_at; /* a time, or 0 */
	uint64_t space, space_time; /* see processes_check_space() */
};

/* A source of reports, which lies in a higher layer. */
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
};

uint64_t monotonic_ns(void);

/*
 * All of these fail only for a shortage. A mapping that one of them gives lasts until the next
 * event is noted.
 */

/* Copies the path. */
int processes_note(struct processes *all, pid_t pid, struct process_event event, struct diag *diag);

/* Notes the reporter's events, unless those up to `time` are there already. */
int processes_update(struct processes *all, uint64_t time, struct diag *diag);

/* Takes what a process has mapped now from /proc, unless that was done a moment ago. */
int processes_list(struct processes *all, pid_t pid, struct diag *diag);

/*
 * `space` is a number that changes whenever `pid` comes to stand for another program. If no event
 * explains a change, a report was lost, and what is known of the process no longer holds.
 */
int processes_check_space(struct processes *all, pid_t pid, uint64_t time, uint64_t space,
			  struct diag *diag);

/* What is on record for an address, or NULL. */
struct code_mapping *processes_recall(struct processes *all, pid_t pid, uint64_t time,
				      uint64_t address);

/* The same, but if nothing is, looks in /proc. */
int processes_find(struct processes *all, pid_t pid, uint64_t time, uint64_t address,
		   struct code_mapping **mapping, struct diag *diag);

/* NULL if nothing is known of the process. */
struct process_history *processes_history(struct processes *all, pid_t pid);

/* 0 if it is not known. */
pid_t processes_parent(struct processes *all, pid_t pid);

void processes_free(struct processes *all);

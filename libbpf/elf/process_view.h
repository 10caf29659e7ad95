/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The files of another process, seen through /proc: its root, and what it has mapped. A path
 * "within" is one as that process would write it, inside its container or chroot.
 */
#pragma once

#include <limits.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/diag.h"
#include "base/vector.h"

enum { PROC_PATH_SIZE = 64 };

struct mapping {
	uint64_t start, end, offset;
	dev_t device;
	ino_t inode;
	const char *path; /* as /proc shows it, without " (deleted)" */
	bool executable, writable;
	bool deleted; /* or replaced by another file */
	bool reachable; /* through map_files, which takes CAP_SYS_ADMIN or CAP_CHECKPOINT_RESTORE */
};

struct process_view {
	pid_t thread; /* a live one, whose folder of /proc is used */
	char root[PROC_PATH_SIZE]; /* /proc/THREAD/root */
	bool has_own_root;
	VECTOR(struct mapping) mappings; /* of files, by address */
	VECTOR(struct mapping) fileless_code; /* a path is "", or a name such as "[vdso]" */
	struct arena arena;
};

/* Fills a zeroed `*view`, which may be closed whatever the result. A `pid` of 0 is the caller. */
int process_view_open(struct process_view *view, pid_t pid, struct diag *diag);
void process_view_close(struct process_view *view);

/*
 * Follows a path within, from the process's working folder if it is relative. The result starts
 * with `view->root`, has no links after that, and need not exist. False for a loop, or if it is too
 * long.
 */
bool process_view_follow(const struct process_view *view, const char *within, char path[PATH_MAX]);

/* Gives a path that opens the process's program, and that program's path within. */
bool process_view_program(const struct process_view *view, char link[PROC_PATH_SIZE],
			  char within[PATH_MAX]);

/* Sets `*value` if the process started with that variable. Fails only for a shortage. */
int process_view_variable(struct process_view *view, const char *name, const char **value);

bool mapping_is_of(const struct mapping *mapping, const struct stat *file);

/* The path within that the mapped file has or had. */
const char *mapping_path_within(const struct process_view *view, const struct mapping *mapping);

/* A path that opens the mapped file: under `view->root` if that leads to it, or in map_files. */
void mapping_locate(const struct process_view *view, const struct mapping *mapping,
		    char path[PATH_MAX]);

/* The length of a leading /proc/PID/root, or 0. */
size_t path_root_length(const char *path);

/* Returns `path`, or for one in map_files, writes the file's former path under /proc/PID/root. */
const char *path_former(const char *path, char former[PATH_MAX]);

/* What to call a file in messages: its path within, if it is reached through /proc/PID. */
const char *path_known_name(const char *path, char buffer[PATH_MAX]);

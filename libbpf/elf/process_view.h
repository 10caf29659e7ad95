/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reaches the files of another process through /proc: its root directory and its mappings. A path
 * "within" is a path as that process sees it, inside its container or chroot.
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
	bool deleted; /* the file was deleted, or replaced by another */
	bool reachable; /* through map_files, which takes CAP_SYS_ADMIN or CAP_CHECKPOINT_RESTORE */
};

struct process_view {
	pid_t thread; /* a living thread, whose directory in /proc is used */
	char root[PROC_PATH_SIZE]; /* /proc/THREAD/root */
	bool has_own_root;
	VECTOR(struct mapping) mappings; /* of files, by address */
	/* Executable mappings without a file; `path` is "" or a name such as "[vdso]". */
	VECTOR(struct mapping) fileless_code;
	struct arena arena;
};

/* Fills a zeroed `*view`, which may be closed whatever the result. A `pid` of 0 is the caller. */
int process_view_open(struct process_view *view, pid_t pid, struct diag *diag);
void process_view_close(struct process_view *view);

/*
 * Resolves a path within the process to one that we can open. A relative path starts from the
 * process's working directory. The result starts with `view->root`, has no symbolic links after
 * that, and need not exist. Returns false for a loop of links, or if the result is too long.
 */
bool process_view_follow(const struct process_view *view, const char *within, char path[PATH_MAX]);

/*
 * Sets `link` to a path that opens the process's program, and `within` to the program's own path.
 */
bool process_view_program(const struct process_view *view, char link[PROC_PATH_SIZE],
			  char within[PATH_MAX]);

/*
 * Sets `*value` if the process started with that environment variable. Fails only if memory or
 * descriptors run out.
 */
int process_view_variable(struct process_view *view, const char *name, const char **value);

bool mapping_is_of(const struct mapping *mapping, const struct stat *file);

/* Returns the mapped file's path within the process. The file may since have been deleted. */
const char *mapping_path_within(const struct process_view *view, const struct mapping *mapping);

/*
 * Gives a path that opens the mapped file: under `view->root` if the file is still there, and
 * otherwise in /proc/PID/map_files.
 */
void mapping_locate(const struct process_view *view, const struct mapping *mapping,
		    char path[PATH_MAX]);

/* The length of a leading /proc/PID/root, or 0. */
size_t path_root_length(const char *path);

/*
 * For a path in map_files, writes the path that the file had under /proc/PID/root to `former` and
 * returns that. Returns any other path unchanged.
 */
const char *path_former(const char *path, char former[PATH_MAX]);

/*
 * Returns the name to show in messages. For a file that is reached through /proc/PID, that is its
 * path within.
 */
const char *path_known_name(const char *path, char buffer[PATH_MAX]);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the separate file that holds the symbols and DWARF of a program, the kernel or a module. */
#pragma once

#include <limits.h>

#include "base/progress.h"
#include "elf/notes.h"

#define DEBUG_FOLDER "/usr/lib/debug"

/* Tries paths until one has the file of the right build. The caller sets the first group. */
struct debug_search {
	struct elf_file *elf; /* zeroed; open once the file is found */
	char *path; /* of PATH_MAX bytes, for the last that was tried */
	const char *owner; /* what messages call that whose file is sought */
	struct build_id build_id;
	bool needs_dwarf, takes_any_build;
	struct diag *diag;

	const char *link_name; /* from .gnu_debuglink, or NULL */
	uint32_t link_checksum;
	const char *stripped; /* the path of the program itself, or NULL */
	struct diag refusal; /* of the first file that exists and does not serve */
};

/* Opens `search->path`, or fails with why it does not serve. */
int debug_search_open(struct debug_search *search, struct diag *diag);

/* Each returns 1 if it has opened the file, 0 to go on, or a shortage. */
int debug_search_try(struct debug_search *search, const char *format, ...) printf_like(2, 3);
int debug_search_try_build_id(struct debug_search *search, const char *root, int root_length);

/* For a place that failed: returns what must end the search, or notes a refusal and returns 0. */
int debug_search_note_failure(struct debug_search *search, const struct diag *failure);

struct debug_file {
	struct progress progress; /* of a download; the caller may set it */
	struct elf_file elf;
	char path[PATH_MAX];
	char absence[512]; /* why there is none, after -ENOENT */
	bool is_refused; /* one was found and is of no use, or a server failed */
};

/*
 * Opens the debug file of `file`, which has its `path`, on first need. It is sought by build ID
 * under /usr/lib/debug, then by .gnu_debuglink beside the file, in .debug and under /usr/lib/debug,
 * and last by debuginfod. For a path under /proc/PID, that process's folders come before ours. A
 * file from another build is never used. -ENOENT if none is left. `debug` is zeroed beforehand, and
 * may be closed whatever the result.
 */
int debug_file_open(struct debug_file *debug, const struct elf_file *file, struct diag *diag);
void debug_file_close(struct debug_file *debug);

/*
 * dwz moves what several files' DWARF has in common to one more file. Sets `file->supplement` to
 * that, which is sought by build ID, at the path in .gnu_debugaltlink and by debuginfod. -ENOENT if
 * it is missing, as the DWARF is of little use without it.
 */
int elf_open_supplement(struct elf_file *file, const struct progress *progress, struct diag *diag);

/*
 * Opens the .dwo file that -gsplit-dwarf wrote as `name` in `folder`. If it is not there, it may
 * have been moved along with the program.
 */
int elf_open_split_file(struct elf_file *split, const struct elf_file *program, const char *folder,
			const char *name, struct diag *diag);

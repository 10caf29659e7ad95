/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the separate file that holds the symbols and DWARF of a program, the kernel or a module. */
#pragma once

#include <limits.h>

#include "base/progress.h"
#include "elf/notes.h"

#define DEBUG_FOLDER "/usr/lib/debug"

/*
 * A search that tries paths until one has a debug file from the right build. The caller sets the
 * first group of fields.
 */
struct debug_search {
	struct elf_file *elf; /* zeroed; open once the file is found */
	char *path; /* a buffer of PATH_MAX bytes, which holds the path that was tried last */
	const char *owner; /* what messages call the program or module whose debug file is wanted */
	struct build_id build_id;
	bool needs_dwarf, takes_any_build;
	struct diag *diag;

	const char *link_name; /* from .gnu_debuglink, or NULL */
	uint32_t link_checksum;
	const char *stripped; /* the path of the program itself, or NULL */
	struct diag refusal; /* why the first candidate that exists was rejected */
};

/* Opens `search->path`, or fails with the reason why that file cannot be used. */
int debug_search_open(struct debug_search *search, struct diag *diag);

/*
 * Each tries one path. It returns 1 if it opened the file, 0 if the search should continue, or an
 * error if memory or descriptors ran out.
 */
int debug_search_try(struct debug_search *search, const char *format, ...) printf_like(2, 3);
int debug_search_try_build_id(struct debug_search *search, const char *root, int root_length);

/*
 * Handles a candidate's failure. A cancellation, or a lack of memory or descriptors, ends the
 * search and is returned. Any other failure is kept in `refusal` if it is the first, and 0 is
 * returned.
 */
int debug_search_note_failure(struct debug_search *search, const struct diag *failure);

struct debug_file {
	struct progress progress; /* reports a download; the caller may set it */
	struct elf_file elf;
	char path[PATH_MAX];
	char absence[512]; /* why there is none, after -ENOENT */
	bool is_refused; /* a file was found but is unusable, or a server failed */
};

/*
 * Opens the debug file of `file`, whose `path` must be set. Only the first call searches. It looks
 * by build ID under /usr/lib/debug, then by .gnu_debuglink (beside the file, in .debug and under
 * /usr/lib/debug), and finally asks debuginfod. For a path under /proc/PID, it searches that
 * process's directories before ours. A file from another build is never used.
 *
 * Fails with -ENOENT if there is no usable file. `debug` must start zeroed, and may be closed
 * whatever the result.
 */
int debug_file_open(struct debug_file *debug, const struct elf_file *file, struct diag *diag);
void debug_file_close(struct debug_file *debug);

/*
 * dwz moves the DWARF that several files share into a supplementary file. This opens that file as
 * `file->supplement`, if there is one. It looks by build ID, then at the path in .gnu_debugaltlink,
 * and then asks debuginfod. A missing supplement gives -ENOENT, because the DWARF is of little use
 * without it.
 */
int elf_open_supplement(struct elf_file *file, const struct progress *progress, struct diag *diag);

/*
 * Opens the .dwo file that -gsplit-dwarf wrote as `name` in the directory `folder`. If it is not
 * there, looks beside the program, in case both were moved.
 */
int elf_open_split_file(struct elf_file *split, const struct elf_file *program, const char *folder,
			const char *name, struct diag *diag);

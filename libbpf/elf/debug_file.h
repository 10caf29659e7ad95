/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the separate file that holds a stripped program's symbols and DWARF. */
#pragma once

#include <limits.h>

#include "elf/notes.h"

struct debug_file {
	struct elf_file elf;
	char path[PATH_MAX];
	char absence[256]; /* why there is none, after -ENOENT */
	bool is_refused; /* one was found, and is of no use */
};

/*
 * Opens the debug file of `file`, which was read from `path`: by build ID under /usr/lib/debug,
 * then by .gnu_debuglink beside the file, in .debug and under /usr/lib/debug. For a path under
 * /proc/PID, that process's folders come before ours. A file from another build is never
 * used. -ENOENT if none is left, and the message names any that was refused.
 * `debug` is zeroed beforehand, and may be closed whatever the result.
 */
int debug_file_open(struct debug_file *debug, const struct elf_file *file, const char *path,
		    struct diag *diag);
void debug_file_close(struct debug_file *debug);

/*
 * dwz moves what several files' DWARF has in common to one more file. Sets `file->supplement` to
 * that if it is installed, by build ID or at the absolute path that .gnu_debugaltlink gives.
 */
int elf_open_supplement(struct elf_file *file, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds programs and shared libraries by name, as a shell or the dynamic linker would. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "base/diag.h"
#include "elf/process_view.h"

/*
 * Writes the path of `name` to `path`. A name with a slash is used unchanged. A name that ends in
 * ".so" or contains ".so." is searched for as a library, and any other as a program.
 */
int path_search(const char *name, char path[PATH_MAX], struct diag *diag);

/*
 * Like path_search(), but finds the library that `program` would load. `program` is itself searched
 * for, and may be NULL.
 */
int path_search_for_program(const char *name, const char *program, char path[PATH_MAX],
			    struct diag *diag);

/*
 * Like path_search(), but in the directories of another process. Its program's run path and its
 * environment are searched too.
 */
int path_search_in_view(const char *name, struct process_view *view, char path[PATH_MAX],
			struct diag *diag);

/*
 * Finds the file that process `pid` (0 for the caller) has mapped under this name, even if it is in
 * a container or has been replaced on disk. If none is mapped, finds the file that the process
 * would map later. `name` may be ARCHIVE!/MEMBER. The result may go through /proc, so use
 * path_known_name() in messages.
 */
int path_search_in_process(const char *name, pid_t pid, char path[PATH_MAX], struct diag *diag);

/*
 * Whether the path, such as /proc/self/exe, already identifies one file, whichever process is
 * traced.
 */
bool path_is_settled(const char *name);

/* Like path_search_in_process(), for a process whose view is already open. */
int path_search_mapped(const char *name, struct process_view *view, char path[PATH_MAX],
		       struct diag *diag);

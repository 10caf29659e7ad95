/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds programs and shared libraries by name, as a shell or the dynamic linker would. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "base/diag.h"
#include "elf/process_view.h"

/*
 * A name with a slash is taken as it is. Others are sought among the libraries if they end in
 * ".so" or hold ".so.", and among the programs if not.
 */
int path_search(const char *name, char path[PATH_MAX], struct diag *diag);

/* The same, where a library is one that `program` would load. That is a name too, or NULL. */
int path_search_for_program(const char *name, const char *program, char path[PATH_MAX],
			    struct diag *diag);

/* The same among the folders of another process, which its program and its environment add to. */
int path_search_in_view(const char *name, struct process_view *view, char path[PATH_MAX],
			struct diag *diag);

/*
 * The file that process `pid` (0 for the caller) has mapped under this name, even if it is in a
 * container or has been replaced on disk. If there is none, the one that it could map later. `name`
 * may be ARCHIVE!/MEMBER. The result may lead through /proc: path_known_name() is for messages.
 */
int path_search_in_process(const char *name, pid_t pid, char path[PATH_MAX], struct diag *diag);

/* Whether a path such as /proc/self/exe says whose file it is, so that no process need be asked. */
bool path_is_settled(const char *name);

/* As path_search_in_process(), for a process that is already in view. */
int path_search_mapped(const char *name, struct process_view *view, char path[PATH_MAX],
		       struct diag *diag);

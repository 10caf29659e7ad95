/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds programs and shared libraries by name, as a shell or the dynamic linker would. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "base/diag.h"

/*
 * A name with a slash is taken as it is. Others are sought among the libraries if they end in
 * ".so" or hold ".so.", and among the programs if not.
 */
int path_search(const char *name, char path[PATH_MAX], struct diag *diag);

/*
 * The same as process `pid` sees it, inside its container: a file of that name that it has mapped
 * comes first. The result starts with /proc/PID/root.
 */
int path_search_in_process(const char *name, pid_t pid, char path[PATH_MAX], struct diag *diag);

/* The length of a leading /proc/PID/root, or 0. */
size_t path_root_length(const char *path);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The tracing file system, wherever it is mounted. File names are relative to its root. */
#pragma once

#include "base/diag.h"
#include "base/file.h"

enum { TRACEFS_PATH_SIZE = 1024 };

/*
 * The full path of a file. Fails with -ENOENT and the command to type if tracefs is not mounted,
 * and with -EACCES if this user may not enter it.
 */
int tracefs_path(char path[TRACEFS_PATH_SIZE], const char *file, struct diag *diag);

/* Returns a descriptor. */
int tracefs_open(const char *file, int flags, struct diag *diag);

/* Like file_for_each_line(). A visitor's error is recorded as a failure to read the file. */
int tracefs_for_each_line(const char *file, line_visitor visit, void *context, struct diag *diag);

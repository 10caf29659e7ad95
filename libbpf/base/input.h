/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens the files that a caller names, without ever waiting for one. */
#pragma once

#include <sys/stat.h>

#include "base/diag.h"

/* A pipe, such as /dev/stdin can be, has had a writer. A FIFO may never get one, and is refused. */
enum input_kinds { INPUT_FILE, INPUT_FILE_OR_PIPE };

/*
 * Returns a descriptor, and fills in `*status`. A directory gives -EISDIR, and any other kind that
 * is not wanted -EMEDIUMTYPE. Neither is opened, as that alone can set off a device.
 */
int input_open(const char *path, enum input_kinds kinds, struct stat *status, struct diag *diag);

/* The same check for a descriptor that the caller has opened, which may be a FIFO's too. */
int input_check(int fd, struct stat *status, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens a file that the caller named, and refuses kinds of file that could block forever. */
#pragma once

#include <sys/stat.h>

#include "base/diag.h"

/*
 * An anonymous pipe, which /dev/stdin may be, was created with a writer, so reading it will end. A
 * named FIFO may never get a writer, and is always refused.
 */
enum input_kinds { INPUT_FILE, INPUT_FILE_OR_PIPE };

/*
 * Returns a descriptor, and fills in `*status`. A directory gives -EISDIR, and any other unwanted
 * kind -EMEDIUMTYPE. Those are never opened, because opening a device can have side effects.
 */
int input_open(const char *path, enum input_kinds kinds, struct stat *status, struct diag *diag);

/* The same check for a descriptor that the caller has opened. Here a FIFO is accepted too. */
int input_check(int fd, struct stat *status, struct diag *diag);

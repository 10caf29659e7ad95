/* SPDX-License-Identifier: BSD-2-Clause */
/* Whole files, and programs on PATH. */
#pragma once

#include "support/common.h"

/* Returns a file's bytes followed by a NUL, which the caller frees, or NULL with errno set. */
char *read_file(const char *path, size_t *size);

/* Does the same for a file that the user has named, which may be a pipe but not a device. */
char *read_given_file(const char *path, size_t *size);
const char *why_unreadable(int error);

/* Whether the path exists, and is neither a regular file nor a directory. */
bool is_special_file(const char *path);

bool is_writable(int fd);

/* Returns 0, or -1 with errno set. */
int write_file(const char *path, const void *bytes, size_t size);

/*
 * Returns a program's path, or NULL if it is not on PATH. A name with a slash is not searched for.
 */
const char *find_program(const char *name);

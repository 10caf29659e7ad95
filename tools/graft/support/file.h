/* SPDX-License-Identifier: BSD-2-Clause */
/* Whole files, and programs on PATH. */
#pragma once

#include "support/common.h"

/* A file's bytes and a terminator, which the caller frees, or NULL with errno set. */
char *read_file(const char *path, size_t *size);

/* The same for a file that the user has named, which may be a pipe but no device. */
char *read_given_file(const char *path, size_t *size);
const char *why_unreadable(int error);

/* Whether it is there, and is neither a regular file nor a folder. */
bool is_special_file(const char *path);

bool is_writable(int fd);

/* Returns 0, or -1 with errno set. */
int write_file(const char *path, const void *bytes, size_t size);

/* Where a program is on PATH; NULL if nowhere. A name with a slash is taken as it is. */
const char *find_program(const char *name);

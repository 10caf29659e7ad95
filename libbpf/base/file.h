/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading files, whole or by line. Failures are negative errno values, for the caller to word. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

/* Close-on-exec, and retried when interrupted. */
int file_open(const char *path, int flags);

/*
 * Reads to the end, from pipes and from files that misstate their size too. The caller frees
 * `*data`, which has a terminator after its `*size` bytes. More than `limit` gives -EFBIG.
 */
int file_read_fd(int fd, size_t limit, void **data, size_t *size);
int file_read(const char *path, size_t limit, void **data, size_t *size);

/* Reads a short file of /proc or /sys, less trailing white space. Returns the length. */
ssize_t file_read_text(const char *path, char *buffer, size_t size);

/* Reads exactly `size` bytes. -ENODATA if the file ends first. */
int file_read_at(int fd, uint64_t offset, void *buffer, size_t size);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

int file_write_all(int fd, const void *data, size_t size);

/*
 * Streams a file. The line is terminated, has no newline, and may be changed. A visitor's result
 * other than 0 ends the walk and is returned.
 */
typedef int (*line_visitor)(char *line, size_t length, void *context);
int file_for_each_line(const char *path, line_visitor visit, void *context);

/* The same for any source of bytes. A reader returns their number, 0 at the end, or a failure. */
typedef ssize_t (*stream_reader)(void *stream, void *buffer, size_t size);
int stream_for_each_line(stream_reader read_more, void *stream, line_visitor visit, void *context);

/* Options use 0 for "none", so 0 to 2 are moved up. Consumes `fd`; errors pass through. */
int fd_above_stdio(int fd);

/* A close-on-exec copy, at 3 or above. */
int fd_duplicate(int fd);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading and writing files. A failure is a negative errno; the caller makes the message. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

/* open() with O_CLOEXEC, retried after EINTR. */
int file_open(const char *path, int flags);

/*
 * Reads to the end of the file. That works for pipes and /proc too, whose stat() size is wrong. The
 * caller frees `*data`, which has a NUL after its `*size` bytes. More than `limit` bytes give
 * -EFBIG.
 */
int file_read_fd(int fd, size_t limit, void **data, size_t *size);
int file_read(const char *path, size_t limit, void **data, size_t *size);

/* Reads a short file of /proc or /sys, and strips trailing white space. Returns the length. */
ssize_t file_read_text(const char *path, char *buffer, size_t size);

/* Reads exactly `size` bytes. -ENODATA if the file ends first. */
int file_read_at(int fd, uint64_t offset, void *buffer, size_t size);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

int file_write_all(int fd, const void *data, size_t size);

/*
 * Calls `visit` for each line, without holding the whole file in memory. The line ends in a NUL
 * instead of a newline, and may be modified. A result other than 0 stops the walk and is returned.
 */
typedef int (*line_visitor)(char *line, size_t length, void *context);
int file_for_each_line(const char *path, line_visitor visit, void *context);

/* The same for any source of bytes. A reader returns their number, 0 at the end, or a failure. */
typedef ssize_t (*stream_reader)(void *stream, void *buffer, size_t size);
int stream_for_each_line(stream_reader read_more, void *stream, line_visitor visit, void *context);

/*
 * libbpf's options use descriptor 0 for "none", so we must never hand out 0, 1 or 2. This moves
 * such a descriptor to 3 or above and closes the original. A negative `fd` is returned as it is.
 */
int fd_above_stdio(int fd);

/* A close-on-exec copy, at 3 or above. */
int fd_duplicate(int fd);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A large file in memory, of which only the parts that are asked for are read. mmap() would do the
 * same, but then a truncated file raises SIGBUS, which would kill the application.
 *
 * The first read failure is remembered, and the bytes that could not be read are zeros. So a parser
 * can carry on, as long as it calls lazy_file_check() before its results are used.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/diag.h"
#include "base/scope.h"

/* The unit of reading. It is a multiple of every page size. */
enum { LAZY_CHUNK_SIZE = 64 * 1024 };

struct lazy_file {
	uint8_t *bytes; /* private and writable */
	size_t size;

	int fd;
	uint64_t start; /* in the file */
	struct stat status; /* as it was opened */
	_Atomic int error;
	/* How many more bytes may be read. It is limited only for a file that is mostly holes. */
	_Atomic int64_t allowance;
	struct pager *pager; /* or NULL */
	bool has_chunk[];
};

/*
 * Covers `size` bytes, at least one, from offset `start`. `fd` is duplicated, so the caller keeps
 * it. `status` is the result of fstat() on it.
 */
int lazy_file_open(int fd, const struct stat *status, uint64_t start, uint64_t size,
		   struct lazy_file **result, struct diag *diag);
void lazy_file_close(struct lazy_file *file);

DEFINE_SCOPED(lazy_file_close_at, struct lazy_file, lazy_file_close)

/* The next three functions accept NULL, which means that the file is already in memory whole. */

/* Fills in that range of `bytes`, if it has not been read yet. Returns false on failure. */
bool lazy_file_fetch(struct lazy_file *file, uint64_t offset, uint64_t size);

/* Reports the first failure. A file that has changed since it was opened gives -ESTALE. */
int lazy_file_check(const struct lazy_file *file, struct diag *diag);

/* Closes the descriptor, when nothing more will be fetched. */
void lazy_file_finish(struct lazy_file *file);

/* Reads into the caller's buffer instead of `bytes`. Thread-safe. Returns false on failure. */
bool lazy_file_read(struct lazy_file *file, uint64_t offset, void *buffer, size_t size);

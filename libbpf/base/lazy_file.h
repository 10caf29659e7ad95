/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A large file in memory, of which only the parts that are asked for are read. Mapping it would do
 * the same, but raises SIGBUS if the file is then truncated, and a library must not.
 *
 * The first failure is remembered, and what could not be read is zeros. So readers can carry on, as
 * long as lazy_file_check() is asked before their results are used.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/diag.h"
#include "base/scope.h"

/* What is read at once. It is a multiple of every page size. */
enum { LAZY_CHUNK_SIZE = 64 * 1024 };

struct lazy_file {
	uint8_t *bytes; /* private and writable */
	size_t size;

	int fd;
	uint64_t start; /* in the file */
	struct stat status; /* as it was opened */
	_Atomic int error;
	struct pager *pager; /* or NULL */
	bool has_chunk[];
};

/* For `size` bytes from `start` on, and not 0. `fd` stays the caller's, and `status` is its file's.
 */
int lazy_file_open(int fd, const struct stat *status, uint64_t start, uint64_t size,
		   struct lazy_file **result, struct diag *diag);
void lazy_file_close(struct lazy_file *file);

DEFINE_SCOPED(lazy_file_close_at, struct lazy_file, lazy_file_close)

/* In the next three, NULL stands for a file that is in memory whole. */

/* Reads that part of `bytes`, as far as the file goes, unless it has been. False on failure. */
bool lazy_file_fetch(struct lazy_file *file, uint64_t offset, uint64_t size);

/* Reports the first failure. A file that has changed since it was opened gives -ESTALE. */
int lazy_file_check(const struct lazy_file *file, struct diag *diag);

/* Closes the descriptor, when nothing more will be fetched. */
void lazy_file_finish(struct lazy_file *file);

/* Reads into the caller's buffer, and keeps nothing. Any thread may. False on failure. */
bool lazy_file_read(struct lazy_file *file, uint64_t offset, void *buffer, size_t size);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Reserves anonymous memory for a whole file, and reads each chunk into its place when asked. */
#include "base/lazy_file.h"

#include <string.h>
#include <sys/mman.h>

#include "base/file.h"
#include "base/pager.h"
#include "base/pages.h"

/*
 * A sparse file may be read up to HOLE_ALLOWANCE bytes plus STORED_FACTOR times its size on disk.
 * The factor allows for file systems that compress.
 */
enum { HOLE_ALLOWANCE = 256 << 20, STORED_FACTOR = 16, STAT_BLOCK_SIZE = 512 };

/*
 * Limits how much of a sparse file is read. Holes cost the file's owner nothing, but take as much
 * of our memory as data does. Some file systems report no blocks at all, so the limit applies only
 * if SEEK_HOLE finds a hole.
 */
static int64_t reading_allowance(int fd, const struct stat *status)
{
	int64_t allowance =
		HOLE_ALLOWANCE + (int64_t)status->st_blocks * STAT_BLOCK_SIZE * STORED_FACTOR;
	off_t position, hole;

	if (status->st_size <= allowance)
		return INT64_MAX;
	position = lseek(fd, 0, SEEK_CUR);
	hole = lseek(fd, 0, SEEK_HOLE);
	lseek(fd, position, SEEK_SET);
	return hole >= 0 && hole < status->st_size ? allowance : INT64_MAX;
}

int lazy_file_open(int fd, const struct stat *status, uint64_t start, uint64_t size,
		   struct lazy_file **result, struct diag *diag)
{
	scoped(lazy_file_close_at) struct lazy_file *file = NULL;
	int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
	void *bytes = mmap(NULL, MIN(size, SIZE_MAX), PROT_READ | PROT_WRITE, flags, -1, 0);

	if (bytes == MAP_FAILED && size > UINT32_MAX)
		return diag_fail(diag, -EFBIG, "too large for this process's address space");
	if (bytes == MAP_FAILED)
		return diag_system(diag, -errno, "cannot make room for the file");
	file = calloc(1, sizeof(*file) + size / LAZY_CHUNK_SIZE + 1);
	if (!file) {
		munmap(bytes, size);
		return diag_no_memory(diag);
	}
	file->bytes = bytes;
	file->size = size;
	file->start = start;
	file->status = *status;
	file->allowance = reading_allowance(fd, status);
	file->fd = fd_duplicate(fd);
	if (file->fd < 0)
		return diag_system(diag, file->fd, "cannot read the file");
	/* With huge pages, each small part that is read would take up a whole one. */
	madvise(bytes, size, MADV_NOHUGEPAGE);
	*result = take(file);
	return 0;
}

void lazy_file_close(struct lazy_file *file)
{
	if (!file)
		return;
	pager_stop(file->pager);
	munmap(file->bytes, file->size);
	close_fd(&file->fd);
	free(file);
}

/* If the file has changed, chunks from before and after would not fit together. */
static int check_unchanged(const struct lazy_file *file)
{
	const struct timespec *written = &file->status.st_mtim;
	struct stat now;

	if (fstat(file->fd, &now))
		return -errno;
	return now.st_size == file->status.st_size && now.st_mtim.tv_sec == written->tv_sec &&
			       now.st_mtim.tv_nsec == written->tv_nsec
		       ? 0
		       : -ESTALE;
}

bool lazy_file_read(struct lazy_file *file, uint64_t offset, void *buffer, size_t size)
{
	int64_t allowed = atomic_fetch_sub(&file->allowance, (int64_t)size);
	int err = (int64_t)size > allowed ? -EFBIG : file->error;

	err = err ?: file_read_at(file->fd, file->start + offset, buffer, size);
	err = err ?: check_unchanged(file);
	if (err)
		file->error = err == -ENODATA ? -ESTALE : err;
	return !err;
}

static bool fetch_chunks(struct lazy_file *file, size_t first, size_t count)
{
	size_t offset = first * LAZY_CHUNK_SIZE;
	size_t size = MIN(count * LAZY_CHUNK_SIZE, file->size - offset);

	if ((int64_t)size <= file->allowance)
		pages_fault_in(file->bytes + offset, size);
	if (!lazy_file_read(file, offset, file->bytes + offset, size))
		return false;
	memset(&file->has_chunk[first], true, count);
	return true;
}

bool lazy_file_fetch(struct lazy_file *file, uint64_t offset, uint64_t size)
{
	size_t end;

	if (!file || file->pager || offset >= file->size || !size)
		return true;
	end = (offset + MIN(size, file->size - offset) - 1) / LAZY_CHUNK_SIZE + 1;
	for (size_t chunk = offset / LAZY_CHUNK_SIZE, count; chunk < end; chunk += count + 1) {
		for (count = 0; chunk + count < end && !file->has_chunk[chunk + count];)
			count++;
		if (count && !fetch_chunks(file, chunk, count))
			return false;
	}
	return true;
}

int lazy_file_check(const struct lazy_file *file, struct diag *diag)
{
	int err = file ? file->error : 0;

	if (err == -ESTALE)
		return diag_fail(diag, err, "the file changed while it was being read");
	if (err == -EFBIG)
		return diag_fail(diag, err, "too large: what it claims to hold is mostly holes");
	return err ? diag_system(diag, err, "cannot read the file") : 0;
}

void lazy_file_finish(struct lazy_file *file)
{
	if (file)
		close_fd(&file->fd);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The helpers of file.h. They use plain descriptors rather than stdio, and retry after EINTR. */
#include "base/file.h"

#include <ctype.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "base/compiler.h"
#include "base/scope.h"
#include "base/vector.h"

enum { CHUNK_SIZE = 64 * 1024, LINE_LIMIT = 16 * 1024 * 1024 };

int file_open(const char *path, int flags)
{
	int fd = TEMP_FAILURE_RETRY(open(path, flags | O_CLOEXEC, 0644));

	return fd < 0 ? -errno : fd;
}

/* O_NONBLOCK: if the path turns out to be a FIFO, do not wait for a writer. */
static int open_for_reading(const char *path)
{
	return file_open(path, O_RDONLY | O_NONBLOCK);
}

static ssize_t read_some(int fd, void *buffer, size_t size)
{
	ssize_t got = TEMP_FAILURE_RETRY(read(fd, buffer, size));

	return got < 0 ? -errno : got;
}

int file_read_fd(int fd, size_t limit, void **data, size_t *size)
{
	auto_vector VECTOR(char) bytes = {};
	struct stat status;
	ssize_t got;

	if (fstat(fd, &status))
		return -errno;
	if ((uint64_t)status.st_size > limit)
		return -EFBIG;
	/* With a byte to spare, the read that finds the end needs no more room. */
	if (vector_grow(&bytes, 1, status.st_size ? (size_t)status.st_size + 1 : 4096))
		return -ENOMEM;
	while ((got = read_some(fd, bytes.items + bytes.count, bytes.capacity - bytes.count)) > 0) {
		bytes.count += got;
		if (bytes.count > limit)
			return -EFBIG;
		if (vector_reserve(&bytes, 1))
			return -ENOMEM;
	}
	if (got < 0)
		return (int)got;
	bytes.items[bytes.count] = '\0';
	*size = bytes.count;
	*data = take(bytes.items);
	return 0;
}

int file_read(const char *path, size_t limit, void **data, size_t *size)
{
	auto_close int fd = open_for_reading(path);

	return fd < 0 ? fd : file_read_fd(fd, limit, data, size);
}

ssize_t file_read_text(const char *path, char *buffer, size_t size)
{
	auto_close int fd = open_for_reading(path);
	ssize_t length = fd < 0 ? fd : read_some(fd, buffer, size - 1);

	while (length > 0 && isspace((unsigned char)buffer[length - 1]))
		length--;
	buffer[MAX(length, 0)] = '\0';
	return length;
}

int file_read_at(int fd, uint64_t offset, void *buffer, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = TEMP_FAILURE_RETRY(
			pread(fd, (char *)buffer + done, size - done, (off_t)(offset + done)));

		if (got <= 0)
			return got ? -errno : -ENODATA;
		done += got;
	}
	return 0;
}

int file_write_all(int fd, const void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t written =
			TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));

		if (written <= 0)
			return written ? -errno : -EIO;
		done += written;
	}
	return 0;
}

/* Visits the whole lines among `*size` bytes, and moves the rest to the front. */
static int visit_lines(char *bytes, size_t *size, line_visitor visit, void *context)
{
	char *line = bytes, *end = bytes + *size, *newline;

	for (; (newline = memchr(line, '\n', end - line)); line = newline + 1) {
		int result;

		*newline = '\0';
		result = visit(line, newline - line, context);
		if (result)
			return result;
	}
	*size = end - line;
	memmove(bytes, line, *size);
	return 0;
}

int stream_for_each_line(stream_reader read_more, void *stream, line_visitor visit, void *context)
{
	auto_vector VECTOR(char) bytes = {};
	ssize_t got;

	do {
		int result;

		if (bytes.count > LINE_LIMIT)
			return -EFBIG;
		if (vector_reserve(&bytes, bytes.capacity ? 1 : CHUNK_SIZE))
			return -ENOMEM;
		got = read_more(stream, bytes.items + bytes.count, bytes.capacity - bytes.count);
		if (got < 0)
			return (int)got;
		bytes.count += got;
		/* Until a line is complete, do not scan its earlier parts again. */
		if (got && !memchr(bytes.items + bytes.count - got, '\n', got))
			continue;
		/* The last line may lack its newline. */
		if (!got && bytes.count)
			bytes.items[bytes.count++] = '\n';
		result = visit_lines(bytes.items, &bytes.count, visit, context);
		if (result)
			return result;
	} while (got);
	return 0;
}

static ssize_t read_descriptor(void *fd, void *buffer, size_t size)
{
	return read_some(*(int *)fd, buffer, size);
}

int file_for_each_line(const char *path, line_visitor visit, void *context)
{
	auto_close int fd = open_for_reading(path);

	return fd < 0 ? fd : stream_for_each_line(read_descriptor, &fd, visit, context);
}

int fd_duplicate(int fd)
{
	int copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	if (copy >= 0)
		return copy;
	/* EINVAL means that the limit on descriptors allows none above 2. */
	return errno == EINVAL ? -EMFILE : -errno;
}

int fd_above_stdio(int fd)
{
	int copy;

	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	copy = fd_duplicate(fd);
	close_fd(&fd);
	return copy;
}

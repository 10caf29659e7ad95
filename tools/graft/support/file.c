/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads and writes whole files, and finds programs on PATH. A file that the user names may be a
 * pipe.
 */
#include "support/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/file.h"
#include "support/text.h"

enum { SIZE_LIMIT = 1 << 30, WRITER_PATIENCE_MS = 2000 };

static char *read_to_end(int fd, size_t *size)
{
	size_t unwanted;
	void *bytes = NULL;
	int err = file_read_fd(fd, SIZE_LIMIT, &bytes, size ?: &unwanted);

	if (err == -ENOMEM)
		checked(NULL);
	errno = -err;
	return bytes;
}

char *read_file(const char *path, size_t *size)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? NULL : read_to_end(fd, size);
}

/* read() on a FIFO with no writer yet returns 0 at once, so wait for a writer with poll(). */
static char *read_pipe(const char *path, size_t *size)
{
	auto_close int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	bool has_writer;
	char *text;

	if (fd < 0)
		return NULL;
	has_writer = poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, WRITER_PATIENCE_MS);
	fcntl(fd, F_SETFL, 0);
	text = read_to_end(fd, size);
	if (!text || *size || has_writer)
		return text;
	free(text);
	errno = EPIPE;
	return NULL;
}

bool is_special_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

char *read_given_file(const char *path, size_t *size)
{
	struct stat status;

	if (stat(path, &status))
		return NULL;
	if (S_ISFIFO(status.st_mode))
		return read_pipe(path, size);
	/* Some devices never end, and opening others has side effects. Allow only /dev/null. */
	if (!is_special_file(path) || (S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 3)))
		return read_file(path, size);
	errno = ENODEV;
	return NULL;
}

const char *why_unreadable(int error)
{
	if (error == EPIPE)
		return "it is a pipe that nothing writes to";
	return error == ENODEV ? "it is a device or a socket, not a file" : strerror(error);
}

bool is_writable(int fd)
{
	int flags = fcntl(fd, F_GETFL);

	return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

int write_file(const char *path, const void *bytes, size_t size)
{
	auto_close int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	if (fd < 0)
		return -1;
	errno = -file_write_all(fd, bytes, size);
	return errno ? -1 : 0;
}

static bool is_program(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *find_program(const char *name)
{
	const char *folder = getenv("PATH") ?: "/usr/bin:/bin";

	if (strchr(name, '/'))
		return access(name, F_OK) == 0 ? name : NULL;
	for (;;) {
		int length = (int)strcspn(folder, ":");
		auto_free char *path =
			format_text("%.*s%s/%s", length, folder, length ? "" : ".", name);

		if (is_program(path))
			return lasting_text("%s", path);
		if (!folder[length])
			return NULL;
		folder += length + 1;
	}
}

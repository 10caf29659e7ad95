/* SPDX-License-Identifier: BSD-2-Clause */
/* Checks what kind of file a path is before opening it, so that no FIFO or device can block us. */
#include "base/input.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "base/file.h"
#include "base/scope.h"

static cold_path int refuse(const struct stat *status, struct diag *diag)
{
	mode_t mode = status->st_mode;

	if (S_ISDIR(mode))
		return diag_fail(diag, -EISDIR, "not a regular file: it is a directory");
	return diag_fail(diag, -EMEDIUMTYPE, "not a regular file: it is %s",
			 S_ISFIFO(mode)	  ? "a FIFO"
			 : S_ISSOCK(mode) ? "a socket"
					  : "a device");
}

/* An anonymous pipe and a named FIFO have the same mode. Only their file systems differ. */
static bool is_pipe(const char *path, const struct stat *status)
{
	struct statfs system;

	return S_ISFIFO(status->st_mode) && statfs(path, &system) == 0 &&
	       system.f_type == PIPEFS_MAGIC;
}

int input_open(const char *path, enum input_kinds kinds, struct stat *status, struct diag *diag)
{
	auto_close int fd = -1;
	bool is_regular;

	if (stat(path, status))
		return diag_system(diag, -errno, "cannot open the file");
	is_regular = S_ISREG(status->st_mode);
	if (!is_regular && !(kinds == INPUT_FILE_OR_PIPE && is_pipe(path, status)))
		return refuse(status, diag);
	/*
	 * The path may have been replaced by a FIFO since stat(), so do not block, and check again.
	 */
	fd = file_open(path, O_RDONLY | O_NOCTTY | (is_regular ? O_NONBLOCK : 0));
	if (fd == -EWOULDBLOCK) /* a file server holds a lease; wait for it */
		fd = file_open(path, O_RDONLY);
	if (fd < 0 || fstat(fd, status))
		return diag_system(diag, fd < 0 ? fd : -errno, "cannot open the file");
	return is_regular && !S_ISREG(status->st_mode) ? refuse(status, diag) : take_fd(&fd);
}

int input_check(int fd, struct stat *status, struct diag *diag)
{
	if (fstat(fd, status))
		return diag_system(diag, -errno, "cannot read the file");
	return S_ISREG(status->st_mode) || S_ISFIFO(status->st_mode) ? 0 : refuse(status, diag);
}

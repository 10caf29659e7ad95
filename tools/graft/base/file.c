/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading, writing and finding files. */
#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/list.h"
#include "base/text.h"

char *read_file(const char *path, size_t *size)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	LIST(char) bytes = {};
	ssize_t got;

	if (fd < 0)
		return NULL;
	do {
		list_reserve(&bytes, 1, BUFSIZ);
		got = read(fd, bytes.items + bytes.count, bytes.capacity - bytes.count);
		bytes.count += MAX(got, 0);
	} while (got > 0);
	if (got < 0) {
		free(bytes.items);
		return NULL;
	}
	bytes.items[bytes.count] = '\0';
	if (size)
		*size = bytes.count;
	return bytes.items;
}

int write_file(const char *path, const void *bytes, size_t size)
{
	auto_close int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	for (ssize_t written; fd >= 0 && size; size -= written) {
		written = write(fd, bytes, size);
		if (written < 0)
			return -1;
		bytes = (const char *)bytes + written;
	}
	return fd < 0 ? -1 : 0;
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

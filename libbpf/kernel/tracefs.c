/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds tracefs, at its usual place, through /proc/mounts or under debugfs, and explains why it
 * cannot be used.
 */
#include "kernel/tracefs.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "kernel/privileges.h"

#define USUAL_ROOT "/sys/kernel/tracing"
#define DEBUGFS_ROOT "/sys/kernel/debug/tracing"

/* Tests for the events directory, because the mount point exists even when nothing is mounted. */
static int check_root(const char *root)
{
	char path[TRACEFS_PATH_SIZE];

	snprintf(path, sizeof(path), "%s/events", root);
	return faccessat(AT_FDCWD, path, F_OK, AT_EACCESS) ? -errno : 0;
}

static int try_mount(char *line, size_t length maybe_unused, void *root)
{
	const char *device = strsep(&line, " "), *place = strsep(&line, " ");

	if (!device || !line || !text_starts_with(line, "tracefs ") || check_root(place))
		return 0;
	text_copy(root, TRACEFS_PATH_SIZE, place);
	return 1;
}

static int find_root(char root[TRACEFS_PATH_SIZE], struct diag *diag)
{
	int err = check_root(USUAL_ROOT), found;

	text_copy(root, TRACEFS_PATH_SIZE, USUAL_ROOT);
	if (!err)
		return 0;
	found = is_shortage(err) ? err : file_for_each_line("/proc/mounts", try_mount, root);
	if (found > 0)
		return 0;
	/*
	 * Try debugfs last: looking there automounts tracefs, and newer kernels log that this is
	 * deprecated.
	 */
	if (!is_shortage(found)) {
		text_copy(root, TRACEFS_PATH_SIZE, DEBUGFS_ROOT);
		found = check_root(root);
	}
	if (!found)
		return 0;
	if (is_shortage(found))
		return diag_system(diag, found, "cannot look for tracefs");
	if (is_denial(err))
		return diag_fail(diag, err,
				 "cannot use tracefs: this user may not enter " USUAL_ROOT
				 "; run as root, or mount it with a gid= and mode= that allow it");
	return diag_fail(
		diag, -ENOENT,
		"cannot use tracefs: it is not mounted; run 'mount -t tracefs tracefs " USUAL_ROOT
		"'");
}

int tracefs_path(char path[TRACEFS_PATH_SIZE], const char *file, struct diag *diag)
{
	size_t length;
	int err = find_root(path, diag);

	if (err)
		return err;
	length = strlen(path);
	if (length + 1 + strlen(file) >= TRACEFS_PATH_SIZE)
		return diag_fail(diag, -ENAMETOOLONG, "the name '%.64s...' is too long", file);
	snprintf(path + length, TRACEFS_PATH_SIZE - length, "/%s", file);
	return 0;
}

/* File modes give EACCES; lockdown gives EPERM. */
static cold_path int explain_access(struct diag *diag, int code, const char *verb, const char *path)
{
	diag_fail(diag, code, "cannot %s %s", verb, path);
	if (code == -EACCES)
		return diag_because(diag, "this user may not; run as root");
	return code == -EPERM ? diag_privileges(diag, NEEDS_NO_LOCKDOWN)
			      : diag_because_system(diag);
}

int tracefs_open(const char *file, int flags, struct diag *diag)
{
	char path[TRACEFS_PATH_SIZE];
	int fd, err = tracefs_path(path, file, diag);

	if (err)
		return err;
	fd = file_open(path, flags);
	return fd < 0 ? explain_access(diag, fd, "open", path) : fd;
}

int tracefs_for_each_line(const char *file, line_visitor visit, void *context, struct diag *diag)
{
	char path[TRACEFS_PATH_SIZE];
	int result = tracefs_path(path, file, diag);

	if (result)
		return result;
	result = file_for_each_line(path, visit, context);
	return result < 0 ? explain_access(diag, result, "read", path) : result;
}

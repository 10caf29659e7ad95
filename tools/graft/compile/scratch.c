/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Temporary directories for compiling. Each is locked with flock() while its run is alive, so a
 * later run can tell which ones a killed run has left, and remove them.
 */
#include "compile/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <sys/file.h>

#include "support/file.h"
#include "support/messages.h"
#include "support/text.h"

#define PREFIX "graft-"

/* This file is written after the lock is taken. A directory without it is never removed. */
#define MARK ".graft-scratch"

static int remove_entry(const char *path, const struct stat *status maybe_unused,
			int kind maybe_unused, struct FTW *place maybe_unused)
{
	return remove(path);
}

static void remove_tree(const char *path)
{
	nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static void remove_if_abandoned(const char *parent, const char *name)
{
	auto_free char *path = format_text("%s/%s", parent, name);
	auto_close int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	struct stat status;

	if (fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
	    !(status.st_mode & (S_IRWXG | S_IRWXO)) && faccessat(fd, MARK, F_OK, 0) == 0 &&
	    flock(fd, LOCK_EX | LOCK_NB) == 0)
		remove_tree(path);
}

static void remove_abandoned(const char *parent)
{
	DIR *folder = opendir(parent);

	for (struct dirent *entry; folder && (entry = readdir(folder));)
		if (text_after(entry->d_name, PREFIX))
			remove_if_abandoned(parent, entry->d_name);
	if (folder)
		closedir(folder);
}

int scratch_make(struct scratch *scratch)
{
	const char *parent = setting_from_environment("TMPDIR") ?: "/tmp";
	auto_free char *path = format_text("%s/" PREFIX "XXXXXX", parent);

	remove_abandoned(parent);
	if (!mkdtemp(path))
		return fail("cannot create %s: %m; set TMPDIR to a folder that can be written",
			    path);
	scratch->path = checked(strdup(path));
	scratch->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (flock(scratch->lock, LOCK_EX | LOCK_NB) == 0)
		write_file(lasting_text("%s/" MARK, path), "", 0);
	return 0;
}

void scratch_remove(struct scratch *scratch)
{
	if (!scratch->path)
		return;
	remove_tree(scratch->path);
	close_fd(&scratch->lock);
	free(scratch->path);
	scratch->path = NULL;
}

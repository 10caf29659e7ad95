/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads a process's root and mappings from /proc, and turns its paths into ours and back. */
#include "elf/process_view.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/sysmacros.h>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"

#define DELETED " (deleted)"

enum { SYMLINK_LIMIT = 40, ENVIRONMENT_LIMIT = 16 << 20 };

static bool read_link(const char *link, char target[PATH_MAX])
{
	ssize_t length = readlink(link, target, PATH_MAX - 1);

	target[MAX(length, 0)] = '\0';
	return length > 0;
}

static bool cut_deleted_mark(char *path)
{
	bool deleted = text_ends_with(path, DELETED);

	if (deleted)
		path[strlen(path) - strlen(DELETED)] = '\0';
	return deleted;
}

/*
 * /proc shows paths relative to the reader's root, so those of a chrooted process start with the
 * chroot's directory. This removes it.
 */
static const char *without_chroot(const char *root_link, const char *shown)
{
	char root[PATH_MAX];
	const char *rest = read_link(root_link, root) ? text_after(shown, root) : NULL;

	return rest && (*rest == '/' || !*rest) ? rest : shown;
}

static void map_files_link(const struct process_view *view, const struct mapping *mapping,
			   char link[PROC_PATH_SIZE])
{
	snprintf(link, PROC_PATH_SIZE, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, view->thread,
		 mapping->start, mapping->end);
}

/* "START-END r-xp OFFSET MAJOR:MINOR INODE PATH" */
static int add_mapping(char *line, size_t length maybe_unused, void *context)
{
	struct process_view *view = context;
	struct mapping mapping = {};
	unsigned int major;

	mapping.start = strtoull(line, &line, 16);
	mapping.end = strtoull(line + 1, &line, 16);
	mapping.writable = line[2] == 'w';
	mapping.executable = line[3] == 'x';
	mapping.offset = strtoull(line + strlen(" r-xp"), &line, 16);
	major = strtoul(line, &line, 16);
	mapping.device = makedev(major, strtoul(line + 1, &line, 16));
	mapping.inode = strtoull(line, &line, 10);
	line += strspn(line, " ");
	if (*line != '/' && !mapping.executable)
		return 0;
	mapping.deleted = cut_deleted_mark(line);
	mapping.path = arena_strdup(&view->arena, line);
	if (!mapping.path)
		return -ENOMEM;
	return *line == '/' ? vector_push(&view->mappings, mapping)
			    : vector_push(&view->fileless_code, mapping);
}

/*
 * On Btrfs and overlayfs, /proc/PID/maps and stat() give different device and inode numbers for a
 * file. Use those of stat() where map_files can be read.
 */
static int identify_code(struct process_view *view)
{
	vector_for_each(mapping, &view->mappings) {
		char link[PROC_PATH_SIZE];
		struct stat file;

		if (!mapping->executable)
			continue;
		map_files_link(view, mapping, link);
		mapping->reachable = stat(link, &file) == 0;
		if (mapping->reachable) {
			mapping->device = file.st_dev;
			mapping->inode = file.st_ino;
		} else if (is_shortage(-errno)) {
			return -errno;
		}
	}
	return 0;
}

int process_view_open(struct process_view *view, pid_t pid, struct diag *diag)
{
	char maps[PROC_PATH_SIZE];
	struct stat theirs = {}, ours = {};
	int err;

	pid = pid ?: process_id();
	if (!proc_is_ours())
		return diag_fail(
			diag, -ENOENT,
			"cannot look into process %d: /proc is not mounted for this PID namespace",
			pid);
	view->thread = process_live_thread(pid);
	if (view->thread < 0)
		return diag_system(diag, view->thread, "cannot look into process %d", pid);
	snprintf(view->root, sizeof(view->root), "/proc/%d/root", view->thread);
	snprintf(maps, sizeof(maps), "/proc/%d/maps", view->thread);
	if (stat(view->root, &theirs) || stat("/", &ours))
		err = -errno;
	else
		err = file_for_each_line(maps, add_mapping, view) ?: identify_code(view);
	if (err)
		return diag_system(diag, err == -ENOENT ? -ESRCH : err,
				   "cannot look into process %d", pid);
	view->has_own_root = !is_same_file(&theirs, &ours);
	return 0;
}

void process_view_close(struct process_view *view)
{
	vector_free(&view->mappings);
	vector_free(&view->fileless_code);
	arena_free(&view->arena);
}

/*
 * Resolves `rest` under the root directory in `path`, and overwrites both. Symbolic links are
 * followed by hand, because the kernel would resolve an absolute one from our root instead of the
 * container's.
 */
static bool walk_from_root(char path[PATH_MAX], char rest[PATH_MAX])
{
	size_t root = strlen(path), length = root;
	char target[PATH_MAX];
	const char *at = rest;

	for (int links = 0; *(at += strspn(at, "/"));) {
		size_t step = strcspn(at, "/");
		ssize_t size;

		if (step == 2 && text_starts_with(at, "..")) {
			while (length > root && path[--length] != '/')
				;
			at += step;
			continue;
		}
		if (length + 1 + step >= PATH_MAX)
			return false;
		snprintf(path + length, PATH_MAX - length, "/%.*s", (int)step, at);
		at += step;
		size = readlink(path, target, sizeof(target));
		if (size <= 0) {
			length += text_equal(path + length, "/.") ? 0 : 1 + step;
			continue;
		}
		if (++links > SYMLINK_LIMIT || size + strlen(at) >= sizeof(target))
			return false;
		text_copy(target + size, sizeof(target) - size, at);
		text_copy(rest, PATH_MAX, target);
		at = rest;
		length = *at == '/' ? root : length;
	}
	path[length] = '\0';
	return true;
}

bool process_view_follow(const struct process_view *view, const char *within, char path[PATH_MAX])
{
	char link[PROC_PATH_SIZE], shown[PATH_MAX], absolute[PATH_MAX];
	const char *folder = "";

	snprintf(link, sizeof(link), "/proc/%d/cwd", view->thread);
	if (*within != '/') {
		if (!read_link(link, shown))
			return false;
		folder = without_chroot(view->root, shown);
	}
	text_copy(path, PATH_MAX, view->root);
	return snprintf(absolute, PATH_MAX, "%s/%s", folder, within) < PATH_MAX &&
	       walk_from_root(path, absolute);
}

bool process_view_program(const struct process_view *view, char link[PROC_PATH_SIZE],
			  char within[PATH_MAX])
{
	char shown[PATH_MAX];

	snprintf(link, PROC_PATH_SIZE, "/proc/%d/exe", view->thread);
	if (!read_link(link, shown))
		return false;
	text_copy(within, PATH_MAX, without_chroot(view->root, shown));
	return true;
}

int process_view_variable(struct process_view *view, const char *name, const char **value)
{
	auto_free char *entries = NULL;
	char path[PROC_PATH_SIZE];
	size_t size = 0;
	int err;

	snprintf(path, sizeof(path), "/proc/%d/environ", view->thread);
	err = file_read(path, ENVIRONMENT_LIMIT, (void **)&entries, &size);
	for (size_t at = 0; at < size; at += strlen(entries + at) + 1) {
		const char *rest = text_after(entries + at, name);

		if (rest && *rest == '=') {
			*value = arena_strdup(&view->arena, rest + 1);
			return *value ? 0 : -ENOMEM;
		}
	}
	return is_shortage(err) ? err : 0;
}

bool mapping_is_of(const struct mapping *mapping, const struct stat *file)
{
	if (mapping->inode != file->st_ino)
		return false;
	/*
	 * On Btrfs and overlayfs, stat() gives a virtual device with major number 0, which may
	 * differ from that in /proc/PID/maps.
	 */
	return mapping->device == file->st_dev || (!mapping->reachable && !major(file->st_dev));
}

const char *mapping_path_within(const struct process_view *view, const struct mapping *mapping)
{
	return view->has_own_root ? without_chroot(view->root, mapping->path) : mapping->path;
}

void mapping_locate(const struct process_view *view, const struct mapping *mapping,
		    char path[PATH_MAX])
{
	struct stat file;

	if (mapping->deleted ||
	    snprintf(path, PATH_MAX, "%s%s", view->root, mapping_path_within(view, mapping)) >=
		    PATH_MAX ||
	    stat(path, &file) || (mapping->reachable && !mapping_is_of(mapping, &file)))
		map_files_link(view, mapping, path);
}

/*
 * If the path starts with /proc/PID and then `next`, returns the length of /proc/PID. Otherwise
 * returns 0.
 */
static size_t process_folder_length(const char *path, const char *next)
{
	const char *pid = text_after(path, "/proc/");
	const char *end = pid ? pid + strspn(pid, "0123456789") : NULL;

	return end && text_starts_with(end, next) ? (size_t)(end - path) : 0;
}

size_t path_root_length(const char *path)
{
	size_t length = process_folder_length(path, "/root/");

	return length ? length + strlen("/root") : 0;
}

const char *path_former(const char *path, char former[PATH_MAX])
{
	int length = (int)process_folder_length(path, "/map_files/");
	char shown[PATH_MAX];

	if (!length || !read_link(path, shown))
		return path;
	cut_deleted_mark(shown);
	length = snprintf(former, PATH_MAX, "%.*s/root", length, path);
	text_copy(former + length, PATH_MAX - length, without_chroot(former, shown));
	return former;
}

const char *path_known_name(const char *path, char buffer[PATH_MAX])
{
	path = path_former(path, buffer);
	return path + path_root_length(path);
}

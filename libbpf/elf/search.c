/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds programs and shared libraries by name, as a shell or the dynamic linker would. */
#include "elf/search.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/scope.h"
#include "base/suggest.h"
#include "base/text.h"

#if defined(__x86_64__)
#define TRIPLET "x86_64-linux-gnu"
#elif defined(__i386__)
#define TRIPLET "i386-linux-gnu"
#elif defined(__aarch64__)
#define TRIPLET "aarch64-linux-gnu"
#elif defined(__arm__) && defined(__ARM_PCS_VFP)
#define TRIPLET "arm-linux-gnueabihf"
#elif defined(__arm__)
#define TRIPLET "arm-linux-gnueabi"
#elif defined(__s390x__)
#define TRIPLET "s390x-linux-gnu"
#elif defined(__powerpc64__) && !HOST_IS_BIG_ENDIAN
#define TRIPLET "powerpc64le-linux-gnu"
#elif defined(__riscv) && __riscv_xlen == 64
#define TRIPLET "riscv64-linux-gnu"
#elif defined(__loongarch64)
#define TRIPLET "loongarch64-linux-gnu"
#elif defined(__mips64) && !HOST_IS_BIG_ENDIAN
#define TRIPLET "mips64el-linux-gnuabi64"
#elif defined(__sparc__) && defined(__arch64__)
#define TRIPLET "sparc64-linux-gnu"
#else
#define TRIPLET ""
#endif

enum { ROOT_SIZE = 32, SYMLINK_LIMIT = 40 };

struct file_kind {
	const char *noun, *variable, *folders;
	int access;
};

static const struct file_kind libraries = { "library", "LD_LIBRARY_PATH",
					    "/usr/lib64:/usr/lib:/lib/" TRIPLET ":/usr/lib/" TRIPLET
					    ":/lib64:/lib",
					    R_OK };
static const struct file_kind programs = { "program", "PATH", "/usr/bin:/usr/sbin:/bin:/sbin",
					   R_OK | X_OK };

struct search {
	const char *name;
	const char *root; /* "" or /proc/PID/root */
	const struct file_kind *kind;
	char *path;
	struct suggestion *nearest;
};

static int too_long(struct diag *diag, const char *name)
{
	return diag_fail(diag, -ENAMETOOLONG, "the path '%.64s...' is too long", name);
}

static bool join(char path[PATH_MAX], const char *first, const char *second)
{
	return snprintf(path, PATH_MAX, "%s/%s", first, second) < PATH_MAX;
}

/*
 * The kernel would follow an absolute link from our root and not from the container's, so links
 * are followed here. `path` starts out as the root.
 */
static bool walk_from_root(char path[PATH_MAX], const char *wanted)
{
	size_t root = strlen(path), length = root;
	char rest[PATH_MAX], target[PATH_MAX];
	const char *at = rest;

	text_copy(rest, sizeof(rest), wanted);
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
		text_copy(rest, sizeof(rest), target);
		at = rest;
		length = *at == '/' ? root : length;
	}
	path[length] = '\0';
	return true;
}

static bool place_under_root(const struct search *search, const char *wanted)
{
	text_copy(search->path, PATH_MAX, *search->root ? search->root : wanted);
	return !*search->root || walk_from_root(search->path, wanted);
}

/* A visitor returns 1 to end the search, 0 to go on, or an error. */
static int for_each_folder(struct search *search, int (*visit)(struct search *, const char *))
{
	const char *lists[] = { getenv(search->kind->variable) ?: "", search->kind->folders };
	char folder[PATH_MAX];
	int result = 0;

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		for (const char *at = lists[i]; !result && *(at += strspn(at, ":"));) {
			size_t length = strcspn(at, ":");

			text_copy_n(folder, sizeof(folder), at, length);
			result = visit(search, folder);
			at += length;
		}
	}
	return result;
}

static int try_folder(struct search *search, const char *folder)
{
	char wanted[PATH_MAX];
	struct stat status;

	if (!join(wanted, folder, search->name) || !place_under_root(search, wanted))
		return 0;
	if (faccessat(AT_FDCWD, search->path, search->kind->access, AT_EACCESS) ||
	    stat(search->path, &status))
		return is_shortage(-errno) ? -errno : 0;
	return S_ISREG(status.st_mode);
}

static int consider_folder(struct search *search, const char *folder)
{
	DIR *listing = place_under_root(search, folder) ? opendir(search->path) : NULL;
	const struct dirent *entry;

	if (!listing)
		return 0;
	while ((entry = readdir(listing)))
		if (!text_equal(entry->d_name, search->name))
			suggestion_consider(search->nearest, entry->d_name);
	closedir(listing);
	return 0;
}

static cold_path int explain_not_found(struct search *search, struct diag *diag)
{
	struct suggestion nearest = suggestion_for(search->name);

	diag_fail(diag, -ENOENT, "cannot find the %s '%s': it is not in $%s or %s",
		  search->kind->noun, search->name, search->kind->variable, search->kind->folders);
	if (search->kind == &programs && text_starts_with(search->name, "lib"))
		return diag_hint(diag, "a library needs its whole name, such as libc.so.6");
	if (!*search->root && access(search->name, F_OK) == 0)
		return diag_hint(diag, "for the one in this folder write './%s'", search->name);
	search->nearest = &nearest;
	for_each_folder(search, consider_folder);
	search->nearest = NULL;
	return diag_suggest(diag, &nearest);
}

static int search_folders(struct search *search, struct diag *diag)
{
	bool is_library = text_ends_with(search->name, ".so") || strstr(search->name, ".so.");
	int found;

	search->kind = is_library ? &libraries : &programs;
	found = for_each_folder(search, try_folder);
	if (found < 0)
		return diag_system(diag, found, "cannot search for '%s'", search->name);
	return found ? 0 : explain_not_found(search, diag);
}

int path_search(const char *name, char path[PATH_MAX], struct diag *diag)
{
	struct search search = { .name = name, .root = "", .path = path };

	if (strlen(name) >= PATH_MAX)
		return too_long(diag, name);
	if (!strchr(name, '/'))
		return search_folders(&search, diag);
	text_copy(path, PATH_MAX, name);
	return 0;
}

static int try_mapping(char *line, size_t length maybe_unused, void *context)
{
	const struct search *search = context;
	const char *file = strchr(line, '/');

	return file && text_equal(strrchr(file, '/') + 1, search->name) &&
	       place_under_root(search, file) && access(search->path, F_OK) == 0;
}

/* A relative path starts at the process's working folder. */
static int place_path(const struct search *search, pid_t pid, struct diag *diag)
{
	char link[ROOT_SIZE], folder[PATH_MAX] = "", wanted[PATH_MAX];

	snprintf(link, sizeof(link), "/proc/%d/cwd", pid);
	if (search->name[0] != '/' && readlink(link, folder, sizeof(folder) - 1) < 0)
		return diag_system(diag, -errno, "cannot read %s", link);
	if (!join(wanted, folder, search->name) || !place_under_root(search, wanted))
		return diag_fail(diag, -ELOOP, "cannot follow '%s': too long, or too many links",
				 search->name);
	return 0;
}

int path_search_in_process(const char *name, pid_t pid, char path[PATH_MAX], struct diag *diag)
{
	char root[ROOT_SIZE], maps[ROOT_SIZE];
	struct search search = { .name = name, .root = root, .path = path };
	struct stat status;
	int found;

	snprintf(root, sizeof(root), "/proc/%d/root", pid);
	snprintf(maps, sizeof(maps), "/proc/%d/maps", pid);
	if (stat(root, &status))
		return diag_system(diag, errno == ENOENT ? -ESRCH : -errno,
				   "cannot look into process %d", pid);
	if (strchr(name, '/'))
		return place_path(&search, pid, diag);
	found = file_for_each_line(maps, try_mapping, &search);
	if (found < 0)
		return diag_system(diag, found, "cannot read %s", maps);
	return found ? 0 : search_folders(&search, diag);
}

size_t path_root_length(const char *path)
{
	const char *pid = text_after(path, "/proc/");
	const char *rest = pid ? text_after(pid + strspn(pid, "0123456789"), "/root/") : NULL;

	return rest ? (size_t)(rest - 1 - path) : 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds programs and shared libraries by name, as a shell or the dynamic linker would. */
#include "elf/search.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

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
	struct process_view *view; /* NULL for our own folders */
	const char *their_folders;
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

static bool place_under_root(const struct search *search, const char *wanted)
{
	if (search->view)
		return process_view_follow(search->view, wanted, search->path);
	text_copy(search->path, PATH_MAX, wanted);
	return true;
}

/* A visitor returns 1 to end the search, 0 to go on, or an error. */
static int for_each_folder(struct search *search, int (*visit)(struct search *, const char *))
{
	const char *lists[] = { getenv(search->kind->variable) ?: "", search->their_folders,
				search->kind->folders };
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
	if (!search->view && access(search->name, F_OK) == 0)
		return diag_hint(diag, "for the one in this folder write './%s'", search->name);
	search->nearest = &nearest;
	for_each_folder(search, consider_folder);
	search->nearest = NULL;
	return diag_suggest(diag, &nearest);
}

static int search_folders(struct search *search, struct diag *diag)
{
	bool is_library = text_ends_with(search->name, ".so") || strstr(search->name, ".so.");
	int found = 0;

	search->kind = is_library ? &libraries : &programs;
	search->their_folders = "";
	if (search->view)
		found = process_view_variable(search->view, search->kind->variable,
					      &search->their_folders);
	found = found ?: for_each_folder(search, try_folder);
	if (found < 0)
		return diag_system(diag, found, "cannot search for '%s'", search->name);
	return found ? 0 : explain_not_found(search, diag);
}

int path_search(const char *name, char path[PATH_MAX], struct diag *diag)
{
	struct search search = { .name = name, .path = path };

	if (strlen(name) >= PATH_MAX)
		return too_long(diag, name);
	if (!strchr(name, '/'))
		return search_folders(&search, diag);
	text_copy(path, PATH_MAX, name);
	return 0;
}

int path_search_in_view(const char *name, struct process_view *view, char path[PATH_MAX],
			struct diag *diag)
{
	struct search search = { .name = name, .view = view, .path = path };

	if (!strchr(name, '/'))
		return search_folders(&search, diag);
	if (process_view_follow(view, name, path))
		return 0;
	return diag_fail(diag, -ELOOP, "cannot follow '%s': too long, or too many links", name);
}

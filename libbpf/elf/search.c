/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds programs and shared libraries by name, as a shell or the dynamic linker would. For a
 * library, the order is the program's RPATH, LD_LIBRARY_PATH, the program's RUNPATH, ld.so.cache
 * and the system's directories. search_mapped.c builds on this to find the file that a running
 * process uses.
 */
#include "elf/search.h"

#include <dirent.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/suggest.h"
#include "base/text.h"
#include "elf/headers.h"
#include "elf/linker_cache.h"
#include "elf/symbols.h"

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

#define LINKER_CACHE "/etc/ld.so.cache"

enum { CACHE_LIMIT = 64 << 20, RUN_PATH_LIMIT = 64 << 10 };

/*
 * The linker defines this as the ELF header of the file that contains this code. It gives our own
 * architecture.
 */
extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

struct file_kind {
	const char *noun, *variable, *folders;
	int access;
};

/* /usr/local/lib is there for musl, which has no ld.so.cache. */
static const struct file_kind libraries = { "library", "LD_LIBRARY_PATH",
					    "/lib/" TRIPLET ":/usr/lib/" TRIPLET
					    ":/lib64:/usr/lib64:/lib:/usr/lib:/usr/local/lib",
					    R_OK };
static const struct file_kind programs = { "program", "PATH", "/usr/bin:/usr/sbin:/bin:/sbin",
					   R_OK | X_OK };

struct search {
	const char *name;
	struct process_view *view; /* NULL to search our own directories */
	const char *their_folders;
	const struct file_kind *kind;
	char *path;
	struct suggestion *nearest;

	struct elf_file program; /* the program that would load the library; zeroed if unknown */
	char origin[PATH_MAX]; /* that program's directory, for $ORIGIN */
	const char *subfolder; /* the glibc-hwcaps directory that a cached path must be in, or "" */
};

static void search_release(struct search *search)
{
	elf_file_close(&search->program);
}

/*
 * Returns the glibc-hwcaps subdirectories that this CPU can use. The best comes first, and the list
 * ends with "".
 */
static const char *const *cpu_subfolders(void)
{
	static const char *const subfolders[] = { "glibc-hwcaps/x86-64-v4/",
						  "glibc-hwcaps/x86-64-v3/",
						  "glibc-hwcaps/x86-64-v2/", "" };
	size_t levels = 0;

#ifdef __x86_64__
#define HAS __builtin_cpu_supports
	levels += HAS("ssse3") && HAS("sse4.2") && HAS("popcnt");
	levels += levels == 1 && HAS("avx2") && HAS("bmi2") && HAS("fma");
	levels += levels == 2 && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl");
#endif
	return &subfolders[ARRAY_SIZE(subfolders) - 1 - levels];
}

static int too_long(struct diag *diag, const char *name)
{
	return diag_fail(diag, -ENAMETOOLONG, "the path '%.64s...' is too long", name);
}

static bool place_under_root(const struct search *search, const char *wanted)
{
	if (search->view)
		return process_view_follow(search->view, wanted, search->path);
	text_copy(search->path, PATH_MAX, wanted);
	return true;
}

/* Returns 1 to end the search, 0 to continue, or an error. */
typedef int folder_visitor(struct search *search, const char *folder);

static int for_each_in_list(struct search *search, const char *list, folder_visitor *visit)
{
	char folder[PATH_MAX];
	int result = 0;

	for (const char *at = list; !result && *(at += strspn(at, ":")); at += strcspn(at, ":")) {
		const char *rest;

		text_copy_n(folder, sizeof(folder), at, strcspn(at, ":"));
		rest = text_after(folder, "$ORIGIN") ?: text_after(folder, "${ORIGIN}");
		if (rest && *search->origin)
			text_splice(folder, sizeof(folder), rest - folder, search->origin);
		result = visit(search, folder);
	}
	return result;
}

static const char *run_path(const struct search *search, uint64_t tag)
{
	const char *list = elf_dynamic_string(&search->program, tag);

	return strlen(list) < RUN_PATH_LIMIT ? list : "";
}

/*
 * Visits the directories that are searched before the cache and the system's. RUNPATH disables
 * RPATH.
 */
static int for_each_chosen_folder(struct search *search, folder_visitor *visit)
{
	const char *late = run_path(search, DT_RUNPATH);
	const char *lists[] = { *late ? "" : run_path(search, DT_RPATH), search->their_folders,
				getenv(search->kind->variable) ?: "", late };
	int result = 0;

	for (size_t i = 0; !result && i < ARRAY_SIZE(lists); i++)
		result = for_each_in_list(search, lists[i], visit);
	return result;
}

/*
 * The dynamic linker skips a library of another architecture, so we do too. Returns 1 if the
 * library suits, 0 if not, or an error if memory or descriptors ran out.
 */
static int suits_program(const struct search *search)
{
	const struct elf_file *program = &search->program;
	uint8_t bytes[sizeof(Elf64_Ehdr)];
	struct elf_file library = { .memory = bytes, .image_size = sizeof(bytes) };
	struct stat status;
	DIAG(ignored);
	auto_close int fd = input_open(search->path, INPUT_FILE, &status, &ignored);

	if (fd < 0)
		return is_shortage(fd) ? fd : 0;
	if (file_read_at(fd, 0, bytes, sizeof(bytes)) || !elf_decode_header(&library))
		return 1;
	if (!program->image_size)
		return library.is_64_bit == (sizeof(long) == 8) &&
		       library.header.e_machine == __ehdr_start.e_machine;
	return library.is_64_bit == program->is_64_bit &&
	       library.header.e_machine == program->header.e_machine;
}

static int try_path(struct search *search, const char *wanted)
{
	struct stat status;

	if (!place_under_root(search, wanted))
		return 0;
	if (faccessat(AT_FDCWD, search->path, search->kind->access, AT_EACCESS) ||
	    stat(search->path, &status))
		return is_shortage(-errno) ? -errno : 0;
	return search->kind == &libraries ? suits_program(search) : S_ISREG(status.st_mode);
}

static int try_folder(struct search *search, const char *folder)
{
	static const char *const none[] = { "" };
	const char *const *subfolder = search->kind == &libraries ? cpu_subfolders() : none;
	char wanted[PATH_MAX];
	int found = 0;

	do {
		if (snprintf(wanted, PATH_MAX, "%s/%s%s", folder, *subfolder, search->name) <
		    PATH_MAX)
			found = try_path(search, wanted);
	} while (!found && **subfolder++);
	return found;
}

static int try_cached(const char *path, void *context)
{
	struct search *search = context;
	const char *subfolder = strstr(path, "glibc-hwcaps/");

	if (subfolder ? !*search->subfolder || !text_starts_with(subfolder, search->subfolder)
		      : *search->subfolder)
		return 0;
	return try_path(search, path);
}

static int try_cache(struct search *search)
{
	const char *const *subfolder = cpu_subfolders();
	auto_free void *cache = NULL;
	auto_close int fd = -ENOENT;
	struct stat status;
	size_t size = 0;
	DIAG(ignored);
	int result;

	if (search->kind == &libraries && place_under_root(search, LINKER_CACHE))
		fd = input_open(search->path, INPUT_FILE, &status, &ignored);
	result = fd < 0 ? fd : file_read_fd(fd, CACHE_LIMIT, &cache, &size);
	if (result)
		return is_shortage(result) ? result : 0;
	do {
		search->subfolder = *subfolder;
		result = linker_cache_for_each(cursor_over(cache, size, false), search->name,
					       try_cached, search);
	} while (!result && **subfolder++);
	return result;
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

	diag_fail(diag, -ENOENT, "cannot find the %s '%s': it is not in $%s%s or %s",
		  search->kind->noun, search->name, search->kind->variable,
		  search->kind == &libraries ? ", " LINKER_CACHE : "", search->kind->folders);
	if (search->kind == &programs && text_starts_with(search->name, "lib"))
		return diag_hint(diag, "a library needs its whole name, such as libc.so.6");
	if (!search->view && access(search->name, F_OK) == 0)
		return diag_hint(diag, "for the one in this folder write './%s'", search->name);
	search->nearest = &nearest;
	for_each_chosen_folder(search, consider_folder);
	for_each_in_list(search, search->kind->folders, consider_folder);
	search->nearest = NULL;
	return diag_suggest(diag, &nearest);
}

static bool is_library_name(const char *name)
{
	return !strchr(name, '/') && (text_ends_with(name, ".so") || strstr(name, ".so."));
}

static int search_folders(struct search *search, struct diag *diag)
{
	int found = 0;

	search->kind = is_library_name(search->name) ? &libraries : &programs;
	search->their_folders = "";
	if (search->view)
		found = process_view_variable(search->view, search->kind->variable,
					      &search->their_folders);
	found = found ?: for_each_chosen_folder(search, try_folder);
	found = found ?: try_cache(search);
	found = found ?: for_each_in_list(search, search->kind->folders, try_folder);
	if (found < 0)
		return diag_system(diag, found, "cannot search for '%s'", search->name);
	return found ? 0 : explain_not_found(search, diag);
}

/*
 * Opens the program, and cuts `origin` from the program's path down to its directory. The program
 * may be a script, so failing to parse it is not an error.
 */
static int open_program(struct search *search, const char *path, struct diag *diag)
{
	int err = elf_file_open(&search->program, path, diag);

	if (err)
		elf_file_close(&search->program);
	*(strrchr(search->origin, '/') ?: search->origin) = '\0';
	return is_shortage(err) ? err : 0;
}

int path_search(const char *name, char path[PATH_MAX], struct diag *diag)
{
	return path_search_for_program(name, NULL, path, diag);
}

int path_search_for_program(const char *name, const char *program, char path[PATH_MAX],
			    struct diag *diag)
{
	scoped(search_release) struct search search = { .name = name, .path = path };
	int err = 0;

	if (strlen(name) >= PATH_MAX)
		return too_long(diag, name);
	if (strchr(name, '/')) {
		text_copy(path, PATH_MAX, name);
		return 0;
	}
	if (program && is_library_name(name)) {
		err = path_search(program, path, diag);
		if (!err && realpath(path, search.origin))
			err = open_program(&search, path, diag);
	}
	return is_shortage(err) ? err : search_folders(&search, diag);
}

int path_search_in_view(const char *name, struct process_view *view, char path[PATH_MAX],
			struct diag *diag)
{
	scoped(search_release) struct search search = { .name = name, .view = view, .path = path };
	char link[PROC_PATH_SIZE];

	if (is_library_name(name) && process_view_program(view, link, search.origin) &&
	    open_program(&search, link, diag))
		return diag->code;
	if (!strchr(name, '/'))
		return search_folders(&search, diag);
	if (process_view_follow(view, name, path))
		return 0;
	return diag_fail(diag, -ELOOP, "cannot follow '%s': too long, or too many links", name);
}

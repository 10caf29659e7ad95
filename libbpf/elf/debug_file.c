/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Searches for separate debug files, dwz supplements and .dwo files, and checks that a candidate
 * comes from the right build. symbols/kernel_debug_file.c uses the same search with the kernel's
 * paths.
 */
#include "elf/debug_file.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/text.h"
#include "elf/debug_sections.h"
#include "elf/debuginfod.h"
#include "elf/process_view.h"

static void read_debug_link(struct debug_search *search, const struct elf_file *file)
{
	struct cursor cursor =
		elf_section_cursor(file, elf_section_named(file, ".gnu_debuglink"), 0);
	const char *name = cursor_string(&cursor);

	cursor_take(&cursor, -(strlen(name) + 1) % 4);
	search->link_checksum = cursor_u32(&cursor);
	if (!cursor.overrun && *name && !strchr(name, '/'))
		search->link_name = name;
}

static uint32_t checksum_of(const struct elf_file *file)
{
	uint8_t block[16 * 1024];
	uLong checksum = 0;

	if (!file->lazy)
		return crc32_z(0, file->memory, file->image_size);
	for (size_t at = 0, size; at < file->image_size; at += size) {
		size = MIN(sizeof(block), file->image_size - at);
		if (!lazy_file_read(file->lazy, at, block, size))
			break;
		checksum = crc32_z(checksum, block, size);
	}
	return checksum;
}

/* Computing the checksum reads the whole file, so it is used only if a build ID is missing. */
static bool is_same_build(const struct debug_search *search, const struct elf_file *candidate)
{
	struct build_id id = elf_build_id(candidate);

	if (id.size && search->build_id.size)
		return build_id_equal(&id, &search->build_id);
	return search->link_name && checksum_of(candidate) == search->link_checksum;
}

int debug_search_open(struct debug_search *search, struct diag *diag)
{
	const char *path = search->path + path_root_length(search->path);
	char own_text[BUILD_ID_TEXT_SIZE], wanted_text[BUILD_ID_TEXT_SIZE];
	struct build_id own;
	bool serves;

	if (elf_file_open(search->elf, search->path, diag))
		return diag_within(diag, "'%s'", path);
	if (search->needs_dwarf && !elf_has_dwarf(search->elf))
		return diag_fail(diag, -ENODATA, "cannot use %s: it has no DWARF", path);
	own = elf_build_id(search->elf);
	serves = search->takes_any_build || is_same_build(search, search->elf);
	if (elf_file_check(search->elf, diag))
		return diag_within(diag, "'%s'", path);
	search->elf->path = arena_strdup(&search->elf->arena, search->path);
	if (serves)
		return search->elf->path ? 0 : diag_no_memory(diag);
	diag_fail(diag, -ESTALE, "'%s' is from another build", path);
	if (!own.size && !search->build_id.size)
		return -ESTALE;
	return diag_because(diag, "its build ID is %s, and that of %s is %s",
			    own.size ? build_id_text(&own, own_text) : "missing", search->owner,
			    search->build_id.size ? build_id_text(&search->build_id, wanted_text)
						  : "unknown");
}

int debug_search_note_failure(struct debug_search *search, const struct diag *failure)
{
	if (is_shortage(failure->code) || failure->code == -ECANCELED) {
		*search->diag = *failure;
		return failure->code;
	}
	if (!search->refusal.code)
		search->refusal = *failure;
	return 0;
}

int debug_search_try(struct debug_search *search, const char *format, ...)
{
	struct stat status;
	va_list arguments;
	int length, err;
	DIAG(diag);

	va_start(arguments, format);
	length = vsnprintf(search->path, PATH_MAX, format, arguments);
	va_end(arguments);
	if (length >= PATH_MAX || (search->stripped && text_equal(search->path, search->stripped)))
		return 0;
	if (stat(search->path, &status))
		return errno == ENOMEM ? diag_no_memory(search->diag) : 0;
	err = debug_search_open(search, &diag);
	if (!err)
		return 1;
	elf_file_close(search->elf);
	return err == -ENODATA ? 0 : debug_search_note_failure(search, &diag);
}

int debug_search_try_build_id(struct debug_search *search, const char *root, int root_length)
{
	char id[BUILD_ID_TEXT_SIZE];

	if (!search->build_id.size)
		return 0;
	build_id_text(&search->build_id, id);
	return debug_search_try(search, "%.*s" DEBUG_FOLDER "/.build-id/%.2s/%s.debug", root_length,
				root, id, id + 2);
}

/*
 * The real path of a file, or its former path if it was deleted. For a file of another process, the
 * first `root_length` bytes are /proc/PID/root.
 */
struct home {
	char path[PATH_MAX];
	int root_length, folder_length;
};

static void find_home(const char *path, struct home *home)
{
	char former[PATH_MAX];

	path = path_former(path ?: "", former);
	home->root_length = (int)path_root_length(path);
	/* /proc/PID/root is itself a symbolic link, which realpath() must not resolve. */
	if (home->root_length || !realpath(path, home->path))
		text_copy(home->path, PATH_MAX, path);
	home->folder_length = (int)(basename(home->path) - home->path);
}

static int try_debug_link(struct debug_search *search, const char *file, int root_length)
{
	int folder_length = (int)(basename(file) - file);
	const char *name = search->link_name;

	if (!name)
		return 0;
	return debug_search_try(search, "%.*s%s", folder_length, file, name) ?:
	       debug_search_try(search, "%.*s.debug/%s", folder_length, file, name) ?:
	       debug_search_try(search, "%.*s" DEBUG_FOLDER "%.*s%s", root_length, file,
			folder_length - root_length, file + root_length, name);
}

static int try_root(struct debug_search *search, const char *file, int root_length)
{
	return debug_search_try_build_id(search, file, root_length)
		       ?: try_debug_link(search, file, root_length);
}

static int search_for(struct debug_file *debug, const struct elf_file *file, struct diag *diag)
{
	struct home home;
	struct debug_search search = { &debug->elf,	   debug->path,	 "the program",
				       elf_build_id(file), .diag = diag, .stripped = home.path };
	int found;

	read_debug_link(&search, file);
	if (elf_file_check(file, diag))
		return diag->code;
	find_home(file->path, &home);
	found = try_root(&search, home.path, home.root_length);
	if (!found && home.root_length)
		found = try_root(&search, home.path + home.root_length, 0);
	if (!found && !elf_has_dwarf(file))
		found = debug_search_try_servers(&search, &debug->progress);
	if (found)
		return MIN(found, 0);
	debug->is_refused = search.refusal.code;
	text_copy(debug->absence, sizeof(debug->absence),
		  debug->is_refused ? diag_reason(&search.refusal).text : "none is installed");
	return 0;
}

int debug_file_open(struct debug_file *debug, const struct elf_file *file, struct diag *diag)
{
	if (!debug->elf.image_size && !*debug->absence && search_for(debug, file, diag))
		return diag->code;
	return *debug->absence ? diag_fail(diag, -ENOENT, "no debug file: %s", debug->absence) : 0;
}

void debug_file_close(struct debug_file *debug)
{
	elf_file_close(&debug->elf);
}

/*
 * Tries a path that is stored in a file. A relative one starts from that file's directory. An
 * absolute one is tried under that file's root directory, and then under ours.
 */
static int try_named(struct debug_search *search, const struct home *home, const char *name)
{
	if (*name != '/')
		return debug_search_try(search, "%.*s%s", home->folder_length, home->path, name);
	return debug_search_try(search, "%.*s%s", home->root_length, home->path, name)
		       ?: (home->root_length ? debug_search_try(search, "%s", name) : 0);
}

int elf_open_supplement(struct elf_file *file, const struct progress *progress, struct diag *diag)
{
	struct cursor link =
		elf_section_cursor(file, elf_section_named(file, ".gnu_debugaltlink"), 0);
	const char *named = cursor_string(&link);
	char path[PATH_MAX];
	struct debug_search search = { .path = path,
				       .owner = "the supplement that the DWARF names",
				       .build_id.size = MIN(link.left, BUILD_ID_MAX),
				       .diag = diag };
	struct home home;
	int found;

	if (!search.build_id.size)
		return 0;
	cursor_read(&link, search.build_id.bytes, search.build_id.size);
	search.elf = arena_new(&file->arena, struct elf_file, 1);
	if (!search.elf)
		return diag_no_memory(diag);
	find_home(file->path, &home);
	found = debug_search_try_build_id(&search, "", 0) ?: try_named(&search, &home, named);
	found = found ?: debug_search_try_servers(&search, progress);
	if (found > 0)
		file->supplement = search.elf;
	if (found)
		return MIN(found, 0);
	if (!search.refusal.code)
		diag_fail(&search.refusal, -ENOENT, "the file is missing");
	*diag = search.refusal;
	return diag_within(diag, "a part of its DWARF is in '%s'", named);
}

int elf_open_split_file(struct elf_file *split, const struct elf_file *program, const char *folder,
			const char *name, struct diag *diag)
{
	char path[PATH_MAX], built[PATH_MAX];
	struct debug_search search = { split, path, .takes_any_build = true, .diag = diag };
	struct home home;
	int found;

	snprintf(built, sizeof(built), "%s%s%s", *name == '/' ? "" : folder,
		 *name == '/' || !*folder ? "" : "/", name);
	find_home(program->path, &home);
	found = try_named(&search, &home, built) ?: try_named(&search, &home, name) ?:
		try_named(&search, &home, basename(name));
	if (found)
		return MIN(found, 0);
	if (!search.refusal.code)
		return diag_fail(diag, -ENOENT, "'%s' is missing", built);
	*diag = search.refusal;
	return diag->code;
}

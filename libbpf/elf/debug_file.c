/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the separate file that holds a stripped program's symbols and DWARF. */
#include "elf/debug_file.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/text.h"
#include "elf/process_view.h"

#define DEBUG_FOLDER "/usr/lib/debug"

struct debug_search {
	struct debug_file *debug;
	struct build_id build_id;
	const char *link_name; /* from .gnu_debuglink, or NULL */
	uint32_t link_checksum;
	char file[PATH_MAX];
	struct diag *diag;
};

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

/* The checksum takes reading the whole file, so it only decides where build IDs cannot. */
static bool is_same_build(const struct debug_search *search, const struct elf_file *candidate)
{
	struct build_id id = elf_build_id(candidate);

	if (id.size && search->build_id.size)
		return build_id_equal(&id, &search->build_id);
	return search->link_name && checksum_of(candidate) == search->link_checksum;
}

/* Returns 1 if the file at this path is the one, 0 if not, or an error. */
static printf_like(2, 3) int try_path(struct debug_search *search, const char *format, ...)
{
	struct debug_file *debug = search->debug;
	struct stat status;
	va_list arguments;
	int length, err;

	va_start(arguments, format);
	length = vsnprintf(debug->path, sizeof(debug->path), format, arguments);
	va_end(arguments);
	if (length >= PATH_MAX || text_equal(debug->path, search->file))
		return 0;
	if (stat(debug->path, &status))
		return errno == ENOMEM ? diag_no_memory(search->diag) : 0;
	if (!S_ISREG(status.st_mode))
		return 0;
	err = elf_file_open(&debug->elf, debug->path, search->diag);
	if (!err && is_same_build(search, &debug->elf))
		return 1;
	err = err ?: elf_file_check(&debug->elf, search->diag);
	snprintf(debug->absence, sizeof(debug->absence), "'%.200s' %s",
		 debug->path + path_root_length(debug->path),
		 err ? "cannot be read" : "is from another build");
	debug->is_refused = true;
	debug_file_close(debug);
	return is_shortage(err) ? err : 0;
}

static int try_build_id(struct debug_search *search, const char *file, int root_length)
{
	char id[BUILD_ID_TEXT_SIZE];

	if (!search->build_id.size)
		return 0;
	build_id_text(&search->build_id, id);
	return try_path(search, "%.*s" DEBUG_FOLDER "/.build-id/%.2s/%s.debug", root_length, file,
			id, id + 2);
}

static int try_debug_link(struct debug_search *search, const char *file, int root_length)
{
	int folder_length = (int)(basename(file) - file);
	const char *name = search->link_name;

	if (!name)
		return 0;
	return try_path(search, "%.*s%s", folder_length, file, name) ?:
	       try_path(search, "%.*s.debug/%s", folder_length, file, name) ?:
	       try_path(search, "%.*s" DEBUG_FOLDER "%.*s%s", root_length, file,
			folder_length - root_length, file + root_length, name);
}

static int try_root(struct debug_search *search, const char *file, int root_length)
{
	return try_build_id(search, file, root_length) ?: try_debug_link(search, file, root_length);
}

int debug_file_open(struct debug_file *debug, const struct elf_file *file, const char *path,
		    struct diag *diag)
{
	struct debug_search search = { .debug = debug,
				       .build_id = elf_build_id(file),
				       .diag = diag };
	char former[PATH_MAX];
	int root_length, found;

	path = path_former(path, former);
	root_length = (int)path_root_length(path);
	text_copy(debug->absence, sizeof(debug->absence), "none is installed");
	read_debug_link(&search, file);
	if (elf_file_check(file, diag))
		return diag->code;
	/* The link is relative to where the file really is. A process's root is itself a link. */
	if (root_length || !realpath(path, search.file))
		text_copy(search.file, sizeof(search.file), path);
	found = try_root(&search, search.file, root_length);
	if (!found && root_length)
		found = try_root(&search, search.file + root_length, 0);
	if (found)
		return MIN(found, 0);
	return diag_fail(diag, -ENOENT, "'%s' has no debug file: %s", path + root_length,
			 debug->absence);
}

void debug_file_close(struct debug_file *debug)
{
	elf_file_close(&debug->elf);
}

int elf_open_supplement(struct elf_file *file, struct diag *diag)
{
	struct cursor link =
		elf_section_cursor(file, elf_section_named(file, ".gnu_debugaltlink"), 0);
	const char *path = cursor_string(&link);
	char id[BUILD_ID_TEXT_SIZE], by_id[PATH_MAX];
	struct build_id wanted = { .size = MIN(link.left, BUILD_ID_MAX) };

	if (!wanted.size)
		return 0;
	cursor_read(&link, wanted.bytes, wanted.size);
	build_id_text(&wanted, id);
	snprintf(by_id, sizeof(by_id), DEBUG_FOLDER "/.build-id/%.2s/%s.debug", id, id + 2);
	if (access(by_id, F_OK) == 0)
		path = by_id;
	else if (*path != '/' || access(path, F_OK))
		return 0;
	file->supplement = arena_new(&file->arena, struct elf_file, 1);
	if (!file->supplement)
		return diag_no_memory(diag);
	return elf_file_open(file->supplement, path, diag) ? diag_within(diag, "'%s'", path) : 0;
}

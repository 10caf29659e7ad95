/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads glibc's cache of libraries: a header, entries, and the strings that they point to. */
#include "elf/linker_cache.h"

#include <limits.h>

#include "base/compiler.h"

#define MAGIC "glibc-ld.so.cache1.1"
#define OLD_MAGIC "ld.so-1.7.0"

enum { HEADER_SIZE = 48, ENTRY_SIZE = 24, OLD_ENTRY_SIZE = 12, OLD_HEADER_SIZE = 16 };

/* A real cache never has this many entries with one name. */
enum { NAMESAKE_LIMIT = 64 };

/*
 * Marks an entry in a glibc-hwcaps directory. Entries with only other capability bits belong to the
 * older scheme, which glibc 2.37 dropped, and are skipped.
 */
#define IN_HWCAPS_FOLDER (UINT64_C(1) << 62)

static bool take_magic(struct cursor *cursor, const char *magic, size_t size)
{
	const void *bytes = cursor_take(cursor, size);

	return bytes && memcmp(bytes, magic, size) == 0;
}

/* Before glibc 2.32, a table in an older format came first. */
static struct cursor skip_old_table(struct cursor cache)
{
	struct cursor old = cache;

	if (take_magic(&old, OLD_MAGIC, sizeof(OLD_MAGIC)))
		cursor_take(&cache,
			    round_up(OLD_HEADER_SIZE + (uint64_t)cursor_u32(&old) * OLD_ENTRY_SIZE,
				     _Alignof(uint64_t)));
	return cache;
}

static const char *string_at(struct cursor cache, uint32_t offset, size_t size_limit)
{
	cursor_take(&cache, offset);
	cache.left = MIN(cache.left, size_limit);
	return cursor_string(&cache);
}

int linker_cache_for_each(struct cursor cache, const char *name, cached_library_visitor visit,
			  void *context)
{
	struct cursor entries = cache = skip_old_table(cache);
	struct cursor header = cursor_split(&entries, HEADER_SIZE);
	uint32_t count = take_magic(&header, MAGIC, strlen(MAGIC)) ? cursor_u32(&header) : 0;
	size_t name_size = strlen(name) + 1, namesakes = 0;
	int result = 0;

	while (!result && count-- && entries.left >= ENTRY_SIZE && namesakes < NAMESAKE_LIMIT) {
		const char *key, *path;
		uint64_t capabilities;
		uint32_t path_offset;

		/* Skip the architecture, which search.c reads from the file itself. */
		cursor_u32(&entries);
		key = string_at(cache, cursor_u32(&entries), name_size);
		path_offset = cursor_u32(&entries);
		cursor_u32(&entries); /* unused */
		capabilities = cursor_u64(&entries);
		if (strcmp(key, name) != 0 || (capabilities && !(capabilities & IN_HWCAPS_FOLDER)))
			continue;
		namesakes++;
		path = string_at(cache, path_offset, PATH_MAX);
		result = *path == '/' ? visit(path, context) : 0;
	}
	return result;
}

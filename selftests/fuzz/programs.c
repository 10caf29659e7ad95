/* SPDX-License-Identifier: BSD-2-Clause */
/* Targets for the files of other users: programs with all that is read of them, and ld.so.cache. */
#include <stdio.h>
#include <sys/mman.h>

#include <bpf/graft.h>

#include "attach/usdt_globals.h"
#include "attach/usdt_semaphores.h"
#include "base/file.h"
#include "elf/functions.h"
#include "elf/go_types.h"
#include "elf/linker_cache.h"
#include "elf/search.h"
#include "elf/unwind_entries.h"
#include "fuzz/fuzz.h"

/* The path of a file in memory, which has the input until the next call. */
static const char *file_of(const uint8_t *data, size_t size)
{
	static char path[32];
	static int fd = -1;

	if (fd < 0)
		fd = memfd_create("input", MFD_CLOEXEC);
	require(!ftruncate(fd, 0) && !lseek(fd, 0, SEEK_SET) && !file_write_all(fd, data, size));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return path;
}

static int look_at_code(const struct binary_function *function, void *binary)
{
	struct code_range range;

	require(function->name_length <= strlen(function->name));
	binary_unwind_range(binary, function->address, &range);
	binary_bytes_at(binary, function->address, function->size);
	return 0;
}

static int read_usdt(const char *provider, const char *name, const char *text maybe_unused,
		     void *binary)
{
	scoped(usdt_globals_release) struct usdt_globals globals = { .binary = binary };
	auto_vector usdt_site_list sites = {};
	struct usdt_arguments arguments;
	DIAG(diag);

	if (usdt_find_sites(binary, provider, name, &sites, &diag))
		return 0;
	usdt_site_has_long_nop(binary, sites.items);
	usdt_site_arguments(&globals, sites.items, &arguments, &diag);
	/* Without capabilities, this gets no further than trying to load its program. */
	usdt_secure_semaphores(NULL, (struct perf_attachment){ .pid = -1 }, -1, binary, &sites,
			       &diag);
	return 0;
}

/* Symbols of every kind, notes and the dynamic section: what a uprobe or a USDT reads. */
void fuzz_symbols(const uint8_t *data, size_t size)
{
	scoped(binary_close) struct binary binary = {};
	const char *path = file_of(data, size), *name = "inner";
	auto_vector offset_list offsets = {};
	char library[PATH_MAX];
	uint64_t offset;
	DIAG(diag);

	if (binary_open(&binary, path, &diag))
		return;
	binary_index_unwind_entries(&binary, &diag);
	for (enum symbol_source source = 0; source < SYMBOL_SOURCE_COUNT; source++)
		binary_for_each_function(&binary, source, look_at_code, &binary, &diag);
	binary_find_functions(&binary, &name, 1, -1, &offset, &diag);
	binary_match_functions(&binary, "*e*", &offsets, &diag);
	go_goroutine_id_offset(&binary);
	usdt_for_each_probe(&binary, read_usdt, &binary, &diag);
	path_search_for_program("libc.so.6", path, library, &diag);
}

static void resolve_in(const char *setting, const char *path, const char *point)
{
	static const struct graft_probe_opts offline = { sizeof(offline), .offline = true };
	char text[128];
	const char *spec = text;
	struct bpf_object *object;

	snprintf(text, sizeof(text), "%s=%s;%s", setting, path, point);
	object = graft_object__open_specs(&spec, 1, strcmp(setting, "exec") ? &offline : NULL);
	require(object);
	graft_object__resolve(object);
	bpf_object__close(object);
}

/* DWARF entries, types, locations and lines, through libdw: what specifications read. */
void fuzz_program(const uint8_t *data, size_t size)
{
	static const char *const points[] = {
		"* $params",	      "*%return $retval",
		"inner pair->second", "pairs.c:9 *pair",
		"shop:books $params", "inspect *item one",
		"stepwise:4 doubled", "shop::*::add%return $params items",
	};
	const char *path = file_of(data, size);

	for (size_t i = 0; i < ARRAY_SIZE(points); i++)
		resolve_in("exec", path, points[i]);
	resolve_in("vmlinux", path, "*");
}

static int check_path(const char *path, void *context maybe_unused)
{
	require(*path == '/' && strlen(path) < PATH_MAX);
	return 0;
}

void fuzz_linker_cache(const uint8_t *data, size_t size)
{
	linker_cache_for_each(cursor_over(data, size, false), "libc.so.6", check_path, NULL);
}

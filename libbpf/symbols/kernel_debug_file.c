/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the file with the DWARF of the running kernel or of one of its modules. */
#include <stdarg.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/text.h"
#include "elf/debug_sections.h"
#include "symbols/image.h"

#define DEBUG_ROOT "/usr/lib/debug"

enum { FOUND = 1, NOTES_LIMIT = 1 << 16 };

struct search {
	struct image *image;
	struct diag *diag;
	struct utsname system;
	struct build_id running;
	char *path;
	struct diag refusal; /* of the first file that exists and does not serve */
};

static int read_running_id(struct search *search)
{
	char path[PATH_MAX] = "/sys/kernel/notes";
	auto_free void *notes = NULL;
	size_t size;
	int err;

	if (search->image->kind == IMAGE_MODULE)
		snprintf(path, sizeof(path), "/sys/module/%s/notes/.note.gnu.build-id",
			 search->image->name);
	err = file_read(path, NOTES_LIMIT, &notes, &size);
	if (!err)
		search->running = build_id_in_notes(elf_notes_over(notes, size));
	return is_shortage(err) ? diag_system(search->diag, err, "cannot read %s", path) : 0;
}

static int check_file(struct search *search, bool any_build, struct diag *diag)
{
	char own_text[BUILD_ID_TEXT_SIZE], running_text[BUILD_ID_TEXT_SIZE];
	struct elf_file *file = &search->image->file;
	struct build_id own;

	if (elf_file_open(file, search->path, diag))
		return diag_within(diag, "%s", search->path);
	if (!elf_has_dwarf(file))
		return diag_fail(diag, -ENODATA, "cannot use %s: it has no DWARF", search->path);
	own = elf_build_id(file);
	if (elf_file_check(file, diag))
		return diag_within(diag, "%s", search->path);
	if (any_build || (own.size && build_id_equal(&own, &search->running)))
		return 0;
	return diag_fail(diag, -ESTALE,
			 "cannot use %s: it is from another build: its build ID is %s, and that of "
			 "the running %s is %s",
			 search->path, own.size ? build_id_text(&own, own_text) : "missing",
			 search->image->kind == IMAGE_MODULE ? "module" : "kernel",
			 search->running.size ? build_id_text(&search->running, running_text)
					      : "unknown");
}

/* Returns FOUND, 0 to go on, or a shortage. */
static int printf_like(2, 3) try_path(struct search *search, const char *format, ...)
{
	va_list arguments;
	DIAG(diag);
	int err;

	va_start(arguments, format);
	vsnprintf(search->path, PATH_MAX, format, arguments);
	va_end(arguments);
	err = check_file(search, false, &diag);
	if (!err)
		return FOUND;
	elf_file_close(&search->image->file);
	if (is_shortage(err))
		*search->diag = diag;
	else if (err != -ENOENT && err != -ENODATA && !search->refusal.code)
		search->refusal = diag;
	return is_shortage(err) ? err : 0;
}

static int try_build_id(struct search *search)
{
	char id[BUILD_ID_TEXT_SIZE];

	if (!search->running.size)
		return 0;
	build_id_text(&search->running, id);
	return try_path(search, DEBUG_ROOT "/.build-id/%.2s/%s.debug", id, id + 2);
}

static int try_kernel_paths(struct search *search)
{
	/* The release goes between the two. */
	static const char *const places[][2] = {
		{ DEBUG_ROOT "/boot/vmlinux-", "" },
		{ DEBUG_ROOT "/boot/vmlinux-", ".debug" },
		{ DEBUG_ROOT "/lib/modules/", "/vmlinux" },
		{ DEBUG_ROOT "/usr/lib/modules/", "/vmlinux.debug" },
		{ "/boot/vmlinux-", "" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/lib/modules/", "/vmlinux" },
	};
	int result = 0;

	for (size_t i = 0; !result && i < ARRAY_SIZE(places); i++)
		result = try_path(search, "%s%s%s", places[i][0], search->system.release,
				  places[i][1]);
	return result;
}

/* Beside vmlinux=, a module lies in the same unpacked debug package or in the same build tree. */
static int try_beside_vmlinux(struct search *search, const char *relative)
{
	const char *vmlinux = search->image->vmlinux, *slash = strrchr(vmlinux, '/');
	int folder = slash ? (int)(slash - vmlinux) + 1 : 0;

	return try_path(search, "%.*s../lib/modules/%s/%s", folder, vmlinux, search->system.release,
			relative)
		       ?: try_path(search, "%.*s%s", folder, vmlinux, relative)
				  ?: try_path(search, "%.*s%s", folder, vmlinux,
					      text_after(relative, "kernel/") ?: relative);
}

/* A file's name may have '-' where its module's has '_'. */
static bool names_module(const char *file, const char *module)
{
	for (; *module; file++, module++)
		if (*file != *module && (*file != '-' || *module != '_'))
			return false;
	return text_equal(file, ".ko");
}

/* A line of modules.dep: "kernel/drivers/net/dummy.ko.xz: DEPENDENCIES" */
static int try_module_line(char *line, size_t length maybe_unused, void *context)
{
	struct search *search = context;
	const char *release = search->system.release;
	char *extension = strstr(line, ".ko");

	if (!extension)
		return 0;
	extension[strlen(".ko")] = '\0';
	if (!names_module(basename(line), search->image->name))
		return 0;
	return (search->image->vmlinux ? try_beside_vmlinux(search, line) : 0)
		       ?: try_path(search, DEBUG_ROOT "/lib/modules/%s/%s", release, line)
				  ?: try_path(search, DEBUG_ROOT "/lib/modules/%s/%s.debug", release,
					      line)
					     ?: try_path(search, "/lib/modules/%s/%s", release, line);
}

static int try_module_paths(struct search *search)
{
	char list[PATH_MAX];
	int result = search->image->vmlinux ? try_path(search, "%s", search->image->vmlinux) : 0;

	if (result)
		return result;
	diag_clear(&search->refusal); /* that was most likely vmlinux itself */
	snprintf(list, sizeof(list), "/lib/modules/%s/modules.dep", search->system.release);
	result = file_for_each_line(list, try_module_line, search);
	if (is_shortage(result))
		return diag_system(search->diag, result, "cannot look for the module's debug file");
	return MAX(result, 0);
}

static const char *describe_absence(const struct search *search, struct arena *arena)
{
	const char *release = search->system.release, *version = search->system.version;
	const char *prefix = "the debug package of ", *suffix = "";

	if (strstr(version, "Debian") || strstr(version, "Ubuntu")) {
		prefix = "linux-image-";
		suffix = strstr(version, "Debian") ? "-dbg" : "-dbgsym";
	} else if (strstr(release, ".el") || strstr(release, ".fc")) {
		prefix = "kernel-debuginfo-";
	}
	return arena_printf(arena, "%s; install %s%s%s, or name the file with vmlinux=PATH",
			    search->refusal.code ? diag_reason(&search->refusal).text
						 : "the kernel's DWARF is not installed",
			    prefix, release, suffix);
}

int kernel_debug_file_open(struct catalog *catalog, struct image *image, char path[PATH_MAX])
{
	struct search search = { .image = image, .diag = catalog->diag, .path = path };
	int result;

	if (catalog->offline && !image->vmlinux)
		return diag_fail(catalog->diag, -EINVAL,
				 "no kernel to look at offline: name its file with vmlinux=PATH");
	uname(&search.system);
	if (read_running_id(&search))
		return catalog->diag->code;
	if (image->vmlinux && (image->kind == IMAGE_KERNEL || catalog->offline)) {
		text_copy(path, PATH_MAX, image->vmlinux);
		return check_file(&search, catalog->offline, catalog->diag);
	}
	result = try_build_id(&search)
			 ?: (image->kind == IMAGE_KERNEL ? try_kernel_paths(&search)
							 : try_module_paths(&search));
	if (result)
		return MIN(result, 0);
	image->debug_absence = describe_absence(&search, &catalog->arena);
	return image->debug_absence ? 0 : diag_no_memory(catalog->diag);
}

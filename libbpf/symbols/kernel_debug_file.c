/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Searches the places where distributions put the DWARF of the running kernel and its modules. If
 * there is none, it says which package to install.
 */
#include <stdio.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/text.h"
#include "elf/debuginfod.h"
#include "kernel/module_files.h"
#include "symbols/image.h"

enum { NOTES_LIMIT = 1 << 16 };

struct search {
	struct debug_search files;
	const struct image *image;
	struct utsname system;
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
		search->files.build_id = build_id_in_notes(elf_notes_over(notes, size));
	return is_shortage(err) ? diag_system(search->files.diag, err, "cannot read %s", path) : 0;
}

static int try_kernel_paths(struct search *search)
{
	/* Each path is the first string, the kernel release and the second string. */
	static const char *const places[][2] = {
		{ DEBUG_FOLDER "/boot/vmlinux-", "" },
		{ DEBUG_FOLDER "/boot/vmlinux-", ".debug" },
		{ DEBUG_FOLDER "/lib/modules/", "/vmlinux" },
		{ DEBUG_FOLDER "/usr/lib/modules/", "/vmlinux.debug" },
		{ "/boot/vmlinux-", "" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/lib/modules/", "/vmlinux" },
	};
	int result = 0;

	for (size_t i = 0; !result && i < ARRAY_SIZE(places); i++)
		result = debug_search_try(&search->files, "%s%s%s", places[i][0],
					  search->system.release, places[i][1]);
	return result;
}

/*
 * Looks for a module near the file that vmlinux= names, which may be in an unpacked debug package
 * or in a build tree.
 */
static int try_beside_vmlinux(struct search *search, const char *relative)
{
	const char *vmlinux = search->image->vmlinux, *slash = strrchr(vmlinux, '/');
	int folder = slash ? (int)(slash - vmlinux) + 1 : 0;

	return debug_search_try(&search->files, "%.*s../lib/modules/%s/%s", folder, vmlinux, search->system.release,
			relative)
		       ?: debug_search_try(&search->files, "%.*s%s", folder, vmlinux, relative)
				  ?: debug_search_try(&search->files, "%.*s%s", folder, vmlinux,
					      text_after(relative, "kernel/") ?: relative);
}

/* `file` is as in modules.dep, but without the suffix of a compressed file. */
static int try_module_file(struct search *search, const char *file)
{
	static const char *const places[][2] = {
		{ DEBUG_FOLDER "/lib/modules/", "" },
		{ DEBUG_FOLDER "/lib/modules/", ".debug" },
		{ "/lib/modules/", "" },
	};
	int result = search->image->vmlinux ? try_beside_vmlinux(search, file) : 0;

	for (size_t i = 0; !result && i < ARRAY_SIZE(places); i++)
		result = debug_search_try(&search->files, "%s%s/%s%s", places[i][0],
					  search->system.release, file, places[i][1]);
	return result;
}

static int try_module_paths(struct search *search)
{
	char file[PATH_MAX], *extension;
	int result = search->image->vmlinux
			     ? debug_search_try(&search->files, "%s", search->image->vmlinux)
			     : 0;

	if (result)
		return result;
	diag_clear(&search->files.refusal); /* the refused file was most likely vmlinux itself */
	result = module_find_file(search->image->name, file);
	if (result < 0)
		return diag_system(search->files.diag, result,
				   "cannot look for the module's debug file");
	extension = result ? strstr(file, ".ko") : NULL;
	if (!extension)
		return 0;
	extension[strlen(".ko")] = '\0';
	return try_module_file(search, file);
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
			    search->files.refusal.code ? diag_reason(&search->files.refusal).text
						       : "the kernel's DWARF is not installed",
			    prefix, release, suffix);
}

int kernel_debug_file_open(struct catalog *catalog, struct image *image, char path[PATH_MAX])
{
	struct search search = {
		{ &image->file, path,
		  image->kind == IMAGE_MODULE ? "the running module" : "the running kernel",
		  .needs_dwarf = true, .takes_any_build = catalog->offline, .diag = catalog->diag },
		.image = image
	};
	int result;

	if (catalog->offline && !image->vmlinux)
		return diag_fail(catalog->diag, -EINVAL,
				 "no kernel to look at offline: name its file with vmlinux=PATH");
	uname(&search.system);
	if (read_running_id(&search))
		return catalog->diag->code;
	if (image->vmlinux && (image->kind == IMAGE_KERNEL || catalog->offline)) {
		text_copy(path, PATH_MAX, image->vmlinux);
		return debug_search_open(&search.files, catalog->diag);
	}
	result = debug_search_try_build_id(&search.files, "", 0)
			 ?: (image->kind == IMAGE_KERNEL ? try_kernel_paths(&search)
							 : try_module_paths(&search));
	if (!result)
		result = debug_search_try_servers(&search.files, &catalog->progress);
	if (result)
		return MIN(result, 0);
	image->debug_absence = describe_absence(&search, &catalog->arena);
	return image->debug_absence ? 0 : diag_no_memory(catalog->diag);
}

/* A string that is no longer than an offset may lie in its DWARF entry instead. */
static bool strings_may_hold(const struct elf_file *file, const char *word)
{
	const struct elf_section *section = elf_section_named(file, ".debug_str");
	struct cursor strings;

	if (!section || section->flags & SHF_COMPRESSED || strlen(word) < sizeof(uint32_t))
		return true;
	strings = elf_section_cursor(file, section, 0);
	return !strings.left || memmem(strings.at, strings.left, word, strlen(word));
}

int module_mentions(struct catalog *catalog, struct image module, const char *word)
{
	bool cannot_wait = catalog->progress.cannot_wait;
	char path[PATH_MAX];
	int result;

	catalog->progress.cannot_wait = true;
	result = kernel_debug_file_open(catalog, &module, path);
	catalog->progress.cannot_wait = cannot_wait;
	if (!result && module.debug_absence)
		result = MENTION_UNKNOWN;
	else if (!result)
		result = strings_may_hold(&module.file, word) ? MENTION_POSSIBLE : MENTION_NONE;
	elf_file_close(&module.file);
	return result;
}

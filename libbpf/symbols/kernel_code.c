/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the machine code of the kernel or a module. Some distributions leave it out of the debug
 * file, and then it comes from the file that was booted or loaded.
 */
#include <stdio.h>
#include <sys/utsname.h>

#include "base/text.h"
#include "elf/module_code.h"
#include "kernel/module_files.h"
#include "symbols/image.h"

/* Returns 1 if the file is of the debug file's build, 0 if it is of no use, or an error. */
static int try_installed(struct image *image, struct diag *diag)
{
	struct build_id wanted = elf_build_id(&image->file), own;
	struct binary *binary = &image->binary;
	DIAG(cause);

	if (!debug_unpack_file(&binary->elf, binary->location.path, &cause) &&
	    !elf_segments(&binary->elf, &binary->segments, &binary->segment_count, &cause)) {
		own = elf_build_id(&binary->elf);
		if (own.size && build_id_equal(&own, &wanted))
			return 1;
	}
	elf_file_close(&binary->elf);
	binary->segment_count = 0;
	if (!is_shortage(cause.code))
		return 0;
	*diag = cause;
	return cause.code;
}

static int open_installed_kernel(struct image *image, struct diag *diag)
{
	/* Each path is the first string, the kernel release and the second string. */
	static const char *const places[][2] = {
		{ "/boot/vmlinuz-", "" },
		{ "/lib/modules/", "/vmlinuz" },
		{ "/lib/modules/", "/vmlinux.xz" },
		{ "/boot/vmlinux-", ".gz" },
	};
	struct utsname system = {};
	int result = 0;

	uname(&system);
	for (size_t i = 0; !result && i < ARRAY_SIZE(places); i++) {
		snprintf(image->binary.location.path, PATH_MAX, "%s%s%s", places[i][0],
			 system.release, places[i][1]);
		result = try_installed(image, diag);
	}
	return result;
}

static int open_installed_module(struct image *image, struct diag *diag)
{
	char file[PATH_MAX];
	int found = module_find_file(image->name, file);

	if (found <= 0)
		return found ? diag_system(diag, found, "cannot look for the module's file") : 0;
	module_folder_path(image->binary.location.path, file);
	return try_installed(image, diag);
}

static int open_file(struct image *image, struct diag *diag)
{
	const struct elf_section *text = elf_section_named(&image->file, ".text");
	struct binary_location *location = &image->binary.location;

	if (!text || text->type != SHT_PROGBITS)
		return image->kind == IMAGE_KERNEL ? open_installed_kernel(image, diag)
						   : open_installed_module(image, diag);
	text_copy(location->path, PATH_MAX, image->file.path);
	text_copy(location->name, PATH_MAX, image->file.path);
	return binary_open_located(&image->binary, diag);
}

/* The debug file's sections have been given the addresses at which a module lies. */
static int open_code(struct image *image, struct diag *diag)
{
	if (open_file(image, diag) < 0)
		return diag->code;
	return image->binary.elf.header.e_type == ET_REL
		       ? module_place(&image->binary, &image->file, diag)
		       : 0;
}

int kernel_code_open(struct catalog *catalog, struct image *image, uint64_t address)
{
	if (!image->code_was_sought && open_code(image, catalog->diag)) {
		binary_close(&image->binary);
		return catalog->diag->code;
	}
	image->code_was_sought = true;
	return binary_bytes_at(&image->binary, address, 1).left;
}

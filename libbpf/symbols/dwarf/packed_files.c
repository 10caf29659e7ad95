/* SPDX-License-Identifier: BSD-2-Clause */
/* Has libdw unpack a compressed ELF file, or the one inside a kernel's boot image. */
#ifndef GRAFT_NO_DWARF
#include <elfutils/libdwelf.h>

#include "base/input.h"
#include "base/optional_library.h"
#include "symbols/dwarf/debug_info.h"

DEFINE_SCOPED(end_elf, Elf, elf_end)

static struct {
	__typeof__(dwelf_elf_begin) *begin;
} dwelf;

int debug_unpack_file(struct elf_file *file, const char *path, struct diag *diag)
{
	static struct optional_library libdwelf = { "libdw.so.1", "unpack the kernel's files",
						    "libdw (libdw1 or elfutils-libs)",
						    "dwelf_elf_begin\0", .table = &dwelf };
	struct stat status;
	auto_close int fd = input_open(path, INPUT_FILE, &status, diag);
	scoped(end_elf) Elf *unpacked = NULL;
	const char *bytes;
	size_t size;

	if (fd < 0 || optional_library_open(&libdwelf, diag))
		return diag->code;
	errno = 0;
	unpacked = dwelf.begin(fd);
	bytes = elf_rawfile(unpacked, &size);
	if (!bytes)
		return errno == ENOMEM ? diag_no_memory(diag)
				       : diag_fail(diag, -EINVAL, "cannot unpack '%s'", path);
	file->copy = malloc(size);
	if (!file->copy)
		return diag_no_memory(diag);
	return elf_file_open_memory(file, memcpy(file->copy, bytes, size), size, diag);
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Left to itself, libdw would open these files even if they are FIFOs, and map them, so that
 * truncating one raises SIGBUS. It can be handed a supplement. A .dwo file it must open itself, so
 * that is looked at before, and its mapping is replaced by a copy straight after.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/other_files.h"

#include <stdio.h>
#include <sys/mman.h>

#include "base/file.h"
#include "elf/debug_file.h"
#include "elf/debug_sections.h"

int debug_open_supplement(struct debug_info *info, struct diag *diag)
{
	struct elf_file *file;

	if (elf_open_supplement(info->file, diag))
		return diag->code;
	file = info->file->supplement;
	if (!file)
		return 0;
	if (elf_prepare_for_libdw(file, diag))
		return diag->code;
	errno = 0;
	info->supplement = dw.begin_elf(file->handle, DWARF_C_READ, NULL);
	/* One that holds only strings is too little for an older libdw, here and on its own. */
	if (!info->supplement)
		return errno == ENOMEM ? diag_no_memory(diag) : 0;
	libdw_catch_shortage(info->supplement);
	dw.setalt(info->dwarf, info->supplement);
	return 0;
}

static const char *text_of(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute found;

	return dw.formstring(dw.attr(die, attribute, &found));
}

static int open_split_file(Dwarf_Die *skeleton, struct stat *status)
{
	const char *name =
		text_of(skeleton, DW_AT_dwo_name) ?: text_of(skeleton, DW_AT_GNU_dwo_name);
	const char *folder = name && *name == '/' ? "" : text_of(skeleton, DW_AT_comp_dir);
	char path[PATH_MAX];
	DIAG(ignored);

	if (!name || !folder || snprintf(path, sizeof(path), "%s/%s", folder, name) >= PATH_MAX)
		return -ENOENT;
	return input_open(path, INPUT_FILE, status, &ignored);
}

/* Where libelf could not map the file it has read it, and then the address is no page's. */
static int replace_mapping(Elf *elf, int fd, const struct stat *status)
{
	size_t size = 0;
	char *mapped = elf_rawfile(elf, &size);
	void *copy;
	int err;

	if (!mapped || (off_t)size != status->st_size)
		return -ESTALE;
	if ((uintptr_t)mapped % getpagesize())
		return 0;
	copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (copy == MAP_FAILED)
		return -errno;
	err = file_read_at(fd, 0, copy, size);
	if (!err && mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, mapped) == MAP_FAILED)
		err = -errno;
	if (err)
		munmap(copy, size);
	return err;
}

static int read_split_unit(Dwarf_Die *skeleton, Dwarf_Die *split)
{
	struct stat status;
	auto_close int fd = open_split_file(skeleton, &status);

	if (fd < 0)
		return fd;
	if (dw.cu_info(skeleton->cu, NULL, NULL, NULL, split, NULL, NULL, NULL) || !split->addr)
		return -ENOENT;
	return replace_mapping(dw.getelf(dw.cu_getdwarf(split->cu)), fd, &status);
}

void unit_follow_skeleton(struct debug_info *info, Dwarf_Die *unit)
{
	/* Every walk meets the skeletons in the order of their addresses. */
	size_t at =
		PARTITION_POINT(i, info->splits.count, info->splits.items[i].skeleton < unit->addr);

	if (at == info->splits.count) {
		Dwarf_Die split;
		int err = read_split_unit(unit, &split);

		if (is_shortage(err) ||
		    vector_push(&info->splits,
				(struct split_unit){ unit->addr, err ? *unit : split }))
			libdw_abandon_work();
	}
	*unit = info->splits.items[at].die;
}
#endif

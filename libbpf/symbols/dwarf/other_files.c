/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * libdw would open these files itself. It would block on a FIFO, and it would mmap a regular file,
 * so that truncating the file raises SIGBUS. So we open them. A supplement can simply be handed to
 * libdw. A .dwo file is always opened by libdw, by the name in the skeleton unit, so that name is
 * briefly replaced with the path of a private copy in memory.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/other_files.h"

#include <stdio.h>
#include <sys/mman.h>

#include <bpf/libbpf.h>

#include "elf/debug_file.h"
#include "elf/debug_sections.h"
#include "symbols/dwarf/budget.h"

/*
 * Limits the total size of the .dwo files. They all stay in memory, and many skeletons could name
 * one large file.
 */
enum { SPLIT_LIMIT_GIB = 4 };

int debug_open_supplement(struct debug_info *info, struct diag *diag)
{
	struct elf_file *file;

	if (elf_open_supplement(info->file, info->progress, diag))
		return diag->code;
	file = info->file->supplement;
	if (!file)
		return 0;
	if (elf_prepare_for_libdw(file, diag) || budget_check_units(file, diag))
		return diag->code;
	errno = 0;
	info->supplement = dw.begin_elf(file->handle, DWARF_C_READ, NULL);
	/*
	 * An older libdw cannot open a supplement that has only strings. It would fail by itself
	 * too, so continue without it.
	 */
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

/* The string section that holds `text`, or NULL. */
static const struct elf_section *strings_with(const struct debug_info *info, const char *text)
{
	static const char *const names[] = { ".debug_str", ".debug_line_str" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const struct elf_section *section = elf_section_named(info->file, names[i]);

		if (section && (uintptr_t)text - (uintptr_t)section->data < section->size)
			return section;
	}
	return NULL;
}

/*
 * Makes libdw link the skeleton to its unit in the file `fd`. For that moment libdw is shown a fake
 * string section, which is all zeros except for the path of `fd` at the offset of `name`. Returns
 * 1, 0 if the file lacks the unit, or an error if memory or descriptors ran out.
 */
static int link_split_unit(const struct elf_file *file, Dwarf_Die *skeleton,
			   const struct elf_section *strings, const char *name, int fd,
			   Dwarf_Die *split)
{
	enum { PATH_ROOM = 64 };
	size_t size = strings->size + PATH_ROOM;
	char *shown = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int result;

	if (shown == MAP_FAILED)
		return -ENOMEM;
	snprintf(shown + (name - (const char *)strings->data), PATH_ROOM, "/proc/thread-self/fd/%d",
		 fd);
	errno = 0;
	result = elf_show_libdw(file, strings, shown, size) &&
		 !dw.cu_info(skeleton->cu, NULL, NULL, NULL, split, NULL, NULL, NULL) &&
		 split->addr;
	result = !result && is_shortage(-errno) ? -errno : result;
	elf_show_libdw(file, strings, strings->data, strings->size);
	munmap(shown, size);
	return result;
}

static int read_split_unit(struct debug_info *info, Dwarf_Die *skeleton, Dwarf_Die *split,
			   struct diag *diag)
{
	const char *name =
		text_of(skeleton, DW_AT_dwo_name) ?: text_of(skeleton, DW_AT_GNU_dwo_name);
	const struct elf_section *strings = name ? strings_with(info, name) : NULL;
	scoped(elf_file_close) struct elf_file file = {};
	auto_close int copy = -1;
	off_t size;
	int linked;

	if (!strings)
		return diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "a .dwo file's name is unreadable");
	if (elf_open_split_file(&file, info->program, text_of(skeleton, DW_AT_comp_dir) ?: "", name,
				diag))
		return diag->code;
	if (info->split_bytes + file.image_size > (uint64_t)SPLIT_LIMIT_GIB << 30)
		return diag_fail(diag, -EFBIG, "its .dwo files have more than %d GiB",
				 SPLIT_LIMIT_GIB);
	copy = elf_copy_for_libdw(&file, diag);
	if (copy < 0 || budget_check_units(&file, diag))
		return diag_within(diag, "'%s'", file.path);
	size = lseek(copy, 0, SEEK_END);
	info->split_bytes += size;
	budget_count_entries(size);
	linked = link_split_unit(info->file, skeleton, strings, name, copy, split);
	if (linked <= 0)
		return linked
			       ?: diag_fail(diag, -ESTALE, "'%s' is damaged, or from another build",
					    file.path);
	libdw_catch_shortage(dw.cu_getdwarf(split->cu));
	return 0;
}

/* Returns 0 or -ENOMEM. */
static int add_split_unit(struct debug_info *info, Dwarf_Die *skeleton)
{
	struct split_unit unit = { .skeleton = skeleton->addr };
	DIAG(diag);
	int err = read_split_unit(info, skeleton, &unit.die, &diag);

	if (is_shortage(err))
		return -ENOMEM;
	if (err) {
		unit.die = *skeleton;
		unit.fault = arena_printf(&info->arena, "its DWARF is split, and %s",
					  diag_reason(&diag).text);
	}
	return err && !unit.fault ? -ENOMEM : vector_push(&info->splits, unit);
}

void unit_follow_skeleton(struct debug_info *info, Dwarf_Die *unit)
{
	/* Every walk meets the skeletons in order of address, so `splits` stays sorted. */
	size_t at =
		PARTITION_POINT(i, info->splits.count, info->splits.items[i].skeleton < unit->addr);

	if (at == info->splits.count && add_split_unit(info, unit))
		libdw_abandon_work();
	*unit = info->splits.items[at].die;
}

const char *debug_missing_part(struct debug_info *info, uint64_t address)
{
	vector_for_each(unit, &info->splits)
		if (unit->fault && (!address || die_covers(&unit->die, address, END_EXCLUDED)))
			return unit->fault;
	return NULL;
}
#endif

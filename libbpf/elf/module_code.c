/* SPDX-License-Identifier: BSD-2-Clause */
/* Does on paper what the kernel does when it loads a module. */
#include "elf/module_code.h"

#include "base/text.h"
#include "elf/relocations.h"

static size_t next_loaded(const struct elf_file *file, size_t index)
{
	do
		index++;
	while (index < file->section_count && !(file->sections[index].flags & SHF_ALLOC));
	return index;
}

/* Stripping a file renumbers its sections, but keeps the order of those that are loaded. */
static void copy_addresses(struct elf_file *file, const struct elf_file *placed)
{
	for (size_t i = 1; i < file->section_count; i++)
		file->sections[i].address = 0;
	for (size_t i = next_loaded(file, 0), j = next_loaded(placed, 0);
	     i < file->section_count && j < placed->section_count;
	     i = next_loaded(file, i), j = next_loaded(placed, j))
		if (text_equal(file->sections[i].name, placed->sections[j].name) &&
		    file->sections[i].size == placed->sections[j].size)
			file->sections[i].address = placed->sections[j].address;
}

static bool is_readable(const struct elf_section *section)
{
	return section->address && section->size && section->type == SHT_PROGBITS;
}

static int compare_segments(const void *a, const void *b)
{
	return COMPARE(((const Elf64_Phdr *)a)->p_vaddr, ((const Elf64_Phdr *)b)->p_vaddr);
}

static int make_segments(struct binary *module, struct diag *diag)
{
	struct elf_file *file = &module->elf;
	Elf64_Phdr *segments = arena_new(&file->arena, Elf64_Phdr, file->section_count);

	if (!segments)
		return diag_no_memory(diag);
	module->segments = segments;
	module->segment_count = 0;
	for (size_t i = 1; i < file->section_count; i++) {
		const struct elf_section *section = &file->sections[i];

		if (is_readable(section))
			segments[module->segment_count++] =
				(Elf64_Phdr){ PT_LOAD, .p_offset = section->offset,
					      .p_vaddr = section->address,
					      .p_filesz = section->size, .p_memsz = section->size };
	}
	qsort(segments, module->segment_count, sizeof(*segments), compare_segments);
	return 0;
}

static int keep_relocation(const struct section_relocation *relocation, void *context,
			   struct diag *diag)
{
	struct binary *module = context;
	uint32_t distance =
		module->elf.header.e_machine == EM_AARCH64 ? R_AARCH64_PREL32 : R_X86_64_PC32;
	struct relocated_pointer pointer = { relocation->section->address + relocation->offset,
					     relocation->value };

	if (relocation->type == distance)
		pointer.value -= pointer.address;
	return vector_push(&module->relocations, pointer) ? diag_no_memory(diag) : 0;
}

int module_place(struct binary *module, const struct elf_file *placed, struct diag *diag)
{
	copy_addresses(&module->elf, placed);
	if (elf_for_each_relocation(&module->elf, is_readable, keep_relocation, module, diag))
		return diag->code;
	vector_sort(&module->relocations, compare_u64);
	return make_segments(module, diag);
}

const struct relocated_pointer *module_relocation_in(const struct binary *binary,
						     struct code_range bytes)
{
	const struct relocated_pointer *all = binary->relocations.items;
	size_t count = binary->relocations.count;
	size_t first = PARTITION_POINT(i, count, all[i].address < bytes.start);

	return first < count && code_range_holds(bytes, all[first].address) ? &all[first] : NULL;
}

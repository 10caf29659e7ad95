/* SPDX-License-Identifier: BSD-2-Clause */
/* Decompresses and relocates DWARF sections. */
#include "elf/debug_sections.h"

#include <gelf.h>

#include <bpf/libbpf.h>

#include "base/bytes.h"
#include "base/cursor.h"
#include "base/pager.h"
#include "base/text.h"

/* Less DWARF than this is read whole. */
enum { PAGING_THRESHOLD = 16 << 20 };

/* What LLVM has used in data since version 13. <elf.h> may lack them. */
enum { BPF_ABSOLUTE_64 = 2, BPF_ABSOLUTE_32 = 3 };

/* DWARF refers to code and to its own sections by absolute addresses only. */
static const struct {
	uint16_t machine;
	uint16_t type;
	uint8_t size;
} absolute_relocations[] = {
	{ EM_X86_64, R_X86_64_64, 8 },	    { EM_X86_64, R_X86_64_32, 4 },
	{ EM_X86_64, R_X86_64_32S, 4 },	    { EM_AARCH64, R_AARCH64_ABS64, 8 },
	{ EM_AARCH64, R_AARCH64_ABS32, 4 }, { EM_BPF, BPF_ABSOLUTE_64, 8 },
	{ EM_BPF, BPF_ABSOLUTE_32, 4 },	    { EM_BPF, R_BPF_64_64, 8 },
	{ EM_BPF, R_BPF_64_32, 4 },
};

static bool is_debug_section(const struct elf_section *section)
{
	return section->data && text_starts_with(section->name, ".debug_");
}

bool elf_has_dwarf(const struct elf_file *file)
{
	const struct elf_section *section = elf_section_named(file, ".debug_info");

	return section && section->data && section->size;
}

static bool is_for_libdw(const struct elf_section *section)
{
	return strstr(section->name, "debug") || section->type == SHT_GROUP;
}

static int fetch_dwarf(struct elf_file *file, struct diag *diag)
{
	uint64_t total = 0;

	for (size_t i = 1; i < file->section_count; i++)
		total += is_debug_section(&file->sections[i]) ? file->sections[i].size : 0;
	if (total >= PAGING_THRESHOLD && file->lazy && !file->lazy->pager &&
	    pager_start(file->lazy, diag) < 0)
		return diag->code;
	for (size_t i = 1; i < file->section_count; i++)
		if (is_for_libdw(&file->sections[i]))
			elf_section_fetch(file, &file->sections[i]);
	return elf_file_check(file, diag);
}

bool elf_fetch_frames(const struct elf_file *file)
{
	for (size_t i = 1; i < file->section_count; i++)
		if (text_starts_with(file->sections[i].name, ".eh_frame") &&
		    !elf_section_fetch(file, &file->sections[i]))
			return false;
	return true;
}

static int unpack(struct elf_file *file, struct elf_section *section, struct diag *diag)
{
	const Elf_Data *data;
	Elf_Scn *handle;

	if (elf_file_need_handle(file, diag))
		return diag->code;
	handle = elf_getscn(file->handle, section->index);
	errno = 0;
	data = elf_compress(handle, 0, 0) < 0 ? NULL : elf_getdata(handle, NULL);
	if (!data && errno == ENOMEM)
		return diag_no_memory(diag);
	if (!data)
		return diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "cannot decompress %s: %s",
				 section->name, elf_errmsg(-1));
	section->data = data->d_buf;
	section->size = data->d_size;
	return 0;
}

int elf_unpack_debug_sections(struct elf_file *file, struct diag *diag)
{
	if (fetch_dwarf(file, diag))
		return diag->code;
	for (size_t i = 1; i < file->section_count; i++) {
		struct elf_section *section = &file->sections[i];

		if (is_debug_section(section) && (section->flags & SHF_COMPRESSED) &&
		    unpack(file, section, diag))
			return diag->code;
	}
	return 0;
}

static size_t relocation_size(const struct elf_file *file, uint32_t type)
{
	for (size_t i = 0; i < ARRAY_SIZE(absolute_relocations); i++)
		if (absolute_relocations[i].machine == file->header.e_machine &&
		    absolute_relocations[i].type == type)
			return absolute_relocations[i].size;
	return 0;
}

static int relocate(const struct elf_file *file, const struct elf_section *table, struct diag *diag)
{
	struct cursor entries = elf_section_cursor(file, table, 0);
	const struct elf_section *target = &file->sections[table->info];
	bool has_addends = table->type == SHT_RELA;

	while (entries.left >= (has_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel))) {
		uint64_t offset = cursor_u64(&entries), info = cursor_u64(&entries);
		uint64_t value = has_addends ? cursor_u64(&entries) : 0;
		size_t size = relocation_size(file, ELF64_R_TYPE(info));
		struct cursor in_place = elf_section_cursor(file, target, offset);
		struct elf_symbol symbol;

		if (!range_within(offset, size, target->size))
			return diag_fail(diag, -LIBBPF_ERRNO__FORMAT,
					 "damaged ELF file: a relocation lies outside %s",
					 target->name);
		if (elf_symbol_at(file, &file->sections[table->link], ELF64_R_SYM(info), &symbol,
				  diag))
			return diag->code;
		if (!has_addends)
			value = size == 8 ? cursor_u64(&in_place) : cursor_u32(&in_place);
		value += symbol.value;
		if (symbol.section < file->section_count)
			value += file->sections[symbol.section].address;
		store_number((char *)target->data + offset, size, value, file->big_endian);
	}
	return 0;
}

int elf_relocate_debug_sections(struct elf_file *file, struct diag *diag)
{
	uint16_t machine = file->header.e_machine;

	if (!file->is_64_bit ||
	    (machine != EM_X86_64 && machine != EM_AARCH64 && machine != EM_BPF))
		return diag_fail(diag, -EOPNOTSUPP, "cannot relocate DWARF of this architecture");
	for (size_t i = 1; i < file->section_count; i++) {
		const struct elf_section *table = &file->sections[i];

		if ((table->type == SHT_RELA || table->type == SHT_REL) &&
		    table->info < file->section_count && table->link < file->section_count &&
		    is_debug_section(&file->sections[table->info]) && relocate(file, table, diag))
			return diag->code;
	}
	return 0;
}

/* Relocation changes the sections in memory, and unpacking moves them out of the file's bytes. */
static bool is_paged_unchanged(const struct elf_file *file, const uint8_t *at)
{
	return file->lazy && file->lazy->pager && file->header.e_type != ET_REL &&
	       (uintptr_t)at - (uintptr_t)file->lazy->bytes < file->lazy->size;
}

const uint8_t *elf_glance_at(const struct elf_file *file, const uint8_t *at, size_t size,
			     uint8_t *buffer)
{
	return is_paged_unchanged(file, at) &&
			       lazy_file_read(file->lazy, at - file->lazy->bytes, buffer, size)
		       ? buffer
		       : at;
}

void elf_expect_read(const struct elf_file *file, const uint8_t *at, size_t size)
{
	if (is_paged_unchanged(file, at))
		pager_expect(file->lazy, at - file->lazy->bytes, size);
}

void elf_drop_pages(const struct elf_file *file)
{
	if (file->header.e_type == ET_REL)
		return;
	/* Unpacking writes to the section table, and a changed page cannot be read again. */
	for (size_t i = 1; i < file->section_count; i++)
		if (file->sections[i].flags & SHF_COMPRESSED)
			return;
	pager_drop_pages(file->lazy);
}

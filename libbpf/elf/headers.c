/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Decodes the file, section and program headers. libelf is not used for this, because it keeps 200
 * bytes for each section.
 */
#include "elf/headers.h"

static uint64_t next_word(const struct elf_file *file, struct cursor *cursor)
{
	return cursor_word(cursor, elf_word_size(file));
}

static bool is_known_kind(const unsigned char *ident)
{
	return memcmp(ident, ELFMAG, SELFMAG) == 0 && ident[EI_VERSION] == EV_CURRENT &&
	       (ident[EI_CLASS] == ELFCLASS32 || ident[EI_CLASS] == ELFCLASS64) &&
	       (ident[EI_DATA] == ELFDATA2LSB || ident[EI_DATA] == ELFDATA2MSB);
}

bool elf_decode_header(struct elf_file *file)
{
	Elf64_Ehdr *header = &file->header;
	struct cursor cursor;

	if (file->image_size < sizeof(*header) || !is_known_kind(file->memory))
		return false;
	memcpy(header, file->memory, sizeof(*header));
	file->is_64_bit = header->e_ident[EI_CLASS] == ELFCLASS64;
	file->big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
	file->swapped = file->big_endian != HOST_IS_BIG_ENDIAN;
	if (file->is_64_bit && !file->swapped)
		return true;

	cursor = cursor_at(file->memory, sizeof(*header), file->swapped, EI_NIDENT);
	header->e_type = cursor_u16(&cursor);
	header->e_machine = cursor_u16(&cursor);
	header->e_version = cursor_u32(&cursor);
	header->e_entry = next_word(file, &cursor);
	header->e_phoff = next_word(file, &cursor);
	header->e_shoff = next_word(file, &cursor);
	header->e_flags = cursor_u32(&cursor);
	header->e_ehsize = cursor_u16(&cursor);
	header->e_phentsize = cursor_u16(&cursor);
	header->e_phnum = cursor_u16(&cursor);
	header->e_shentsize = cursor_u16(&cursor);
	header->e_shnum = cursor_u16(&cursor);
	header->e_shstrndx = cursor_u16(&cursor);
	return true;
}

static struct cursor table_at(const struct elf_file *file, uint64_t offset, uint64_t count,
			      size_t entry_size)
{
	/* The bound keeps the product from wrapping. */
	uint64_t size = MIN(count, file->image_size) * entry_size;
	struct cursor table =
		elf_bytes(file, offset, range_within(offset, size, file->image_size) ? size : 0);

	return cursor_split(&table, size);
}

struct cursor elf_section_table(const struct elf_file *file, uint64_t count)
{
	return table_at(file, file->header.e_shoff, count,
			file->is_64_bit ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr));
}

struct cursor elf_segment_table(const struct elf_file *file, uint64_t count)
{
	return table_at(file, file->header.e_phoff, count,
			file->is_64_bit ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr));
}

Elf64_Shdr elf_next_section(const struct elf_file *file, struct cursor *table)
{
	Elf64_Shdr header;

	if (file->is_64_bit && !file->swapped) {
		cursor_read(table, &header, sizeof(header));
		return header;
	}
	header.sh_name = cursor_u32(table);
	header.sh_type = cursor_u32(table);
	header.sh_flags = next_word(file, table);
	header.sh_addr = next_word(file, table);
	header.sh_offset = next_word(file, table);
	header.sh_size = next_word(file, table);
	header.sh_link = cursor_u32(table);
	header.sh_info = cursor_u32(table);
	header.sh_addralign = next_word(file, table);
	header.sh_entsize = next_word(file, table);
	return header;
}

Elf64_Phdr elf_next_segment(const struct elf_file *file, struct cursor *table)
{
	Elf64_Phdr header = { .p_type = cursor_u32(table) };

	if (file->is_64_bit)
		header.p_flags = cursor_u32(table);
	header.p_offset = next_word(file, table);
	header.p_vaddr = next_word(file, table);
	header.p_paddr = next_word(file, table);
	header.p_filesz = next_word(file, table);
	header.p_memsz = next_word(file, table);
	if (!file->is_64_bit)
		header.p_flags = cursor_u32(table);
	header.p_align = next_word(file, table);
	return header;
}

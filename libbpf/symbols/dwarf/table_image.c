/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The image has, in this order, the file's header, the section headers, the sections' names and
 * their bytes. Both classes of ELF have the same fields in the same order, and differ only in the
 * size of a word.
 */
#include "symbols/dwarf/table_image.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "base/compiler.h"

/* The parts follow the null section and the section of names. */
enum { NAMES_INDEX = 1, FIRST_PART_INDEX };

struct header_writer {
	const struct elf_file *file;
	char *at;
};

static void put(struct header_writer *writer, size_t size, uint64_t number)
{
	store_number(writer->at, size, number, writer->file->big_endian);
	writer->at += size;
}

static void put_file_header(struct header_writer *writer, size_t section_count)
{
	const struct elf_file *file = writer->file;
	size_t size = file->is_64_bit ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
	size_t word = elf_word_size(file);

	writer->at = mempcpy(writer->at, file->header.e_ident, EI_NIDENT);
	put(writer, 2, ET_DYN);
	put(writer, 2, file->header.e_machine);
	put(writer, 4, EV_CURRENT);
	writer->at += 2 * word; /* e_entry, e_phoff */
	put(writer, word, size); /* e_shoff */
	writer->at += 4; /* e_flags */
	put(writer, 2, size);
	writer->at += 4; /* e_phentsize, e_phnum */
	put(writer, 2, file->is_64_bit ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr));
	put(writer, 2, section_count);
	put(writer, 2, NAMES_INDEX);
}

static void put_section_header(struct header_writer *writer, Elf64_Shdr header)
{
	size_t word = elf_word_size(writer->file);

	put(writer, 4, header.sh_name);
	put(writer, 4, header.sh_type);
	put(writer, word, header.sh_flags);
	put(writer, word, header.sh_addr);
	put(writer, word, header.sh_offset);
	put(writer, word, header.sh_size);
	writer->at += 8 + 2 * word; /* sh_link, sh_info, sh_addralign, sh_entsize */
}

char *table_image_make(const struct elf_file *file, const struct table_part *parts, size_t count,
		       size_t *size)
{
	size_t names = sizeof(Elf64_Ehdr) + (FIRST_PART_INDEX + count) * sizeof(Elf64_Shdr);
	size_t names_size = 1, parts_size = 0, name = 1, offset;
	struct header_writer writer = { .file = file };
	char *image;

	for (size_t i = 0; i < count; i++) {
		names_size += strlen(parts[i].section->name) + 1;
		parts_size += round_up(parts[i].bytes.left, sizeof(uint64_t));
	}
	offset = round_up(names + names_size, sizeof(uint64_t));
	*size = offset + parts_size;
	writer.at = image = calloc(1, *size);
	if (!image)
		return NULL;
	put_file_header(&writer, FIRST_PART_INDEX + count);
	put_section_header(&writer, (Elf64_Shdr){});
	put_section_header(
		&writer,
		(Elf64_Shdr){ .sh_type = SHT_STRTAB, .sh_offset = names, .sh_size = names_size });
	for (const struct table_part *part = parts; part < parts + count; part++) {
		size_t name_size = strlen(part->section->name) + 1;

		put_section_header(&writer, (Elf64_Shdr){ name, SHT_PROGBITS,
							  .sh_addr = part->section->address,
							  .sh_offset = offset,
							  .sh_size = part->bytes.left });
		memcpy(image + names + name, part->section->name, name_size);
		memcpy(image + offset, part->bytes.at, part->bytes.left);
		name += name_size;
		offset += round_up(part->bytes.left, sizeof(uint64_t));
	}
	return image;
}

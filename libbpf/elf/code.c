/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds code in a file, and the sections that tell what kind it is. */
#include "elf/code.h"

#include "base/text.h"
#include "base/vector.h"

struct cursor binary_bytes_at(const struct binary *binary, uint64_t address, uint64_t size)
{
	const Elf64_Phdr *segment = binary_segment_at(binary, address);
	uint64_t offset;

	if (!binary_file_offset(binary, address, &offset))
		return cursor_over(NULL, 0, false);
	size = MIN(size, segment->p_filesz - (address - segment->p_vaddr));
	return elf_bytes(&binary->elf, offset - binary->start, size);
}

struct cursor binary_relocated_pointers(const struct binary *binary)
{
	return elf_section_cursor(&binary->elf, elf_section_of_type(&binary->elf, SHT_RELA), 0);
}

bool binary_next_pointer(const struct binary *binary, struct cursor *table,
			 struct relocated_pointer *pointer)
{
	size_t word = elf_word_size(&binary->elf);

	pointer->address = cursor_word(table, word);
	cursor_take(table, word); /* the kind and the symbol */
	pointer->value = cursor_word(table, word);
	return !table->overrun;
}

uint64_t binary_got(const struct binary *binary)
{
	const struct elf_section *got = elf_section_named(&binary->elf, ".got.plt")
						?: elf_section_named(&binary->elf, ".got");

	return got ? got->address : 0;
}

bool binary_is_got_slot(const struct binary *binary, uint64_t address)
{
	for (size_t i = 1; i < binary->elf.section_count; i++) {
		const struct elf_section *section = &binary->elf.sections[i];

		if (address - section->address < section->size &&
		    text_starts_with(section->name, ".got"))
			return true;
	}
	return false;
}

bool binary_is_stub(const struct binary *binary, uint64_t address)
{
	for (size_t i = 1; i < binary->elf.section_count; i++) {
		const struct elf_section *section = &binary->elf.sections[i];

		if (address - section->address < section->size && section->flags & SHF_EXECINSTR)
			return text_starts_with(section->name, ".plt") ||
			       text_equal(section->name, ".iplt");
	}
	return false;
}

bool binary_has_exception_handlers(const struct binary *binary)
{
	return elf_section_named(&binary->elf, ".gcc_except_table");
}

bool binary_is_go(const struct binary *binary)
{
	return elf_section_named(&binary->elf, ".go.buildinfo") ||
	       elf_section_named(&binary->elf, ".gopclntab");
}

/* Since Go 1.18, a flag in the header of .go.buildinfo says that the strings follow inline. */
bool binary_is_recent_go(const struct binary *binary)
{
	enum { FLAGS_AT = 15, TEXT_FOLLOWS = 2 };
	const struct elf_section *section = elf_section_named(&binary->elf, ".go.buildinfo");
	struct cursor flags = binary_bytes_at(binary, section ? section->address + FLAGS_AT : 0, 1);

	return section && cursor_u8(&flags) & TEXT_FOLLOWS;
}

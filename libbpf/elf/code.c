/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds code in a file. libdw has no call for the extent of a function's unwind entry, so the
 * sorted table in .eh_frame_hdr is searched here.
 */
#include "elf/code.h"

#include "base/text.h"
#include "base/vector.h"

/*
 * The header that linkers write: version 1, then the encodings of the pointer to .eh_frame, of the
 * row count and of the table's cells.
 */
static const uint8_t usual_header[] = { 1, 0x1b, 0x03, 0x3b };

enum { TABLE_START = 12, TABLE_ROW = 8, ENTRY_HEAD = 16 };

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

/* Each row has the start of a function and the address of its FDE, both relative to the header. */
static uint64_t table_cell(const struct binary *binary, uint64_t header, size_t row, size_t column)
{
	struct cursor cell = binary_bytes_at(
		binary, header + TABLE_START + row * TABLE_ROW + column * sizeof(int32_t),
		sizeof(int32_t));

	return header + (int32_t)cursor_u32(&cell);
}

static uint64_t table_address(const struct binary *binary)
{
	for (size_t i = 0; i < binary->segment_count; i++)
		if (binary->segments[i].p_type == PT_GNU_EH_FRAME)
			return binary->segments[i].p_vaddr;
	return 0;
}

/*
 * An FDE starts with its length, its CIE pointer, the function's start (relative to that field) and
 * the function's size.
 */
static struct code_range range_of_entry(const struct binary *binary, uint64_t entry)
{
	struct cursor bytes = binary_bytes_at(binary, entry, ENTRY_HEAD);
	struct code_range range;

	cursor_u64(&bytes);
	range.start = entry + sizeof(uint64_t) + (int32_t)cursor_u32(&bytes);
	range.size = cursor_u32(&bytes);
	return range;
}

uint64_t binary_unwind_entry(const struct binary *binary, uint64_t address)
{
	uint64_t header = table_address(binary), entry;
	struct cursor bytes = binary_bytes_at(binary, header, TABLE_START);
	const void *encodings = cursor_take(&bytes, sizeof(usual_header) + sizeof(int32_t));
	struct code_range range;
	size_t after;

	if (!header || !encodings || memcmp(encodings, usual_header, sizeof(usual_header)) != 0)
		return 0;
	after = PARTITION_POINT(row, cursor_u32(&bytes),
				table_cell(binary, header, row, 0) <= address);
	if (!after)
		return 0;
	entry = table_cell(binary, header, after - 1, 1);
	range = range_of_entry(binary, entry);
	if (range.start != table_cell(binary, header, after - 1, 0))
		return 0;
	return code_range_holds(range, address) ? entry : 0;
}

bool binary_unwind_range(const struct binary *binary, uint64_t address, struct code_range *range)
{
	uint64_t entry = binary_unwind_entry(binary, address);

	if (entry)
		*range = range_of_entry(binary, entry);
	return entry;
}

bool binary_next_unwind_range(const struct binary *binary, uint64_t address,
			      struct code_range *range)
{
	uint64_t entry = binary_unwind_entry(binary, address);
	struct cursor length = binary_bytes_at(binary, entry, sizeof(uint32_t));
	uint64_t next = entry + sizeof(uint32_t) + cursor_u32(&length);

	/* What follows may be a CIE, or the table's end. */
	if (!entry || binary_unwind_entry(binary, range_of_entry(binary, next).start) != next)
		return false;
	*range = range_of_entry(binary, next);
	return true;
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

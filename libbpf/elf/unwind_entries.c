/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * libdw has no call for the extent of a function's unwind entry, so the sorted table in
 * .eh_frame_hdr is searched here. GCC has the linker leave that out of a static program.
 */
#include "elf/unwind_entries.h"

/*
 * The header that linkers write: version 1, then the encodings of the pointer to .eh_frame, of the
 * row count and of the table's cells.
 */
static const uint8_t usual_header[] = { 1, 0x1b, 0x03, 0x3b };

enum { TABLE_START = 12, TABLE_ROW = 8, ENTRY_HEAD = 16 };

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

int binary_index_unwind_entries(struct binary *binary, struct diag *diag)
{
	struct unwind_index *index = &binary->unwind_index;
	const struct elf_section *section;
	struct cursor rest;

	if (index->is_made || table_address(binary))
		return 0;
	section = elf_section_named(&binary->elf, ".eh_frame");
	rest = elf_section_cursor(&binary->elf, section, 0);
	index->rows.count = 0;
	for (size_t size = rest.left; rest.left;) {
		uint64_t entry = section->address + (size - rest.left);
		struct cursor fields = cursor_split(&rest, cursor_u32(&rest));

		/* A CIE has 0 in place of the pointer to one. */
		if (cursor_u32(&fields) &&
		    vector_push(&index->rows,
				(struct unwind_row){ range_of_entry(binary, entry).start, entry }))
			return diag_no_memory(diag);
	}
	vector_sort(&index->rows, compare_u64);
	index->is_made = true;
	return 0;
}

/* The last row that starts at an address or before it. It is zeroed if there is none. */
static struct unwind_row row_up_to(const struct binary *binary, uint64_t address)
{
	const struct unwind_row *rows = binary->unwind_index.rows.items;
	uint64_t header = table_address(binary);
	struct cursor bytes = binary_bytes_at(binary, header, TABLE_START);
	const void *encodings = cursor_take(&bytes, sizeof(usual_header) + sizeof(int32_t));
	size_t after =
		PARTITION_POINT(i, binary->unwind_index.rows.count, rows[i].start <= address);

	if (after)
		return rows[after - 1];
	if (header && encodings && !memcmp(encodings, usual_header, sizeof(usual_header)))
		after = PARTITION_POINT(row, cursor_u32(&bytes),
					table_cell(binary, header, row, 0) <= address);
	if (!after)
		return (struct unwind_row){};
	return (struct unwind_row){ table_cell(binary, header, after - 1, 0),
				    table_cell(binary, header, after - 1, 1) };
}

uint64_t binary_unwind_entry(const struct binary *binary, uint64_t address)
{
	struct unwind_row row = row_up_to(binary, address);
	struct code_range range = range_of_entry(binary, row.entry);

	return range.start == row.start && code_range_holds(range, address) ? row.entry : 0;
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

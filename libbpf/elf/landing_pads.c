/* SPDX-License-Identifier: BSD-2-Clause */
/* Follows a function's unwind entry to its table for exceptions, of which libdw reads nothing. */
#include "elf/landing_pads.h"

#include "base/text.h"
#include "elf/unwind_entries.h"

/* How a number is written, and what it counts from. */
enum { WORD = 0, LEB128 = 1, UNSIGNED_4 = 3, UNSIGNED_8 = 4, SIGNED_4 = 11, SIGNED_8 = 12 };
enum { FORMAT = 0x0f, FROM_ITSELF = 0x10, OMITTED = 0xff };

enum { LONGEST_HEAD = 64, LONGEST_TABLE = 1 << 20 };

/* An unusual format overruns the cursor. */
static uint64_t take_number(struct cursor *bytes, uint8_t encoding, size_t word_size)
{
	switch (encoding & FORMAT) {
	case WORD:
		return cursor_word(bytes, word_size);
	case LEB128:
		return cursor_uleb128(bytes);
	case UNSIGNED_4:
		return cursor_u32(bytes);
	case SIGNED_4:
		return (int32_t)cursor_u32(bytes);
	case UNSIGNED_8:
	case SIGNED_8:
		return cursor_u64(bytes);
	default:
		cursor_take(bytes, UINT64_MAX);
		return 0;
	}
}

/* How the FDEs of a CIE write the address of their tables, or OMITTED. */
static uint8_t table_encoding(const struct binary *binary, uint64_t common)
{
	struct cursor bytes = binary_bytes_at(binary, common, LONGEST_HEAD);
	const char *augmentation;
	uint8_t encoding;

	cursor_take(&bytes, 2 * sizeof(uint32_t) + 1); /* its length, ID and version */
	augmentation = cursor_string(&bytes);
	if (!augmentation || !text_starts_with(augmentation, "zPL"))
		return OMITTED;
	/* Two alignments, the return address's register and the length of what follows. */
	for (int i = 0; i < 4; i++)
		cursor_uleb128(&bytes);
	encoding = cursor_u8(&bytes);
	take_number(&bytes, encoding, elf_word_size(&binary->elf)); /* the personality routine */
	encoding = cursor_u8(&bytes);
	return bytes.overrun ? OMITTED : encoding;
}

/* `place` is the address of the field. Returns 0 for an unusual encoding. */
static uint64_t take_pointer(const struct binary *binary, struct cursor *bytes, uint8_t encoding,
			     uint64_t place)
{
	uint64_t address = take_number(bytes, encoding, elf_word_size(&binary->elf));

	if (!address || (encoding & ~FORMAT) > FROM_ITSELF)
		return 0;
	address += encoding & FROM_ITSELF ? place : 0;
	return elf_word_size(&binary->elf) == sizeof(uint32_t) ? (uint32_t)address : address;
}

/* An FDE has four words, a byte for the length of what follows, and then that address. */
static uint64_t table_address(const struct binary *binary, uint64_t function)
{
	uint64_t entry = binary_unwind_entry(binary, function);
	uint64_t link = entry + sizeof(uint32_t), field = entry + 4 * sizeof(uint32_t) + 1;
	struct cursor bytes = binary_bytes_at(binary, link, sizeof(uint32_t));
	uint8_t encoding = entry ? table_encoding(binary, link - cursor_u32(&bytes)) : OMITTED;

	bytes = binary_bytes_at(binary, field, sizeof(uint64_t));
	return take_pointer(binary, &bytes, encoding, field);
}

/* Where clang splits a function, the length that a part's table gives takes in those behind it. */
static uint64_t room_for_table(const struct binary *binary, uint64_t function, uint64_t address)
{
	struct code_range next;
	uint64_t end = binary_next_unwind_range(binary, function, &next)
			       ? table_address(binary, next.start)
			       : 0;

	return end > address ? MIN(end - address, LONGEST_TABLE) : LONGEST_TABLE;
}

struct landing_pads landing_pads_of(const struct binary *binary, uint64_t function)
{
	uint64_t address = table_address(binary, function), length;
	struct landing_pads table = { .function = function, .base = function };
	struct cursor bytes;
	uint8_t encoding;

	if (!address)
		return table;
	bytes = binary_bytes_at(binary, address, room_for_table(binary, function, address));
	encoding = cursor_u8(&bytes);
	if (encoding != OMITTED)
		table.base = take_pointer(binary, &bytes, encoding, address + sizeof(encoding));
	if (cursor_u8(&bytes) != OMITTED)
		cursor_uleb128(&bytes); /* where the types that are caught are listed */
	table.encoding = cursor_u8(&bytes);
	length = cursor_uleb128(&bytes);
	table.rows = cursor_split(&bytes, MIN(length, bytes.left));
	return table;
}

bool landing_pads_next(struct landing_pads *table, struct landing_pad *pad)
{
	while (table->rows.left && table->encoding != WORD) {
		uint64_t start = take_number(&table->rows, table->encoding, 0);
		uint64_t size = take_number(&table->rows, table->encoding, 0);
		uint64_t offset = take_number(&table->rows, table->encoding, 0);

		cursor_uleb128(&table->rows); /* the action */
		*pad = (struct landing_pad){ { table->function + start, size },
					     table->base + offset };
		if (offset && !table->rows.overrun)
			return true;
	}
	return false;
}

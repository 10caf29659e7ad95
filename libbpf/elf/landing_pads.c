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

/* An FDE has four words, a byte for the length of what follows, and then that address. */
static uint64_t table_address(const struct binary *binary, uint64_t entry)
{
	uint64_t link = entry + sizeof(uint32_t), field = entry + 4 * sizeof(uint32_t) + 1;
	struct cursor bytes = binary_bytes_at(binary, link, sizeof(uint32_t));
	uint8_t encoding = table_encoding(binary, link - cursor_u32(&bytes));
	uint64_t address;

	bytes = binary_bytes_at(binary, field, sizeof(uint64_t));
	address = take_number(&bytes, encoding, elf_word_size(&binary->elf));
	if (!address || (encoding & ~FORMAT) > FROM_ITSELF)
		return 0;
	return encoding & FROM_ITSELF ? field + address : address;
}

struct landing_pads landing_pads_of(const struct binary *binary, uint64_t function)
{
	uint64_t entry = binary_unwind_entry(binary, function);
	uint64_t address = entry ? table_address(binary, entry) : 0;
	struct cursor bytes = binary_bytes_at(binary, address, address ? LONGEST_TABLE : 0);
	struct landing_pads table = { .function = function };

	/* Otherwise the pads lie in another part of the function. */
	if (cursor_u8(&bytes) != OMITTED)
		return table;
	if (cursor_u8(&bytes) != OMITTED)
		cursor_uleb128(&bytes); /* where the types that are caught are listed */
	table.encoding = cursor_u8(&bytes);
	table.rows = cursor_split(&bytes, cursor_uleb128(&bytes));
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
					     table->function + offset };
		if (offset && !table->rows.overrun)
			return true;
	}
	return false;
}

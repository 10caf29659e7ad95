/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * libdw keeps a rule for every register up to the highest that an entry names, and copies them all
 * for each DW_CFA_remember_state. A few hostile bytes could thus take gigabytes. So every entry's
 * instructions are skimmed first, and a table with anything that no compiler writes is rejected.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/frames_screen.h"

#include <libelf.h>

#include "base/text.h"
#include "symbols/dwarf/libdw.h"

enum {
	SECTION_LIMIT = 64 << 20,
	ENTRY_LIMIT = 256 << 10,
	REGISTER_LIMIT = 256,
	EXPRESSION_LIMIT = 256,
	STATE_LIMIT = 32,
};

/*
 * The operands of each instruction: 'r' is a register, 'n' a number, 'e' an expression, and a digit
 * that many bytes. An instruction that is not listed is rejected.
 */
static const char *const operands_of[] = {
	[DW_CFA_nop] = "",
	[DW_CFA_advance_loc1] = "1",
	[DW_CFA_advance_loc2] = "2",
	[DW_CFA_advance_loc4] = "4",
	[DW_CFA_offset_extended] = "rn",
	[DW_CFA_restore_extended] = "r",
	[DW_CFA_undefined] = "r",
	[DW_CFA_same_value] = "r",
	[DW_CFA_register] = "rr",
	[DW_CFA_remember_state] = "",
	[DW_CFA_restore_state] = "",
	[DW_CFA_def_cfa] = "rn",
	[DW_CFA_def_cfa_register] = "r",
	[DW_CFA_def_cfa_offset] = "n",
	[DW_CFA_def_cfa_expression] = "e",
	[DW_CFA_expression] = "re",
	[DW_CFA_offset_extended_sf] = "rn",
	[DW_CFA_def_cfa_sf] = "rn",
	[DW_CFA_def_cfa_offset_sf] = "n",
	[DW_CFA_val_offset] = "rn",
	[DW_CFA_val_offset_sf] = "rn",
	[DW_CFA_val_expression] = "re",
	[DW_CFA_GNU_window_save] = "", /* on arm64, the signing of the return address */
	[DW_CFA_GNU_args_size] = "n",
	[DW_CFA_GNU_negative_offset_extended] = "rn",
};

/* A common entry is a CIE. Any other is an FDE, which describes one function. */
struct entry {
	uint32_t offset;
	bool is_common;
	/* For a CIE: the layout of what precedes the instructions in its FDEs. */
	uint8_t address_size;
	bool has_augmentation;
};

typedef VECTOR(struct entry) entry_list;

static bool skip_operand(struct cursor *code, char kind)
{
	enum { LONGEST_NUMBER = 9 }; /* readers disagree on where a longer LEB128 ends */
	size_t before = code->left;
	uint64_t number;

	if (kind >= '1' && kind <= '4')
		return cursor_take(code, kind - '0');
	number = cursor_uleb128(code);
	if (before - code->left > LONGEST_NUMBER)
		return false;
	if (kind == 'e')
		return number < EXPRESSION_LIMIT && cursor_take(code, number);
	return kind == 'n' || number < REGISTER_LIMIT;
}

static bool instructions_are_fit(struct cursor code)
{
	for (int states = 0; code.left;) {
		uint8_t byte = cursor_u8(&code);
		const char *operands = byte < ARRAY_SIZE(operands_of) ? operands_of[byte] : NULL;

		/*
		 * The three most common instructions have their first operand in the opcode's low
		 * bits.
		 */
		if (byte >= DW_CFA_advance_loc)
			operands = (byte & 0xc0) == DW_CFA_offset ? "n" : "";
		states +=
			(byte == DW_CFA_remember_state) - (byte == DW_CFA_restore_state && states);
		if (!operands || states > STATE_LIMIT)
			return false;
		for (; *operands; operands++)
			if (!skip_operand(&code, *operands))
				return false;
	}
	return true;
}

/* 0 for an encoding that is unusual. */
static uint8_t pointer_size(const struct elf_file *file, uint8_t encoding)
{
	if ((encoding & 0x70) > DW_EH_PE_pcrel)
		return 0;
	switch (encoding & 0x0f) {
	case DW_EH_PE_absptr:
		return elf_word_size(file);
	case DW_EH_PE_udata4:
	case DW_EH_PE_sdata4:
		return sizeof(uint32_t);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return sizeof(uint64_t);
	default:
		return 0;
	}
}

static bool common_entry_is_fit(const struct elf_file *file, const Dwarf_CIE *common,
				struct entry *entry)
{
	struct cursor data =
		cursor_over(common->augmentation_data, common->augmentation_data_size, false);

	entry->has_augmentation = common->augmentation[0] == 'z';
	entry->address_size = elf_word_size(file);
	for (const char *letter = common->augmentation + entry->has_augmentation; *letter;
	     letter++) {
		uint8_t size = strchr("RPL", *letter) ? pointer_size(file, cursor_u8(&data)) : 1;

		if (!entry->has_augmentation || !strchr("RPLSBG", *letter) || !size)
			return false;
		if (*letter == 'R')
			entry->address_size = size;
		if (*letter == 'P')
			cursor_take(&data, size);
	}
	return !data.overrun && common->return_address_register < REGISTER_LIMIT &&
	       common->initial_instructions <= common->initial_instructions_end &&
	       instructions_are_fit(cursor_over(
		       common->initial_instructions,
		       common->initial_instructions_end - common->initial_instructions, false));
}

static const struct entry *entry_at(const entry_list *entries, uint64_t offset)
{
	size_t at = PARTITION_POINT(i, entries->count, entries->items[i].offset < offset);

	return at < entries->count && entries->items[at].offset == offset ? &entries->items[at]
									  : NULL;
}

static bool function_entry_is_fit(const entry_list *entries, const Dwarf_FDE *function)
{
	const struct entry *common = entry_at(entries, function->CIE_pointer);
	struct cursor code = cursor_over(function->start, function->end - function->start, false);

	if (!common || !common->is_common || !cursor_take(&code, 2ULL * common->address_size))
		return false;
	return (!common->has_augmentation || skip_operand(&code, 'e')) &&
	       instructions_are_fit(code);
}

/* Returns 1, 0 or -ENOMEM. */
static int list_entries(const struct elf_file *file, struct cursor bytes, bool is_eh_frame,
			entry_list *entries)
{
	Elf_Data data = { .d_buf = (void *)bytes.at, .d_size = bytes.left };

	for (Dwarf_Off offset = 0, next = 0;; offset = next) {
		struct entry entry = { .offset = offset };
		Dwarf_CFI_Entry found = {};
		int result = dw.next_cfi(file->header.e_ident, &data, is_eh_frame, offset, &next,
					 &found);

		if (result)
			return result > 0;
		entry.is_common = dwarf_cfi_cie_p(&found);
		if (next - offset > ENTRY_LIMIT ||
		    !(entry.is_common ? common_entry_is_fit(file, &found.cie, &entry)
				      : function_entry_is_fit(entries, &found.fde)))
			return 0;
		if (vector_push(entries, entry))
			return -ENOMEM;
	}
}

/*
 * libdw trusts the offsets in .eh_frame_hdr, so each must be the start of an entry that was
 * checked.
 */
static bool index_is_fit(const struct elf_file *file, const struct elf_section *index,
			 uint64_t frames_address, const entry_list *entries)
{
	enum { USUAL = 1 << 24 | 0x1b << 16 | 0x03 << 8 | 0x3b };
	struct cursor table = elf_section_cursor(file, index, 0);
	uint32_t encodings = 0;

	for (size_t i = 0; i < sizeof(encodings); i++)
		encodings = encodings << 8 | cursor_u8(&table);
	if ((encodings & 0xff) == DW_EH_PE_omit)
		return true;
	if (encodings != USUAL ||
	    index->address + sizeof(encodings) + (int32_t)cursor_u32(&table) != frames_address)
		return false;
	for (uint32_t rows = cursor_u32(&table); rows; rows--) {
		cursor_u32(&table); /* the function's address */
		if (!entry_at(entries,
			      index->address + (int32_t)cursor_u32(&table) - frames_address) ||
		    table.overrun)
			return false;
	}
	return true;
}

int screen_eh_frame(const struct elf_file *file)
{
	const struct elf_section *frames = elf_section_named(file, ".eh_frame");
	const struct elf_section *index = elf_section_named(file, ".eh_frame_hdr");
	auto_vector entry_list entries = {};
	struct cursor bytes;
	int is_fit;

	if (!frames || frames->size > SECTION_LIMIT || (index && index->size > SECTION_LIMIT))
		return 0;
	/* If there are two such sections, libdw would use the later one, which was not checked. */
	for (size_t i = index ? index->index + 1 : file->section_count; i < file->section_count;
	     i++)
		if (text_equal(file->sections[i].name, index->name))
			return 0;
	bytes = elf_section_cursor(file, frames, 0);
	is_fit = bytes.left ? list_entries(file, bytes, true, &entries) : 0;
	return is_fit > 0 && index ? index_is_fit(file, index, frames->address, &entries) : is_fit;
}

int screen_debug_frame(const struct elf_file *file)
{
	const struct elf_section *frames = elf_section_named(file, ".debug_frame");
	auto_vector entry_list entries = {};

	if (!frames || !frames->data || frames->size > SECTION_LIMIT)
		return 0;
	return list_entries(file, cursor_over(frames->data, frames->size, false), false, &entries);
}
#endif

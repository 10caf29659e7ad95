/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A switch tests its index, loads an entry and jumps, all within a few instructions. Only the
 * table's address may have been put in a register long before, outside a loop.
 */
#include "symbols/jump_tables.h"

#include "symbols/machine_arm64.h"
#include "symbols/machine_x86.h"

enum { REACH = 12, ADDRESS_REACH = 4096 };

struct switch_code {
	const struct binary *binary;
	const struct instruction *first, *jump;
	const struct instruction *run; /* from here on, nothing branches before the jump */
};

#define for_each_before(step, last, first)                                                         \
	for (const struct instruction *(step) = (last); (step) > (first) && (step)--;)

static const struct instruction *earliest(const struct switch_code *code, size_t reach)
{
	return code->jump - MIN((size_t)(code->jump - code->first), reach);
}

/* The branch that ends the run before the jump's follows the test of the index, if there is one. */
static bool has_guard(const struct switch_code *code)
{
	return code->run - code->first >= 2 && code->run[-1].flow == FLOW_BRANCH;
}

enum { X86_NO_REGISTER = 16, X86_RIP };

/* An instruction with an opcode of one byte, read as if it had a ModRM byte. */
struct x86_form {
	uint8_t opcode, reg, base;
	uint8_t scale; /* 0 without an index */
	int32_t displacement;
	struct cursor rest;
};

static struct x86_form x86_form_of(const struct switch_code *code, const struct instruction *step)
{
	struct cursor bytes = binary_bytes_at(code->binary, step->address, step->size);
	struct x86_form form = {};
	uint8_t rex = 0, operand, mode;

	do {
		rex = form.opcode;
		form.opcode = cursor_u8(&bytes);
	} while (form.opcode == 0x3e || is_rex_prefix(form.opcode));
	rex = is_rex_prefix(rex) ? rex : 0;
	operand = cursor_u8(&bytes);
	mode = operand >> 6;
	form.reg = (operand >> 3 & 7) | (rex & 4) << 1;
	if (mode != 3 && (operand & 7) == 4) {
		operand = cursor_u8(&bytes);
		form.scale = 1 << (operand >> 6);
	}
	form.base = (operand & 7) | (rex & 1) << 3;
	if (mode == 0 && (operand & 7) == 5)
		form.base = form.scale ? X86_NO_REGISTER : X86_RIP;
	if (mode == 1)
		form.displacement = (int)(int8_t)cursor_u8(&bytes);
	else if (mode == 2 || form.base >= X86_NO_REGISTER)
		form.displacement = (int32_t)cursor_u32(&bytes);
	form.rest = bytes;
	return form;
}

/* The address of the table that an instruction indexes, or 0. */
static uint64_t x86_table_of(const struct switch_code *code, const struct instruction *user,
			     const struct x86_form *use)
{
	enum { LEA = 0x8d };

	if (use->base == X86_NO_REGISTER)
		return use->displacement;
	for_each_before(step, user, earliest(code, ADDRESS_REACH)) {
		struct x86_form form = x86_form_of(code, step);

		if (form.opcode == LEA && form.base == X86_RIP && form.reg == use->base)
			return step->address + step->size + form.displacement + use->displacement;
	}
	return 0;
}

/* cmp $LAST, INDEX; ja DEFAULT */
static uint32_t x86_count(const struct switch_code *code)
{
	struct cursor branch = binary_bytes_at(code->binary, code->run[-1].address, 2);
	struct x86_form test = x86_form_of(code, code->run - 2);
	uint8_t opcode = cursor_u8(&branch);

	if ((opcode == 0x0f ? cursor_u8(&branch) - 0x10 : opcode) != 0x77 || (test.reg & 7) != 7)
		return 0;
	if (test.opcode == 0x80 || test.opcode == 0x83)
		return cursor_u8(&test.rest) + 1;
	return test.opcode == 0x81 ? cursor_u32(&test.rest) + 1 : 0;
}

/* jmp *TABLE(,INDEX,8), or movslq (TABLE,INDEX,4), ENTRY; add TABLE, ENTRY; jmp *ENTRY */
static bool find_x86_table(const struct switch_code *code, struct jump_table *table)
{
	enum { MOVSLQ = 0x63 };
	struct x86_form form = x86_form_of(code, code->jump);

	table->count = has_guard(code) ? x86_count(code) : 0;
	if (form.scale == 8) {
		table->entry_size = 8;
		table->address = x86_table_of(code, code->jump, &form);
		return table->address;
	}
	for_each_before(step, code->jump, code->run) {
		form = x86_form_of(code, step);
		if (form.opcode != MOVSLQ || form.scale != 4)
			continue;
		table->entry_size = 4;
		table->is_signed = true;
		table->origin = table->address = x86_table_of(code, step, &form);
		break;
	}
	return table->address;
}

static uint32_t arm64_word(const struct switch_code *code, const struct instruction *step)
{
	struct cursor bytes = binary_bytes_at(code->binary, step->address, step->size);

	return arm64_take_word(&bytes);
}

/* What adr, or adrp and add, have last put in a register before an instruction, or 0. */
static uint64_t arm64_address(const struct switch_code *code, const struct instruction *user,
			      uint32_t reg)
{
	uint64_t offset = 0;

	for_each_before(step, user, earliest(code, ADDRESS_REACH)) {
		uint32_t word = arm64_word(code, step);
		int64_t distance = (int64_t)((int32_t)(word << 8) >> 13) * 4 + (word >> 29 & 3);

		if ((word & 31) != reg)
			continue;
		if ((word & 0x9f000000) == 0x10000000) /* adr */
			return step->address + distance + offset;
		if ((word & 0x9f000000) == 0x90000000) /* adrp */
			return (step->address & ~0xfffULL) + distance * 4096 + offset;
		if ((word & 0xffc00000) == 0x91000000) { /* add, with a constant */
			offset += word >> 10 & 0xfff;
			reg = word >> 5 & 31;
		}
	}
	return 0;
}

/* cmp INDEX, LAST; b.hi DEFAULT */
static uint32_t arm64_count(const struct switch_code *code)
{
	if ((arm64_word(code, code->run - 1) & 0xff00001f) != 0x54000008)
		return 0;
	for_each_before(step, code->run - 1, earliest(code, 2 * (size_t)REACH)) {
		uint32_t word = arm64_word(code, step);

		if ((word & 0x7fc00000) == 0x71000000)
			return (word >> 10 & 0xfff) + 1;
	}
	return 0;
}

/*
 * ldrb ENTRY, [TABLE, INDEX]; adr ORIGIN; add TARGET, ORIGIN, ENTRY, lsl 2; br TARGET. Any byte
 * would pass for an entry, so their number must be known.
 */
static bool find_arm64_table(const struct switch_code *code, struct jump_table *table)
{
	uint32_t wanted = arm64_word(code, code->jump) >> 5 & 31;

	for_each_before(step, code->jump, code->run) {
		uint32_t word = arm64_word(code, step), base = word >> 5 & 31;
		bool is_extended = word >> 21 & 1;

		if ((word & 31) != wanted)
			continue;
		if (!table->origin &&
		    (word & 0xffc00000) == 0x8b000000) { /* add, with a register */
			table->origin = arm64_address(code, step, base);
			table->shift = word >> 10 & 7;
			table->is_signed = is_extended && word >> 15 & 1;
			wanted = word >> 16 & 31;
		} else if ((word & 0x3f200c00) == 0x38200800) { /* a load, with an index */
			table->address = arm64_address(code, step, base);
			table->entry_size = 1 << (word >> 30);
			table->is_signed |= word >> 23 & 1;
			table->count = has_guard(code) ? arm64_count(code) : 0;
			break;
		}
	}
	return table->address && table->count && (table->origin || table->entry_size == 8);
}

bool jump_table_find(const struct binary *binary, const instruction_list *code,
		     const struct instruction *jump, struct jump_table *table)
{
	struct switch_code around = { binary, code->items, jump, jump };
	uint16_t machine = binary->elf.header.e_machine;

	*table = (struct jump_table){};
	while (around.run > earliest(&around, REACH) && around.run[-1].flow == FLOW_ONWARD)
		around.run--;
	if (binary->elf.header.e_type == ET_REL)
		return false;
	if (machine == EM_X86_64)
		return find_x86_table(&around, table);
	return machine == EM_AARCH64 && find_arm64_table(&around, table);
}

uint64_t jump_table_target(const struct binary *binary, const struct jump_table *table,
			   uint32_t index)
{
	struct cursor bytes = binary_bytes_at(
		binary, table->address + (uint64_t)index * table->entry_size, table->entry_size);
	unsigned int unused = 64 - 8 * table->entry_size;
	uint64_t entry = table->entry_size == 1	  ? cursor_u8(&bytes)
			 : table->entry_size == 2 ? cursor_u16(&bytes)
						  : cursor_word(&bytes, table->entry_size);

	if (table->is_signed)
		entry = (int64_t)(entry << unused) >> unused;
	return bytes.overrun ? 0 : table->origin + (entry << table->shift);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A switch tests its index, loads an entry and jumps, all within a few instructions. Only the
 * table's address may have been put in a register long before, outside a loop.
 */
#include "symbols/jump_tables.h"

#include "elf/module_code.h"
#include "symbols/machine_arm64.h"
#include "symbols/machine_x86.h"

enum { REACH = 12, ADDRESS_REACH = 4096 };

struct switch_code {
	const struct binary *binary;
	const struct instruction *first, *jump;
	const struct instruction *run; /* from here on, nothing branches before the jump */
	const struct instruction *guard; /* the branch behind the test of the index, or NULL */
};

#define for_each_before(step, last, first)                                                         \
	for (const struct instruction *(step) = (last); (step) > (first) && (step)--;)

static const struct instruction *earliest(const struct switch_code *code,
					  const struct instruction *from, size_t reach)
{
	return from - MIN((size_t)(from - code->first), reach);
}

/* The branch that comes right before the run, or else one that jumps to it. */
static const struct instruction *find_guard(const struct switch_code *code,
					    const instruction_list *all)
{
	if (code->run - code->first >= 2 && code->run[-1].flow == FLOW_BRANCH)
		return code->run - 1;
	vector_for_each(step, all)
		if (step > code->first && step->flow == FLOW_BRANCH &&
		    step->target == code->run->address)
			return step;
	return NULL;
}

static bool guard_goes_on(const struct switch_code *code)
{
	return code->guard + 1 == code->run;
}

static const struct relocated_pointer *relocation_of(const struct switch_code *code,
						     const struct instruction *step)
{
	return module_relocation_in(code->binary, (struct code_range){ step->address, step->size });
}

enum { X86_NO_REGISTER = 16, X86_RIP };

/* An instruction with an opcode of one byte, read as if it had a ModRM byte. */
struct x86_form {
	uint8_t opcode, reg, base;
	uint8_t scale; /* 0 without an index */
	int64_t displacement;
	struct cursor rest;
};

static struct x86_form x86_form_of(const struct switch_code *code, const struct instruction *step)
{
	struct cursor bytes = binary_bytes_at(code->binary, step->address, step->size);
	const struct relocated_pointer *relocation = relocation_of(code, step);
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
	if (relocation)
		form.displacement = (int64_t)relocation->value;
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
	for_each_before(step, user, earliest(code, user, ADDRESS_REACH)) {
		struct x86_form form = x86_form_of(code, step);

		if (form.opcode == LEA && form.base == X86_RIP && form.reg == use->base)
			return step->address + step->size + form.displacement + use->displacement;
	}
	return 0;
}

/* cmp $LAST, INDEX; ja DEFAULT, or jbe RUN */
static uint32_t x86_count(const struct switch_code *code)
{
	enum { JBE = 0x76, JA = 0x77 };
	struct cursor branch = binary_bytes_at(code->binary, code->guard->address, 2);
	struct x86_form test = x86_form_of(code, code->guard - 1);
	uint8_t opcode = cursor_u8(&branch);

	if (opcode == 0x0f)
		opcode = cursor_u8(&branch) - 0x10;
	if (opcode != (guard_goes_on(code) ? JA : JBE) || (test.reg & 7) != 7)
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

/*
 * jmp *TABLE(,INDEX,4). Code that may lie anywhere counts from the GOT, which it keeps in a
 * register: mov TABLE(GOT,INDEX,4), ENTRY; add GOT, ENTRY; jmp *ENTRY
 */
static bool find_i386_table(const struct switch_code *code, struct jump_table *table)
{
	enum { ADD_TO_OPERAND = 0x01, ADD = 0x03, MOV = 0x8b };
	uint64_t got = binary_got(code->binary);

	table->entry_size = 4;
	for_each_before(step, code->jump + 1, code->run) {
		struct x86_form form = x86_form_of(code, step);

		if (form.opcode == ADD || form.opcode == ADD_TO_OPERAND)
			table->origin = got;
		if (form.scale != 4 ||
		    (step != code->jump && form.opcode != MOV && form.opcode != ADD))
			continue;
		table->address =
			(uint32_t)(form.displacement + (form.base == X86_NO_REGISTER ? 0 : got));
		table->is_signed = table->origin;
		return true;
	}
	return false;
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

	for_each_before(step, user, earliest(code, user, ADDRESS_REACH)) {
		const struct relocated_pointer *relocation = relocation_of(code, step);
		uint32_t word = arm64_word(code, step);
		int64_t distance = (int64_t)((int32_t)(word << 8) >> 13) * 4 + (word >> 29 & 3);

		if ((word & 31) != reg)
			continue;
		if (relocation && arm64_takes_address(word))
			return relocation->value + offset;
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

/* In turn: adds or subs with a constant and with a register, the same for ands, and ccmp. */
static bool arm64_sets_flags(uint32_t word)
{
	return (word & 0x3f000000) == 0x31000000 || (word & 0x3f000000) == 0x2b000000 ||
	       (word & 0x7f800000) == 0x72000000 || (word & 0x7f000000) == 0x6a000000 ||
	       (word & 0x3f000000) == 0x3a000000;
}

/* cmp INDEX, LAST; b.hi DEFAULT, or b.ls RUN */
static uint32_t arm64_count(const struct switch_code *code)
{
	enum { B_HI = 0x54000008, B_LS = 0x54000009 };

	if ((arm64_word(code, code->guard) & 0xff00001f) != (guard_goes_on(code) ? B_HI : B_LS))
		return 0;
	for_each_before(step, code->guard, earliest(code, code->guard, REACH)) {
		uint32_t word = arm64_word(code, step);

		if ((word & 0x7fc00000) == 0x71000000)
			return (word >> 10 & 0xfff) + 1;
		if (step->flow != FLOW_ONWARD || arm64_sets_flags(word))
			break;
	}
	return 0;
}

/* ldrb ENTRY, [TABLE, INDEX]; adr ORIGIN; add TARGET, ORIGIN, ENTRY, lsl 2; br TARGET */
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
			break;
		}
	}
	return table->address && (table->origin || table->entry_size == 8);
}

static bool find_table(const struct switch_code *code, struct jump_table *table)
{
	uint16_t machine = code->binary->elf.header.e_machine;

	if (machine == EM_386)
		return find_i386_table(code, table);
	if (machine == EM_X86_64)
		return find_x86_table(code, table);
	return machine == EM_AARCH64 && find_arm64_table(code, table);
}

bool jump_table_find(const struct binary *binary, const instruction_list *code,
		     const struct instruction *jump, struct jump_table *table)
{
	struct switch_code around = { binary, code->items, jump, .run = jump };

	*table = (struct jump_table){};
	while (around.run > earliest(&around, jump, REACH) && around.run[-1].flow == FLOW_ONWARD)
		around.run--;
	if (!find_table(&around, table))
		return false;
	around.guard = find_guard(&around, code);
	if (around.guard)
		table->count = binary->elf.header.e_machine == EM_AARCH64 ? arm64_count(&around)
									  : x86_count(&around);
	return true;
}

uint64_t jump_table_target(const struct binary *binary, const struct jump_table *table,
			   uint32_t index)
{
	struct code_range place = { table->address + (uint64_t)index * table->entry_size,
				    table->entry_size };
	const struct relocated_pointer *relocation = module_relocation_in(binary, place);
	struct cursor bytes = binary_bytes_at(binary, place.start, place.size);
	unsigned int unused = 64 - 8 * table->entry_size;
	uint64_t entry = table->entry_size == 1	  ? cursor_u8(&bytes)
			 : table->entry_size == 2 ? cursor_u16(&bytes)
						  : cursor_word(&bytes, table->entry_size);

	if (relocation)
		entry = relocation->value;
	else if (table->is_signed)
		entry = (int64_t)(entry << unused) >> unused;
	return bytes.overrun ? 0 : table->origin + (entry << table->shift);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* arm64's instructions. All have four bytes, so a table of bit patterns serves as the decoder. */
#include "symbols/machine_arm64.h"

#define NOP 0xd503201fU
#define TRAP 0xd4200020U /* brk 1, which LLVM puts where no path may lead */

struct pattern {
	uint32_t mask, bits;
};

static const struct transfer {
	struct pattern pattern;
	enum flow flow;
	uint8_t first_bit, bit_count; /* of the signed distance, in instructions */
} transfers[] = {
	{ { 0xfc000000, 0x14000000 }, FLOW_JUMP, 0, 26 }, /* b */
	{ { 0xfc000000, 0x94000000 }, FLOW_CALL, 0, 26 }, /* bl */
	{ { 0xff000000, 0x54000000 }, FLOW_BRANCH, 5, 19 }, /* b.cond */
	{ { 0x7e000000, 0x34000000 }, FLOW_BRANCH, 5, 19 }, /* cbz, cbnz */
	{ { 0x7e000000, 0x36000000 }, FLOW_BRANCH, 5, 14 }, /* tbz, tbnz */
	{ { 0xfffff000, 0xd65f0000 }, FLOW_RETURN, 0, 0 }, /* ret, retaa, retab */
	{ { 0xfefff000, 0xd61f0000 }, FLOW_COMPUTED, 0, 0 }, /* br, and with authentication */
	{ { 0xfefff000, 0xd63f0000 }, FLOW_CALL, 0, 0 }, /* blr, likewise */
};

/* What the kernel neither steps over nor simulates. The first that matches decides. */
static const struct rule {
	struct pattern pattern;
	bool is_refused;
} rules[] = {
	{ { 0xffffffff, NOP }, false },	       { { 0xffffffff, 0xd50320ff }, false }, /* xpaclri */
	{ { 0xffffffbf, 0xd503211f }, false }, /* pacia1716, pacib1716 */
	{ { 0xffffff9f, 0xd503231f }, false }, /* paciaz, paciasp, pacibz, pacibsp */
	{ { 0xffffff3f, 0xd503241f }, false }, /* bti */
	{ { 0xfffff01f, 0xd503201f }, true }, /* every other hint */
	{ { 0xfff8f01f, 0xd500401f }, true }, /* msr with a number */
	{ { 0xfff00000, 0xd5100000 }, true }, /* msr with a register */
	{ { 0xffffffe0, 0xd53b4220 }, true }, /* mrs from DAIF */
	{ { 0xff000000, 0xd4000000 }, true }, /* svc, brk and other exceptions */
	{ { 0xfe9ff800, 0xd61f0800 }, true }, /* jumps, calls and returns with authentication */
	{ { 0x3b000000, 0x18000000 }, true }, /* loads relative to the instruction */
	{ { 0x3f800000, 0x08000000 }, true }, /* exclusive loads and stores */
	{ { 0x3b200c00, 0x19000400 }, true }, /* the steps of a memory copy or fill */
};

static bool matches(struct pattern pattern, uint32_t word)
{
	return (word & pattern.mask) == pattern.bits;
}

/* The top bits of adr and adrp hold a part of the distance. */
static uint16_t operation_of(uint32_t word)
{
	return (arm64_takes_address(word) ? word & 0x9f000000 : word) >> 22;
}

struct instruction arm64_decode_word(uint32_t word, uint64_t address)
{
	struct instruction instruction = { address, .size = sizeof(word), .is_trap = word == TRAP,
					   .operation = operation_of(word) };

	for (const struct transfer *kind = transfers; kind < transfers + ARRAY_SIZE(transfers);
	     kind++) {
		unsigned int unused = 32 - kind->bit_count;

		if (!matches(kind->pattern, word))
			continue;
		instruction.flow = kind->flow;
		if (kind->bit_count)
			instruction.target +=
				address +
				4 * (int64_t)((int32_t)(word >> kind->first_bit << unused) >>
					      unused);
		else
			instruction.pointer.base = register_numbered(
				architecture_of_elf(EM_AARCH64, true), word >> 5 & 31);
	}
	return instruction;
}

static int decode(struct cursor code, uint64_t address, bool is_64_bit maybe_unused,
		  instruction_list *list, struct diag *diag)
{
	if (address % sizeof(uint32_t) || code.left % sizeof(uint32_t))
		return 0;
	for (; code.left; address += sizeof(uint32_t))
		if (vector_push(list, arm64_decode_word(arm64_take_word(&code), address)))
			return diag_no_memory(diag);
	return 1;
}

static size_t padding_size(struct cursor code)
{
	return arm64_take_word(&code) == NOP ? sizeof(uint32_t) : 0;
}

static const char *obstacle(struct cursor code, bool is_64_bit maybe_unused)
{
	uint32_t word = arm64_take_word(&code);

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if (matches(rules[i].pattern, word))
			return rules[i].is_refused ? SKIP_OPCODE : NULL;
	return NULL;
}

/* Go's scratch register is x27. */
static size_t go_scratch_size(struct cursor code)
{
	static const struct pattern setters[] = {
		{ 0x1c00001f, 0x1000001b }, /* adrp, mov, add and the like, with a constant */
		{ 0x1f00001f, 0x0b00001b }, /* add or sub, with a register */
		{ 0x3f00001f, 0x1800001b }, /* a load of a constant */
	};
	uint32_t word = arm64_take_word(&code);

	for (size_t i = 0; i < ARRAY_SIZE(setters); i++)
		if (matches(setters[i], word))
			return sizeof(word);
	return 0;
}

static bool may_jump_to(struct cursor code, int64_t offset)
{
	for (uint64_t at = 0; code.left >= sizeof(uint32_t); at += sizeof(uint32_t)) {
		struct instruction step = arm64_decode_word(arm64_take_word(&code), at);

		if (flow_is_direct_jump(step.flow) && step.target == (uint64_t)offset)
			return true;
	}
	return false;
}

const struct instruction_set arm64_instructions = { decode, padding_size, obstacle, go_scratch_size,
						    may_jump_to };

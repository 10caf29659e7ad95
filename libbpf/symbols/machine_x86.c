/* SPDX-License-Identifier: BSD-2-Clause */
/* The instructions of x86: which ones uprobes cannot step over, and which are padding. */
#include <string.h>

#include "symbols/machine_x86.h"

#define SKIP_PREFIX                                                                                \
	"the kernel cannot step over its instruction, which has a lock or segment prefix"

static const uint8_t refused_prefixes[] = { 0x26, 0x2e, 0x36, 0x3e, 0xf0 };
static const uint8_t other_prefixes[] = { 0x64, 0x65, 0x66, 0x67, 0xf2, 0xf3 };

/* Ports, traps, interrupt control, and what 64-bit mode has dropped. */
static const uint8_t refused_opcodes[] = { 0x06, 0x07, 0x0e, 0x16, 0x17, 0x1e, 0x1f, 0x27,
					   0x2f, 0x37, 0x3f, 0x60, 0x61, 0x62, 0x6c, 0x6d,
					   0x6e, 0x6f, 0x82, 0x9a, 0xcc, 0xcd, 0xce, 0xcf,
					   0xd4, 0xd5, 0xd6, 0xe4, 0xe5, 0xe6, 0xe7, 0xea,
					   0xec, 0xed, 0xee, 0xef, 0xf1, 0xf4, 0xfa, 0xfb };

/* Calls, jumps, returns and the like, other than the conditional jumps. */
static const uint8_t emulated_opcodes[] = { 0x90, 0x9d, 0xc2, 0xc3, 0xca, 0xcb, 0xe8, 0xe9, 0xeb };

#define is_among(byte, list) (memchr(list, byte, sizeof(list)) != NULL)

/*
 * The kernel takes a vector instruction for the plain one that has the same opcode. So it refuses
 * some, and would replace others by a jump, which breaks the program.
 */
static bool is_misread(uint8_t opcode)
{
	return is_among(opcode, refused_opcodes) || is_among(opcode, emulated_opcodes) ||
	       (opcode & 0xf0) == 0x70;
}

static const char *obstacle(struct cursor code, bool is_64_bit)
{
	uint8_t byte;

	do {
		byte = cursor_u8(&code);
		if (is_among(byte, refused_prefixes))
			return SKIP_PREFIX;
	} while (is_among(byte, other_prefixes) || (is_64_bit && is_rex_prefix(byte)));
	if (!is_64_bit)
		return NULL;
	if (byte != VEX_2 && byte != VEX_3 && byte != EVEX)
		return is_among(byte, refused_opcodes) ? SKIP_OPCODE : NULL;
	cursor_take(&code, byte == VEX_2 ? 1 : byte == VEX_3 ? 2 : 3);
	return is_misread(cursor_u8(&code)) ? SKIP_OPCODE : NULL;
}

/* Assemblers pad with one-byte and long no-ops, lengthened by size and segment prefixes. */
static size_t padding_size(struct cursor code)
{
	size_t available = code.left;
	uint8_t byte;

	do
		byte = cursor_u8(&code);
	while (byte == 0x66 || byte == 0x2e);
	if (byte == 0x0f && cursor_u8(&code) == 0x1f)
		x86_skip_operand(&code);
	else if (byte != 0x90)
		return 0;
	return code.overrun ? 0 : available - code.left;
}

/* For 32 bits, the GNU assembler also copies esi or edi to itself, mostly with lea. */
static size_t i386_padding_size(struct cursor code)
{
	enum { MOV = 0x89, LEA = 0x8d, HAS_INDEX = 4, NO_INDEX = 0x20, ESI = 6 };
	struct cursor rest = code;
	uint8_t opcode = cursor_u8(&rest), operand, mode, reg, base;

	if (opcode == 0x2e)
		opcode = cursor_u8(&rest);
	if (opcode != LEA && opcode != MOV)
		return padding_size(code);
	operand = cursor_u8(&rest);
	mode = operand >> 6;
	reg = operand >> 3 & 7;
	base = mode != 3 && (operand & 7) == HAS_INDEX ? cursor_u8(&rest) ^ NO_INDEX : operand & 7;
	if (reg < ESI || base != reg || (opcode == MOV) != (mode == 3) ||
	    (mode == 1 && cursor_u8(&rest)) || (mode == 2 && cursor_u32(&rest)))
		return 0;
	return rest.overrun ? 0 : code.left - rest.left;
}

/* Takes each byte for the last of an opcode. A jump's distance counts from the jump's end. */
static bool may_jump_to(struct cursor code, int64_t offset)
{
	for (int64_t at = 1; code.left; at++) {
		uint8_t opcode = cursor_u8(&code);
		struct cursor operand = code;
		bool is_short =
			opcode == 0xeb || (opcode & 0xf0) == 0x70 || (opcode & 0xfc) == 0xe0;
		bool is_near = opcode == 0xe9 || (opcode & 0xf0) == 0x80;

		if ((is_short && at + 1 + (int8_t)cursor_u8(&operand) == offset) ||
		    (is_near && at + 4 + (int32_t)cursor_u32(&operand) == offset))
			return true;
	}
	return false;
}

const struct instruction_set x86_instructions = { x86_decode, padding_size, obstacle,
						  .may_jump_to = may_jump_to };
const struct instruction_set i386_instructions = { x86_decode, i386_padding_size, obstacle,
						   .may_jump_to = may_jump_to };

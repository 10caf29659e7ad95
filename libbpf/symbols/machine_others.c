/* SPDX-License-Identifier: BSD-2-Clause */
/* The few instructions that decide where a function is entered, on machines with no decoder. */
#include "symbols/machine_others.h"

#include "insn/registers.h"

/* How instructions lie in memory. `width` bytes hold every jump's opcode and distance. */
static const struct layout {
	uint16_t machine;
	uint8_t alignment, width;
	uint8_t bias; /* how far behind its start a jump's distance counts from */
} layouts[] = {
	{ EM_ARM, 4, 4, 8 },   { EM_LOONGARCH, 4, 4, 0 }, { EM_PPC64, 4, 4, 0 },
	{ EM_RISCV, 2, 4, 0 }, { EM_S390, 2, 6, 0 },
};

static const struct jump {
	uint16_t machine;
	uint64_t mask, bits;
	/* The parts of the signed distance, from the highest. Its unit is the alignment. */
	struct bit_range {
		uint8_t first, count;
	} distance[8];
} jumps[] = {
	/* clang-format off */
	{ EM_ARM, 0x0f000000, 0x0a000000, { { 0, 24 } } }, /* b */
	{ EM_LOONGARCH, 0xfc000000, 0x50000000, { { 0, 10 }, { 10, 16 } } }, /* b */
	{ EM_LOONGARCH, 0xf0000000, 0x40000000, { { 0, 5 }, { 10, 16 } } }, /* beqz, bceqz... */
	{ EM_LOONGARCH, 0xf8000000, 0x58000000, { { 10, 16 } } }, /* beq, bne */
	{ EM_LOONGARCH, 0xf0000000, 0x60000000, { { 10, 16 } } }, /* blt, bge... */
	{ EM_PPC64, 0xfc000003, 0x48000000, { { 2, 24 } } }, /* b */
	{ EM_PPC64, 0xfc000003, 0x40000000, { { 2, 14 } } }, /* bc */
	{ EM_RISCV, 0x0fff, 0x006f, { { 31, 1 }, { 12, 8 }, { 20, 1 }, { 21, 10 } } }, /* j */
	{ EM_RISCV, 0x007f, 0x0063, { { 31, 1 }, { 7, 1 }, { 25, 6 }, { 8, 4 } } }, /* beq... */
	{ EM_RISCV, 0xe003, 0xa001, /* c.j */
	  { { 12, 1 }, { 8, 1 }, { 9, 2 }, { 6, 1 }, { 7, 1 }, { 2, 1 }, { 11, 1 }, { 3, 3 } } },
	{ EM_RISCV, 0xc003, 0xc001, /* c.beqz, c.bnez */
	  { { 12, 1 }, { 5, 2 }, { 2, 1 }, { 10, 2 }, { 3, 2 } } },
	{ EM_S390, 0xff0f00000000, 0xa70400000000, { { 16, 16 } } }, /* brc */
	{ EM_S390, 0xff0e00000000, 0xa70600000000, { { 16, 16 } } }, /* brct, brctg */
	{ EM_S390, 0xfe0000000000, 0x840000000000, { { 16, 16 } } }, /* brxh, brxle */
	{ EM_S390, 0xff00000000c4, 0xec0000000044, { { 16, 16 } } }, /* cij, cgrj, brxhg... */
	{ EM_S390, 0xff0f00000000, 0xc00400000000, { { 0, 32 } } }, /* brcl */
	{ EM_S390, 0xff0f00000000, 0xcc0600000000, { { 0, 32 } } }, /* brcth */
	/* clang-format on */
};

/* Bytes past the end count as 0, as the last instruction may be a short one. */
static uint64_t word_at(struct cursor code, size_t width, bool is_big_endian)
{
	uint64_t word = 0;

	for (size_t i = 0; i < width; i++)
		word |= (uint64_t)cursor_u8(&code) << 8 * (is_big_endian ? width - 1 - i : i);
	return word;
}

static int64_t distance_of(const struct jump *jump, uint64_t word)
{
	const struct bit_range *top = jump->distance;
	int64_t distance = -(int64_t)(word >> (top->first + top->count - 1) & 1);

	for (const struct bit_range *part = top; part < top + ARRAY_SIZE(jump->distance); part++) {
		int64_t range = 1LL << part->count;

		distance = distance * range + (int64_t)(word >> part->first & (range - 1));
	}
	return distance;
}

static bool jumps_by(const struct layout *layout, uint64_t word, int64_t bytes)
{
	for (const struct jump *jump = jumps; jump < jumps + ARRAY_SIZE(jumps); jump++)
		if (jump->machine == layout->machine && (word & jump->mask) == jump->bits &&
		    distance_of(jump, word) * layout->alignment + layout->bias == bytes)
			return true;
	return false;
}

bool other_code_may_jump_to(uint16_t machine, struct cursor code, int64_t offset)
{
	const struct layout *layout = layouts;
	bool is_big_endian = code.swapped != HOST_IS_BIG_ENDIAN;

	while (layout->machine != machine)
		if (++layout == layouts + ARRAY_SIZE(layouts))
			return true;
	for (; code.left; offset -= layout->alignment) {
		if (jumps_by(layout, word_at(code, layout->width, is_big_endian), offset))
			return true;
		cursor_take(&code, layout->alignment);
	}
	return false;
}

/* The first two instructions of a powerpc64 function, unless it needs no table of contents. */
static bool sets_toc(struct cursor code)
{
	enum { ADDIS_R2_R12 = 0x3c4c, LIS_R2 = 0x3c40, ADDI_R2_R2 = 0x3842 };
	uint32_t first = cursor_u32(&code) >> 16, second = cursor_u32(&code) >> 16;

	return (first == ADDIS_R2_R12 || first == LIS_R2) && second == ADDI_R2_R2;
}

uint64_t code_local_entry(const struct binary *binary, uint64_t function)
{
	if (binary->elf.header.e_machine == EM_PPC64 &&
	    sets_toc(binary_bytes_at(binary, function, 8)))
		return function + 8;
	return function;
}

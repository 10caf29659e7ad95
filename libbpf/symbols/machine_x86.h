/* SPDX-License-Identifier: BSD-2-Clause */
/* What machine_x86.c shares with the decoder in machine_x86_decode.c. */
#pragma once

#include "symbols/machine_code.h"

/* The first bytes of vector instructions, in 64-bit code. */
enum { VEX_2 = 0xc5, VEX_3 = 0xc4, EVEX = 0x62 };

static inline bool is_rex_prefix(uint8_t byte)
{
	return (byte & 0xf0) == 0x40;
}

/* Moves past a ModRM byte, and the index byte and displacement that it announces. */
static inline void x86_skip_operand(struct cursor *code)
{
	uint8_t operand = cursor_u8(code), mode = operand >> 6, base = operand & 7;

	if (mode != 3 && base == 4)
		base = cursor_u8(code) & 7;
	cursor_take(code, mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
}

int x86_decode(struct cursor code, uint64_t address, bool is_64_bit, instruction_list *list,
	       struct diag *diag);

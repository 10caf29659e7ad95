/* SPDX-License-Identifier: BSD-2-Clause */
/* What machine_arm64.c shares with the readers of jump tables and of patch sites. */
#pragma once

#include "symbols/machine_code.h"

/* Instructions are little-endian, whatever the data is. */
static inline uint32_t arm64_take_word(struct cursor *code)
{
	code->swapped = HOST_IS_BIG_ENDIAN;
	return cursor_u32(code);
}

/* Whether it is adr or adrp. */
static inline bool arm64_takes_address(uint32_t word)
{
	return (word & 0x1f000000) == 0x10000000;
}

struct instruction arm64_decode_word(uint32_t word, uint64_t address);

/* SPDX-License-Identifier: BSD-2-Clause */
/* What machine_arm64.c shares with the reader of jump tables. */
#pragma once

#include "symbols/machine_code.h"

/* Instructions are little-endian, whatever the data is. */
static inline uint32_t arm64_take_word(struct cursor *code)
{
	code->swapped = HOST_IS_BIG_ENDIAN;
	return cursor_u32(code);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Testing and writing raw bytes. To read numbers from bytes, use base/cursor.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* If the first byte is 0 and every byte equals the next, all are 0. memcmp() is fast at that. */
static inline bool all_zero(const void *bytes, size_t size)
{
	const char *start = bytes;

	return !size || (!start[0] && memcmp(start, start + 1, size - 1) == 0);
}

/* Writes the low `size` bytes of a number, at most 8, at any alignment. */
static inline void store_number(void *destination, size_t size, uint64_t number, bool big_endian)
{
	uint8_t *bytes = destination;

	for (size_t i = 0; i < size; i++, number >>= 8)
		bytes[big_endian ? size - 1 - i : i] = (uint8_t)number;
}

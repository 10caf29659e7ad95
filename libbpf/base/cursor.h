/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A bounded reader of binary data. Reading past the end yields zeros and sets `overrun`, which
 * stays set: a parser reads a whole record and checks once.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cursor {
	const uint8_t *at;
	size_t left;
	bool swapped; /* the data has the other byte order */
	bool overrun;
};

static inline struct cursor cursor_over(const void *data, size_t size, bool swapped)
{
	return (struct cursor){ .at = data, .left = size, .swapped = swapped };
}

/* Consumes `size` bytes and returns their start, or NULL if fewer are left. */
static inline const void *cursor_take(struct cursor *cursor, uint64_t size)
{
	const uint8_t *start = cursor->at;

	if (cursor->overrun || size > cursor->left) {
		cursor->overrun = true;
		cursor->left = 0;
		return NULL;
	}
	if (size)
		cursor->at += size;
	cursor->left -= size;
	return start;
}

static inline struct cursor cursor_at(const void *data, size_t size, bool swapped, uint64_t offset)
{
	struct cursor cursor = cursor_over(data, size, swapped);

	cursor_take(&cursor, offset);
	return cursor;
}

/* Consumes `size` bytes, and returns a cursor that reads only those. */
static inline struct cursor cursor_split(struct cursor *cursor, uint64_t size)
{
	struct cursor part = *cursor;

	cursor_take(cursor, size);
	part.overrun = cursor->overrun;
	part.left = part.overrun ? 0 : size;
	return part;
}

static inline void cursor_read(struct cursor *cursor, void *destination, size_t size)
{
	const void *source = cursor_take(cursor, size);

	if (source)
		memcpy(destination, source, size);
	else
		memset(destination, 0, size);
}

static inline uint8_t cursor_u8(struct cursor *cursor)
{
	uint8_t value;

	cursor_read(cursor, &value, sizeof(value));
	return value;
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
	uint16_t value;

	cursor_read(cursor, &value, sizeof(value));
	return cursor->swapped ? __builtin_bswap16(value) : value;
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	uint32_t value;

	cursor_read(cursor, &value, sizeof(value));
	return cursor->swapped ? __builtin_bswap32(value) : value;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	uint64_t value;

	cursor_read(cursor, &value, sizeof(value));
	return cursor->swapped ? __builtin_bswap64(value) : value;
}

/* An address or an offset, of 4 or 8 bytes. */
static inline uint64_t cursor_word(struct cursor *cursor, size_t size)
{
	return size == 8 ? cursor_u64(cursor) : cursor_u32(cursor);
}

/* The next NUL-terminated string. If the NUL is missing, returns "" and sets `overrun`. */
static inline const char *cursor_string(struct cursor *cursor)
{
	size_t length = cursor->left ? strnlen((const char *)cursor->at, cursor->left) : 0;
	const char *text = cursor_take(cursor, (uint64_t)length + 1);

	return text ?: "";
}

static inline uint64_t cursor_leb128(struct cursor *cursor, bool is_signed)
{
	unsigned int shift = 0;
	uint64_t value = 0;
	uint8_t byte;

	do {
		byte = cursor_u8(cursor);
		if (shift < 64) {
			value |= (uint64_t)(byte & 0x7f) << shift;
			shift += 7;
		}
	} while (byte & 0x80);
	return is_signed && shift < 64 && (byte & 0x40) ? value | UINT64_MAX << shift : value;
}

static inline uint64_t cursor_uleb128(struct cursor *cursor)
{
	return cursor_leb128(cursor, false);
}

/* Whether `size` bytes from `offset` lie within `total`, without overflow. */
static inline bool range_within(uint64_t offset, uint64_t size, uint64_t total)
{
	return offset <= total && size <= total - offset;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The arena of arena.h: a bump allocator over a linked list of blocks. */
#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer each piece is a block of its own, so that overruns are seen. */
#if defined(__SANITIZE_ADDRESS__)
#define BLOCK_SIZE 0
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define BLOCK_SIZE 0
#endif
#endif
#ifndef BLOCK_SIZE
#define BLOCK_SIZE 8000
#endif

enum { ALIGNMENT = 8 };

struct arena_block {
	struct arena_block *next;
	_Alignas(ALIGNMENT) char bytes[];
};

static char *add_block(struct arena *arena, size_t size)
{
	struct arena_block *block = malloc(sizeof(*block) + size);

	if (!block)
		return NULL;
	block->next = arena->blocks;
	arena->blocks = block;
	return block->bytes;
}

static void *reserve(struct arena *arena, size_t size)
{
	char *piece;

	if (size > PTRDIFF_MAX / 2)
		return NULL;
	if (size >= arena->room) {
		/* A large piece gets its own block, so the current block stays in use. */
		if (size + 1 > BLOCK_SIZE / 4)
			return add_block(arena, size);
		piece = add_block(arena, BLOCK_SIZE);
		if (!piece)
			return NULL;
		arena->next = piece;
		arena->room = BLOCK_SIZE;
	}
	size = round_up(size, ALIGNMENT);
	piece = arena->next;
	arena->next += size;
	arena->room -= size;
	return piece;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
	void *piece = __builtin_mul_overflow(count, size, &size) ? NULL : reserve(arena, size);

	return piece ? memset(piece, 0, size) : NULL;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
	char *copy = size < SIZE_MAX ? reserve(arena, size + 1) : NULL;

	if (!copy)
		return NULL;
	if (size)
		memcpy(copy, bytes, size);
	copy[size] = '\0';
	return copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return arena_copy(arena, text, strlen(text));
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vsnprintf(NULL, 0, format, arguments);
	va_end(arguments);
	text = length < 0 ? NULL : reserve(arena, (size_t)length + 1);
	if (!text)
		return NULL;
	va_start(arguments, format);
	vsnprintf(text, (size_t)length + 1, format, arguments);
	va_end(arguments);
	return text;
}

void arena_free(struct arena *arena)
{
	struct arena_block *block = arena->blocks;

	*arena = (struct arena){};
	while (block) {
		struct arena_block *next = block->next;

		free(block);
		block = next;
	}
}

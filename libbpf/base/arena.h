/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An arena allocator: memory is handed out piece by piece, and freed all at once. A zeroed arena is
 * empty. It has nothing to do with BPF's arena maps.
 */
#pragma once

#include <stddef.h>

#include "base/compiler.h"

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t room;
};

/* Zeroed and aligned to 8 bytes. NULL only if memory ran out, even for a count of 0. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);

#define arena_new(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* The copy is followed by a NUL, so this also turns part of a string into a string. */
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
char *arena_strdup(struct arena *arena, const char *text);
char *arena_printf(struct arena *arena, const char *format, ...) printf_like(2, 3);
void arena_free(struct arena *arena);

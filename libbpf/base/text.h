/* SPDX-License-Identifier: BSD-2-Clause */
/* Small string helpers, and glob matching. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/compiler.h"

static inline bool text_equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

/* What follows `prefix`, or NULL if the text does not start with it. */
static inline const char *text_after(const char *text, const char *prefix)
{
	size_t length = 0;

	while (text[length] && text[length] == prefix[length])
		length++;
	return prefix[length] ? NULL : text + length;
}

static inline bool text_starts_with(const char *text, const char *prefix)
{
	return text_after(text, prefix) != NULL;
}

bool text_ends_with(const char *text, const char *suffix);

/* Copies what fits, and always terminates. */
void text_copy(char *destination, size_t size, const char *source);

/* The same for at most the first `length` characters. */
static inline void text_copy_n(char *destination, size_t size, const char *source, size_t length)
{
	text_copy(destination, length < size ? length + 1 : size, source);
}

/* The start of the line that contains `within`, or that ends there. */
static inline const char *text_line_start(const char *text, const char *within)
{
	const char *newline = memrchr(text, '\n', within - text);

	return newline ? newline + 1 : text;
}

/* Writes piece by piece into a buffer of at least one byte. What does not fit is cut off. */
struct text_writer {
	char *at;
	size_t room;
};

void text_put(struct text_writer *writer, const char *format, ...) printf_like(2, 3);

/* Replaces the first `length` bytes of a string in a buffer, and cuts off what no longer fits. */
void text_splice(char *buffer, size_t size, size_t length, const char *replacement);

/* A pattern has `*` for any run of characters and `?` for one. */
bool glob_matches(const char *pattern, const char *text);

static inline bool is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?") != NULL;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Small string helpers, and glob matching. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

static inline bool text_equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

/* What follows `prefix`, or NULL if the text does not start with it. */
static inline const char *text_after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline bool text_starts_with(const char *text, const char *prefix)
{
	return text_after(text, prefix) != NULL;
}

bool text_ends_with(const char *text, const char *suffix);

/* Copies what fits, and always terminates. */
void text_copy(char *destination, size_t size, const char *source);

/* Replaces the first `length` bytes of a string in a buffer. What no longer fits is cut off its
 * end. */
void text_splice(char *buffer, size_t size, size_t length, const char *replacement);

/* A pattern has `*` for any run of characters and `?` for one. */
bool glob_matches(const char *pattern, const char *text);

static inline bool is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?") != NULL;
}

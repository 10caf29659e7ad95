/* SPDX-License-Identifier: BSD-2-Clause */
/* Making and comparing strings. */
#pragma once

#include "support/common.h"

/* Formats a string that the caller frees. */
char *format_text(const char *format, ...) printf_like(1, 2) __attribute__((returns_nonnull));

/* Formats a string that is never freed, so it stays valid until the program ends. */
const char *lasting_text(const char *format, ...) printf_like(1, 2)
	__attribute__((returns_nonnull));

/* Returns a copy of the text up to the first character that is in `stops`. The caller frees it. */
char *text_before(const char *text, const char *stops) __attribute__((returns_nonnull));

/* Returned by value, so that `duration_text(n).text` can be an argument. */
struct short_text {
	char text[32];
};

/* Formats a duration to three digits, with a unit: "812ns", "1.50us", "20.0ms" or "3600s". */
struct short_text duration_text(double nanoseconds);

/* NULL if the variable is unset or empty. */
static inline const char *setting_from_environment(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* A btf_dump_printf_fn_t whose context is a FILE. */
void print_to_stream(void *stream, const char *format, va_list arguments) printf_like(2, 0);

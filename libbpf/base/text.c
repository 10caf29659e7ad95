/* SPDX-License-Identifier: BSD-2-Clause */
/* The helpers of text.h that are too long to be inline. */
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

bool text_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), wanted = strlen(suffix);

	return length >= wanted && text_equal(text + length - wanted, suffix);
}

void text_copy(char *destination, size_t size, const char *source)
{
	size_t length;

	if (!size)
		return;
	length = strnlen(source, size - 1);
	memcpy(destination, source, length);
	destination[length] = '\0';
}

void text_put(struct text_writer *writer, const char *format, ...)
{
	va_list arguments;
	size_t length;

	va_start(arguments, format);
	length = vsnprintf(writer->at, writer->room, format, arguments);
	va_end(arguments);
	length = MIN(length, writer->room - 1);
	writer->at += length;
	writer->room -= length;
}

void text_splice(char *buffer, size_t size, size_t length, const char *replacement)
{
	size_t added = strnlen(replacement, size - 1);
	size_t kept = strnlen(buffer + length, size - 1 - added);

	memmove(buffer + added, buffer + length, kept);
	memcpy(buffer, replacement, added);
	buffer[added + kept] = '\0';
}

/* Only the latest star is ever retried: a longer match of an earlier one cannot help. */
bool glob_matches(const char *pattern, const char *text)
{
	const char *after_star = NULL, *retry = NULL;

	while (*text) {
		if (*pattern == '*') {
			after_star = ++pattern;
			retry = text;
		} else if (*pattern == '?' || *pattern == *text) {
			pattern++;
			text++;
		} else if (after_star) {
			pattern = after_star;
			text = ++retry;
		} else {
			return false;
		}
	}
	return pattern[strspn(pattern, "*")] == '\0';
}

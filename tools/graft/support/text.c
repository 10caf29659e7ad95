/* SPDX-License-Identifier: BSD-2-Clause */
/* Formatting into memory. */
#include "support/text.h"

static printf_like(1, 0) char *format_list(const char *format, va_list arguments)
{
	char *text;

	return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = format_list(format, arguments);
	va_end(arguments);
	return text;
}

const char *lasting_text(const char *format, ...)
{
	static word_list kept;
	va_list arguments;

	va_start(arguments, format);
	append(&kept, format_list(format, arguments));
	va_end(arguments);
	return kept.items[kept.count - 1];
}

char *text_before(const char *text, const char *stops)
{
	return checked(strndup(text, strcspn(text, stops)));
}

void print_to_stream(void *stream, const char *format, va_list arguments)
{
	vfprintf(stream, format, arguments);
}

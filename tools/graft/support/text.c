/* SPDX-License-Identifier: BSD-2-Clause */
/* Formats strings and durations in memory. */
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

struct short_text duration_text(double nanoseconds)
{
	static const char units[][3] = { "ns", "us", "ms", "s" };
	struct short_text result;
	double number = nanoseconds;
	size_t unit = 0;

	for (; number >= 999.5 && unit + 1 < ARRAY_SIZE(units); unit++)
		number /= 1000;
	snprintf(result.text, sizeof(result.text), "%.*f%s",
		 unit ? (number < 9.995) + (number < 99.95) : 0, number, units[unit]);
	return result;
}

void print_to_stream(void *stream, const char *format, va_list arguments)
{
	vfprintf(stream, format, arguments);
}

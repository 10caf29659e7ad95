/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes values to standard output as text or JSON, and escapes untrusted text. */
#include "support/output.h"

#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio_ext.h>

#include "support/messages.h"
#include "support/signals.h"
#include "support/text.h"

struct level {
	enum group group;
	bool has_items;
};

static bool is_json, has_colour;
static enum output_state state;
static VECTOR(struct level) levels;

/*
 * Writes at most PIPE_BUF bytes at a time, which a pipe with room takes without blocking. After a
 * failure, all further output is dropped.
 */
static ssize_t write_out(void *unused maybe_unused, const char *bytes, size_t size)
{
	for (size_t done = 0; done < size && state == OUTPUT_OPEN;) {
		ssize_t written;

		if (!await_room(STDOUT_FILENO)) {
			state = OUTPUT_FAILED;
			say_failure("the output is cut short: its reader has stopped reading");
			break;
		}
		written = write(STDOUT_FILENO, bytes + done, MIN(size - done, PIPE_BUF));
		if (written >= 0)
			done += written;
		else if (errno != EAGAIN && errno != EINTR)
			state = errno == EPIPE ? OUTPUT_CLOSED : OUTPUT_FAILED;
		if (state == OUTPUT_FAILED)
			say_failure("cannot write the output: %m");
	}
	return (ssize_t)size;
}

void output_start(bool json)
{
	static char buffer[64 * 1024];

	is_json = json;
	has_colour = !json && wants_colour(STDOUT_FILENO);
	stdout = checked(fopencookie(NULL, "w", (cookie_io_functions_t){ .write = write_out }));
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	__fsetlocking(stdout, FSETLOCKING_BYCALLER);
}

bool output_is_json(void)
{
	return is_json;
}

enum output_state output_flush(void)
{
	fflush(stdout);
	return state;
}

size_t output_pending(void)
{
	return __fpending(stdout);
}

void capture_begin(struct capture *capture, enum capture_style style)
{
	*capture = (struct capture){ stdout, is_json, .had_colour = has_colour };
	stdout = checked(open_memstream(&capture->text, &capture->size));
	if (style == CAPTURE_PLAIN)
		is_json = has_colour = false;
}

char *capture_end(struct capture *capture)
{
	bool failed = ferror(stdout);

	failed |= fclose(stdout) != 0;
	stdout = capture->outer;
	is_json = capture->was_json;
	has_colour = capture->had_colour;
	return checked(failed ? NULL : capture->text);
}

char *printable_text(const char *text)
{
	struct capture capture;

	capture_begin(&capture, CAPTURE_PLAIN);
	text_name(text, 0);
	return capture_end(&capture);
}

/* The length of the well-formed, printable UTF-8 character that starts here, or 0. */
static size_t printable_length(const unsigned char *at, size_t left)
{
	static const uint32_t least[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	size_t length = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 0;
	uint32_t point = *at & (0x7f >> length);

	if (*at < 0x80)
		return *at >= ' ' && *at != 0x7f;
	if (!length || length > left)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		point = point << 6 | (at[i] & 0x3f);
	}
	return point >= least[length] && point <= 0x10ffff && (point < 0xd800 || point > 0xdfff)
		       ? length
		       : 0;
}

/* Returns the number of columns written, counting each character as one. */
static int put_escaped(const char *text, size_t size, bool quoted)
{
	static const char special[] = "\n\t\r\\\"", letters[] = "ntr\\\"";
	const unsigned char *at = (const unsigned char *)text, *end = at + size;
	int columns = 0;

	while (at < end) {
		const char *known = memchr(special, *at, sizeof(special) - (quoted ? 1 : 2));
		size_t length = printable_length(at, end - at);

		if (known) {
			columns += printf("\\%c", letters[known - special]);
			at++;
		} else if (!length) {
			/* U+0080 to U+009F are controls, whose second byte is their code point. */
			at += is_json && end - at > 1 && at[0] == 0xc2 && (at[1] & 0xe0) == 0x80;
			columns += printf(is_json ? "\\u%04x" : "\\x%02x", *at++);
		} else {
			for (columns++; length; length--)
				putchar_unlocked(*at++);
		}
	}
	return columns;
}

void text_plain(const char *format, ...)
{
	va_list arguments;

	if (is_json)
		return;
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
}

void text_name(const char *name, int width)
{
	if (!is_json)
		for (int columns = put_escaped(name, strlen(name), false); columns < width;
		     columns++)
			putchar_unlocked(' ');
}

void text_heading(const char *name)
{
	if (has_colour)
		fputs("\033[1m", stdout);
	text_name(name, 0);
	if (has_colour)
		fputs("\033[m", stdout);
}

static const char *brackets_of(enum group group)
{
	if (group == GROUP_ARRAY)
		return "[]";
	return is_json || group == GROUP_STRUCT ? "{}" : NULL;
}

void group_begin(enum group group)
{
	append(&levels, (struct level){ .group = group });
	if (brackets_of(group))
		putchar_unlocked(brackets_of(group)[0]);
}

void group_end(void)
{
	enum group group = levels.items[--levels.count].group;

	if (brackets_of(group))
		putchar_unlocked(brackets_of(group)[1]);
}

void line_begin(void)
{
	group_begin(GROUP_SECTION);
}

void line_end(void)
{
	group_end();
	putchar_unlocked('\n');
}

void element(void)
{
	struct level *level = &levels.items[levels.count - 1];

	if (!is_json && level->group == GROUP_SECTION)
		putchar_unlocked(' ');
	else if (level->has_items)
		fputs(is_json ? "," : ", ", stdout);
	level->has_items = true;
}

void field(const char *name)
{
	element();
	put_word(name);
	putchar_unlocked(is_json ? ':' : '=');
}

void json_field(const char *name)
{
	if (is_json)
		field(name);
}

void put_unsigned(uint64_t number)
{
	printf("%" PRIu64, number);
}

void put_signed(int64_t number)
{
	printf("%" PRId64, number);
}

void put_hex(uint64_t number)
{
	printf(is_json ? "%" PRIu64 : "0x%" PRIx64, number);
}

void put_duration(uint64_t nanoseconds)
{
	if (is_json)
		put_unsigned(nanoseconds);
	else
		fputs(duration_text((double)nanoseconds).text, stdout);
}

static long double read_float(const char *text, size_t size)
{
	return size == sizeof(float)	? strtof(text, NULL)
	       : size == sizeof(double) ? strtod(text, NULL)
					: strtold(text, NULL);
}

void put_float(long double number, size_t size)
{
	char text[64];

	for (int digits = FLT_DIG; digits <= LDBL_DECIMAL_DIG; digits++) {
		snprintf(text, sizeof(text), "%.*Lg", digits, number);
		if (read_float(text, size) == number)
			break;
	}
	/* JSON has no number for these, and null would say that the value could not be fetched. */
	if (isfinite(number))
		fputs(text, stdout);
	else
		put_word(isnan(number) ? "nan" : text);
}

void put_bool(bool truth)
{
	fputs(truth ? "true" : "false", stdout);
}

void put_null(void)
{
	fputs(is_json ? "null" : "?", stdout);
}

void put_string(const char *text, size_t limit)
{
	putchar_unlocked('"');
	put_escaped(text, strnlen(text, limit), true);
	putchar_unlocked('"');
}

void put_word(const char *word)
{
	if (!word)
		put_null();
	else if (is_json)
		put_string(word, strlen(word));
	else
		text_name(word, 0);
}

void put_bytes(const void *bytes, size_t size)
{
	putchar_unlocked(is_json ? '"' : '<');
	for (size_t i = 0; i < size; i++)
		printf("%02x", ((const unsigned char *)bytes)[i]);
	putchar_unlocked(is_json ? '"' : '>');
}

void json_word(const char *name, const char *word)
{
	if (!is_json)
		return;
	field(name);
	put_word(word);
}

void json_unsigned(const char *name, uint64_t number)
{
	if (!is_json)
		return;
	field(name);
	put_unsigned(number);
}

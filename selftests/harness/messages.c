/* SPDX-License-Identifier: BSD-2-Clause */
/* Captures the library's log. Warnings and notices also go to stderr, to be seen on a failure. */
#include <bpf/libbpf.h>
#include <pthread.h>
#include <stdarg.h>

#include "harness/test.h"

struct transcript {
	FILE *stream;
	char *text;
	size_t size;
	int count;
};

enum { WARNINGS, NOTICES, EVERYTHING, TRANSCRIPT_COUNT };

static struct transcript transcripts[TRANSCRIPT_COUNT];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static libbpf_print_fn_t library_default;

static void append(struct transcript *transcript, const char *message)
{
	pthread_mutex_lock(&lock);
	if (!transcript->stream)
		transcript->stream = open_memstream(&transcript->text, &transcript->size);
	if (!transcript->stream)
		fail_test("out of memory");
	fputs(message, transcript->stream);
	fflush(transcript->stream);
	transcript->count++;
	pthread_mutex_unlock(&lock);
}

static int capture(enum libbpf_print_level level, const char *format, va_list arguments)
{
	char *message;
	int length = vasprintf(&message, format, arguments);

	if (length < 0)
		return length;
	append(&transcripts[EVERYTHING], message);
	if (level != LIBBPF_DEBUG) {
		append(&transcripts[level == LIBBPF_WARN ? WARNINGS : NOTICES], message);
		fputs(message, stderr);
	}
	free(message);
	return length;
}

void start_log_capture(void)
{
	libbpf_print_fn_t previous = libbpf_set_print(capture);

	if (!library_default)
		library_default = previous;
}

void stop_log_capture(void)
{
	libbpf_set_print(library_default);
}

static const char *copy_of(const struct transcript *transcript)
{
	return formatted("%s", transcript->text ? transcript->text : "");
}

const char *logged_warnings(void)
{
	return copy_of(&transcripts[WARNINGS]);
}

const char *logged_notices(void)
{
	return copy_of(&transcripts[NOTICES]);
}

const char *logged_text(void)
{
	return copy_of(&transcripts[EVERYTHING]);
}

int logged_warning_count(void)
{
	return transcripts[WARNINGS].count;
}

void clear_log(void)
{
	pthread_mutex_lock(&lock);
	for (int i = 0; i < TRANSCRIPT_COUNT; i++) {
		if (transcripts[i].stream)
			fclose(transcripts[i].stream);
		free(transcripts[i].text);
		transcripts[i] = (struct transcript){};
	}
	pthread_mutex_unlock(&lock);
}

void check_warning(const char *file, int line, ...)
{
	const char *warning = logged_warnings();
	const char *part;
	va_list parts;

	if (logged_warning_count() != 1)
		fail_at(file, line, "expected one warning, not %d:\n%s", logged_warning_count(),
			warning);
	va_start(parts, line);
	while ((part = va_arg(parts, const char *)))
		check_contains(file, line, warning, part, true);
	va_end(parts);
	clear_log();
}

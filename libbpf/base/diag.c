/* SPDX-License-Identifier: BSD-2-Clause */
/* Builds the text of a diagnostic, and reports it. */
#include "base/diag.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <bpf/graft.h>

#include "base/error_text.h"
#include "base/log.h"
#include "base/text.h"

static __thread char last_error[DIAG_TEXT_SIZE];

const char *graft_last_error(void)
{
	return last_error;
}

static printf_like(2, 0) void append_list(struct diag *diag, const char *format, va_list arguments)
{
	size_t used = strlen(diag->text);

	vsnprintf(diag->text + used, sizeof(diag->text) - used, format, arguments);
}

static void splice_text(struct diag *diag, size_t at, size_t length, const char *text)
{
	text_splice(diag->text + at, sizeof(diag->text) - at, length, text);
}

struct label {
	char text[ERROR_NAME_SIZE + sizeof(" ()")];
};

static struct label label_of(int code)
{
	char name[ERROR_NAME_SIZE];
	struct label label;

	snprintf(label.text, sizeof(label.text), " (%s)", error_name(code, name));
	return label;
}

static printf_like(3, 0) int record(struct diag *diag, int code, const char *format,
				    va_list arguments)
{
	const char *cause = strstr(format, ": ") ?: format + strlen(format);
	char labelled[DIAG_TEXT_SIZE], text[DIAG_TEXT_SIZE];

	diag->code = code < 0 ? code : -LIBBPF_ERRNO__INTERNAL;
	snprintf(labelled, sizeof(labelled), "%.*s%s%s", (int)(cause - format), format,
		 label_of(diag->code).text, cause);
	/* An argument may be the diagnostic's own earlier text. */
	vsnprintf(text, sizeof(text), labelled, arguments);
	text_copy(diag->text, sizeof(diag->text), text);
	return diag->code;
}

/* What the other calls return: a failure even if a caller forgot to record one. */
static int recorded_code(const struct diag *diag)
{
	return diag->code < 0 ? diag->code : -LIBBPF_ERRNO__INTERNAL;
}

int diag_record(struct diag *diag, int code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	code = record(diag, code, format, arguments);
	va_end(arguments);
	return code;
}

int diag_append_system(struct diag *diag)
{
	char cause[ERROR_DESCRIPTION_SIZE];

	libbpf_strerror(diag->code, cause, sizeof(cause));
	diag_append(diag, ": ", "%s", cause);
	if (diag->code == -EMFILE)
		diag_append(diag, "; ", "raise the limit with 'ulimit -n'");
	return recorded_code(diag);
}

int diag_record_system(struct diag *diag, int code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	record(diag, code, format, arguments);
	va_end(arguments);
	return diag_append_system(diag);
}

int diag_append(struct diag *diag, const char *separator, const char *format, ...)
{
	va_list arguments;

	splice_text(diag, strlen(diag->text), 0, separator);
	va_start(arguments, format);
	append_list(diag, format, arguments);
	va_end(arguments);
	return recorded_code(diag);
}

/* The start of a text names the subject and its end the cause, so it is the middle that goes. */
static void make_room_in_front(struct diag *diag, size_t size)
{
	static const char gap[] = "...";
	size_t room = sizeof(diag->text) - 1 - strlen(diag->text);

	if (size > room)
		splice_text(diag, sizeof(diag->text) / 2 - size, size - room + strlen(gap), gap);
}

int diag_prepend(struct diag *diag, const char *format, ...)
{
	/* A subject with an absurd name must not push the cause out. */
	char subject[DIAG_TEXT_SIZE / 4];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(subject, sizeof(subject), format, arguments);
	va_end(arguments);
	make_room_in_front(diag, strlen(subject) + strlen(": "));
	splice_text(diag, 0, 0, ": ");
	splice_text(diag, 0, 0, subject);
	return recorded_code(diag);
}

int diag_recode(struct diag *diag, int code)
{
	struct label old = label_of(diag->code);
	const char *at = strstr(diag->text, old.text);

	if (at)
		splice_text(diag, at - diag->text, strlen(old.text), label_of(code).text);
	diag->code = code;
	return code;
}

static int report_at(enum libbpf_print_level level, const struct diag *diag)
{
	int code = recorded_code(diag);

	text_copy(last_error, sizeof(last_error), diag->text);
	/* Names come from files, and must not reach a terminal as commands. */
	for (char *c = last_error; *c; c++)
		if (((unsigned char)*c < ' ' && *c != '\n' && *c != '\t') || *c == '\x7f')
			*c = '?';
	log_at(level, "%s", last_error);
	return with_errno(code);
}

int diag_report(const struct diag *diag)
{
	return report_at(LIBBPF_WARN, diag);
}

int diag_report_quietly(const struct diag *diag)
{
	return report_at(LIBBPF_DEBUG, diag);
}

int report_failure(int code, const char *format, ...)
{
	va_list arguments;
	DIAG(diag);

	va_start(arguments, format);
	record(&diag, code, format, arguments);
	va_end(arguments);
	return diag_report(&diag);
}

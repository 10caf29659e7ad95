/* SPDX-License-Identifier: BSD-2-Clause */
/* Records the parts of a diagnostic, and joins them into the line that is reported. */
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

/* A formatted message, with the positions at which its cause and its fix begin. */
struct divided {
	char text[2 * DIAG_TEXT_SIZE];
	const char *cause, *fix;
};

/*
 * `mark` points at a ": " or "; " in `format`. Formatting only the part before it gives its
 * position in the output. Terminates the output there, and returns what follows the separator.
 */
static const char *cut_at(struct divided *parts, const char *format, const char *mark,
			  va_list arguments)
{
	char start[DIAG_TEXT_SIZE];
	va_list copy;
	size_t length;

	if (!mark)
		return "";
	text_copy_n(start, sizeof(start), format, mark - format);
	va_copy(copy, arguments);
	length = vsnprintf(NULL, 0, start, copy);
	va_end(copy);
	if (length + strlen(": ") >= sizeof(parts->text))
		return "";
	parts->text[length] = '\0';
	return parts->text + length + strlen(": ");
}

/*
 * Formats a message and splits it into failure, cause and fix. The output goes to a buffer of its
 * own, because an argument may point into the diagnostic that is being replaced.
 */
static printf_like(2, 0) void divide(struct divided *parts, const char *format, va_list arguments,
				     bool has_failure)
{
	const char *cause = has_failure ? strstr(format, ": ") : NULL;
	const char *fix = cause || !has_failure ? strstr(cause ?: format, "; ") : NULL;
	va_list copy;

	va_copy(copy, arguments);
	vsnprintf(parts->text, sizeof(parts->text), format, copy);
	va_end(copy);
	parts->cause = has_failure ? cut_at(parts, format, cause, arguments) : parts->text;
	parts->fix = cut_at(parts, format, fix, arguments);
}

static void extend(char *part, size_t size, const char *separator, const char *more)
{
	size_t used = strlen(part);

	if (*more)
		snprintf(part + used, size - used, "%s%s", used ? separator : "", more);
}

static printf_like(3, 0) int record(struct diag *diag, int code, const char *format,
				    va_list arguments)
{
	struct divided parts;

	divide(&parts, format, arguments, true);
	diag_clear(diag);
	diag->code = code < 0 ? code : -LIBBPF_ERRNO__INTERNAL;
	text_copy(diag->failure, sizeof(diag->failure), parts.text);
	text_copy(diag->cause, sizeof(diag->cause), parts.cause);
	text_copy(diag->fix, sizeof(diag->fix), parts.fix);
	return diag->code;
}

/* The code for the functions below to return. It is a failure even if none was recorded. */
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
	diag_add_cause(diag, "%s", cause);
	if (diag->code == -EMFILE)
		diag_add_fix(diag, "raise the limit with 'ulimit -n'");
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

int diag_add_cause(struct diag *diag, const char *format, ...)
{
	struct divided parts;
	va_list arguments;

	va_start(arguments, format);
	divide(&parts, format, arguments, false);
	va_end(arguments);
	extend(diag->cause, sizeof(diag->cause), ": ", parts.cause);
	extend(diag->fix, sizeof(diag->fix), "; ", parts.fix);
	return recorded_code(diag);
}

int diag_add_fix(struct diag *diag, const char *format, ...)
{
	char fix[sizeof(diag->fix)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(fix, sizeof(fix), format, arguments);
	va_end(arguments);
	extend(diag->fix, sizeof(diag->fix), "; ", fix);
	return recorded_code(diag);
}

int diag_append(struct diag *diag, const char *separator, const char *format, ...)
{
	char more[DIAG_TEXT_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(more, sizeof(more), format, arguments);
	va_end(arguments);
	if (*diag->fix)
		extend(diag->fix, sizeof(diag->fix), separator, more);
	else
		extend(diag->cause, sizeof(diag->cause), separator, more);
	return recorded_code(diag);
}

/* If the subjects do not fit, drop the middle: the outermost and the innermost say the most. */
int diag_prepend(struct diag *diag, const char *format, ...)
{
	enum { KEPT = sizeof(diag->subject) / 2 - sizeof("...") };
	char subject[2 * sizeof(diag->subject) + sizeof(": ")];
	va_list arguments;
	size_t length;

	va_start(arguments, format);
	vsnprintf(subject, sizeof(diag->subject), format, arguments);
	va_end(arguments);
	extend(subject, sizeof(subject), ": ", diag->subject);
	length = strlen(subject);
	if (length < sizeof(diag->subject))
		text_copy(diag->subject, sizeof(diag->subject), subject);
	else
		snprintf(diag->subject, sizeof(diag->subject), "%.*s...%.*s", KEPT, subject, KEPT,
			 subject + length - KEPT);
	return recorded_code(diag);
}

static struct message join(const struct diag *diag, bool with_code)
{
	struct message message = { "" };
	struct text_writer line = { message.text, sizeof(message.text) };
	char name[ERROR_NAME_SIZE];

	text_put(&line, "%s%s%s", diag->subject, *diag->subject ? ": " : "", diag->failure);
	if (diag->column)
		text_put(&line, " at column %u", diag->column);
	if (with_code && diag->code)
		text_put(&line, " (%s)", error_name(diag->code, name));
	text_put(&line, "%s%s%s%s", *diag->cause ? ": " : "", diag->cause, *diag->fix ? "; " : "",
		 diag->fix);
	return message;
}

struct message diag_message(const struct diag *diag)
{
	return join(diag, true);
}

struct message diag_reason(const struct diag *diag)
{
	return join(diag, false);
}

static int report_at(enum libbpf_print_level level, const struct diag *diag)
{
	int code = recorded_code(diag);

	text_copy(last_error, sizeof(last_error), diag_message(diag).text);
	/*
	 * Names come from untrusted files, so replace control characters that a terminal would
	 * obey.
	 */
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

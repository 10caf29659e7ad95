/* SPDX-License-Identifier: BSD-2-Clause */
/* The asserts that Check lacks, and a hook that cleans up after any assert fails. */
#include <regex.h>
#include <stdarg.h>

#include "harness/runner.h"
#include "harness/test.h"

void __wrap__ck_assert_failed(const char *file, int line, const char *expression,
			      const char *format, ...);
void __real__ck_assert_failed(const char *file, int line, const char *expression,
			      const char *format, ...);

/*
 * Every failed assert comes here first. Check would end the process without the test's cleanups,
 * and would refuse a long message, so the details go to stderr.
 */
void __wrap__ck_assert_failed(const char *file, int line, const char *expression,
			      const char *format, ...)
{
	va_list arguments;

	if (format) {
		va_start(arguments, format);
		vfprintf(stderr, format, arguments);
		va_end(arguments);
		fputc('\n', stderr);
	}
	stop_intercepting();
	run_cleanups();
	__real__ck_assert_failed(file, line, format ? "failed" : expression, NULL);
}

void fail_at(const char *file, int line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	_ck_assert_failed(file, line, "failed", NULL);
	abort();
}

int occurrences(const char *text, const char *part)
{
	int count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

void check_contains(const char *file, int line, const char *text, const char *part, bool wanted)
{
	if (!text)
		fail_at(file, line, "expected a text, not NULL");
	if ((strstr(text, part) != NULL) != wanted)
		fail_at(file, line, "%s \"%s\" in:\n%s", wanted ? "expected" : "did not expect",
			part, text);
}

void check_text(const char *file, int line, const char *text, const char *expected)
{
	if (!text || strcmp(text, expected) != 0)
		fail_at(file, line, "expected:\n%s\nbut found:\n%s", expected,
			text ? text : "NULL");
}

void check_matches(const char *file, int line, const char *text, const char *pattern)
{
	regex_t expression;
	bool matches;

	if (regcomp(&expression, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
		fail_at(file, line, "/%s/ is not a regular expression", pattern);
	matches = text && regexec(&expression, text, 0, NULL, 0) == 0;
	regfree(&expression);
	if (!matches)
		fail_at(file, line, "expected /%s/ in:\n%s", pattern, text ? text : "NULL");
}

void check_failure(const char *file, int line, const char *call, long result, int code)
{
	int found = errno;

	if (result != -code || found != code)
		fail_at(file, line, "%s gave %ld with errno %d; expected error %d (%s)", call,
			result, found, code, strerror(code));
}

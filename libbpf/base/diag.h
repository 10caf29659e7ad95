/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Diagnostics: how a failure travels from where it happens to the one warning that the user sees.
 *
 * A public function declares a `struct diag` and passes it down. The code that fails records what
 * failed, why, and the fix, and its callers add the subject. The parts are kept separate until the
 * public function reports them as one line:
 *
 *   map 'nets': the kernel refused it (EINVAL): too big; shrink it
 *   `- subject  `- failure             `- code  `- cause `- fix
 *
 * Error codes are negative throughout. Every function here returns the recorded code, so you can
 * write `return diag_fail(...)`. None of them allocates memory.
 */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/compiler.h"

enum { DIAG_TEXT_SIZE = 1024 };

struct diag {
	int code;
	/* The column of a mistake in a probe specification, counted from 1; or 0. */
	unsigned int column;
	char subject[DIAG_TEXT_SIZE / 4];
	char failure[DIAG_TEXT_SIZE / 2];
	char cause[DIAG_TEXT_SIZE];
	char fix[DIAG_TEXT_SIZE / 2];
};

/*
 * Declares an empty diagnostic. Zeroing all 2 KiB of it would slow down every call that succeeds.
 */
#define DIAG(name)                                                                                 \
	struct diag name;                                                                          \
	diag_clear(&(name))

static inline void diag_clear(struct diag *diag)
{
	diag->code = 0;
	diag->column = 0;
	diag->subject[0] = diag->failure[0] = diag->cause[0] = diag->fix[0] = '\0';
}

/* Returned by value, so that `diag_message(diag).text` can be an argument. */
struct message {
	char text[DIAG_TEXT_SIZE];
};

/* Join the parts into a line. diag_reason() omits the code, for quoting inside another message. */
struct message diag_message(const struct diag *diag) cold_path;
struct message diag_reason(const struct diag *diag) cold_path;

/* Tells the compiler and the analyser that a recorded code is never taken for success. */
static inline int diag_negative(int code)
{
	if (code >= 0)
		__builtin_unreachable();
	return code;
}

/*
 * Records a failure, replacing any earlier one. The format is "FAILURE", "FAILURE: CAUSE" or
 * "FAILURE: CAUSE; FIX". It is split at its own ": " and "; ", never at those in its arguments.
 */
#define diag_fail(diag, code, ...) diag_negative(diag_record(diag, code, __VA_ARGS__))

/* Adds to the cause. The format is "CAUSE" or "CAUSE; FIX". */
#define diag_because(diag, ...) diag_negative(diag_add_cause(diag, __VA_ARGS__))

/* Adds to the fix. */
#define diag_hint(diag, ...) diag_negative(diag_add_fix(diag, __VA_ARGS__))

/* Adds an enclosing subject in front, such as the map or program that was being worked on. */
#define diag_within(diag, ...) diag_negative(diag_prepend(diag, __VA_ARGS__))

/* As diag_fail(), with the system's description of the code as the cause. */
#define diag_system(diag, code, ...) diag_negative(diag_record_system(diag, code, __VA_ARGS__))

/* Appends the system's description of the recorded code, when no better cause was found. */
#define diag_because_system(diag) diag_negative(diag_append_system(diag))

#define diag_no_memory(diag) diag_fail(diag, -ENOMEM, "out of memory")

/* Changes the code, for cases where libbpf's interface promises a different errno. */
static inline int diag_recode(struct diag *diag, int code)
{
	return diag->code = code;
}

/* Logs the message as one warning, keeps it for graft_last_error(), and sets errno. */
int diag_report(const struct diag *diag) cold_path;

/* As diag_report(), but logs at debug level: for failures that callers provoke on purpose. */
int diag_report_quietly(const struct diag *diag) cold_path;

/* As diag_report(), for a public function that returns a pointer. */
static inline void *diag_report_null(const struct diag *diag)
{
	diag_report(diag);
	return NULL;
}

/* The last step of a public function: reports `result` if it is a failure. */
static inline int diag_result(const struct diag *diag, int result)
{
	return result < 0 ? diag_report(diag) : result;
}

/* As diag_result(), but first adds a subject to a failure. */
#define diag_result_within(diag, result, ...)                                                      \
	({                                                                                         \
		int result_ = (result);                                                            \
                                                                                                   \
		result_ < 0 ? diag_result(diag, diag_within(diag, __VA_ARGS__)) : result_;         \
	})

/* As diag_result(), but the code `ordinary` is an expected answer, and is logged at debug level. */
static inline int diag_result_expecting(const struct diag *diag, int result, int ordinary)
{
	return result < 0 && result == ordinary ? diag_report_quietly(diag)
						: diag_result(diag, result);
}

/* Records and reports in one step, for a public function that checks its own arguments. */
int report_failure(int code, const char *format, ...) printf_like(2, 3) cold_path;

/* For public calls that fail as a matter of course, as lookups do: only sets errno. */
static inline int with_errno(int result)
{
	if (result < 0)
		errno = -result;
	return result;
}

static inline void *null_with_errno(int code)
{
	errno = -code;
	return NULL;
}

/* Programs from before libbpf 1.0 may pass a destructor an error code that is cast to a pointer. */
static inline bool is_null_or_error(const void *pointer)
{
	return !pointer || (unsigned long)pointer >= (unsigned long)-4095;
}

/*
 * Whether memory or descriptors ran out. Such a "shortage" must fail the call. It must never select
 * a fallback, or be remembered as a missing feature.
 */
static inline bool is_shortage(int code)
{
	return code == -ENOMEM || code == -EMFILE || code == -ENFILE;
}

/* The functions behind the macros above. */
int diag_record(struct diag *diag, int code, const char *format, ...) printf_like(3, 4) cold_path;
int diag_record_system(struct diag *diag, int code, const char *format, ...) printf_like(3, 4)
	cold_path;
int diag_add_cause(struct diag *diag, const char *format, ...) printf_like(2, 3) cold_path;
int diag_add_fix(struct diag *diag, const char *format, ...) printf_like(2, 3) cold_path;
/* Appends `separator` and more text to the fix or, if there is no fix yet, to the cause. */
int diag_append(struct diag *diag, const char *separator, const char *format, ...) printf_like(3, 4)
	cold_path;
int diag_append_system(struct diag *diag) cold_path;
int diag_prepend(struct diag *diag, const char *format, ...) printf_like(2, 3) cold_path;

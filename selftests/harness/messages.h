/* SPDX-License-Identifier: BSD-2-Clause */
/* Lets a test look at what the library logs. The log is captured from the start of each test. */
#pragma once

/* The text of the warnings, of the notices (LIBBPF_INFO), and of all levels, since last cleared. */
const char *logged_warnings(void);
const char *logged_notices(void);
const char *logged_text(void);

int logged_warning_count(void);
void clear_log(void);

/* Puts the library's own print function back, and takes it away again. */
void stop_log_capture(void);
void start_log_capture(void);

/* Exactly one warning was logged, and it holds each of these strings. Clears the log. */
#define assert_warning(...) check_warning(__FILE__, __LINE__, __VA_ARGS__, (const char *)NULL)

#define assert_no_warning() assert_text(logged_warnings(), "")

/* Some message, of any level, holds this string. */
#define assert_logged(part) assert_contains(logged_text(), part)

__attribute__((sentinel)) void check_warning(const char *file, int line, ...);

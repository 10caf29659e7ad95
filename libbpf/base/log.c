/* SPDX-License-Identifier: BSD-2-Clause */
/* The log callback, and the default one that writes to stderr. */
#include "base/log.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static enum libbpf_print_level default_level = LIBBPF_INFO;

static void read_default_level(void)
{
	static const char names[][8] = {
		[LIBBPF_WARN] = "warn",
		[LIBBPF_INFO] = "info",
		[LIBBPF_DEBUG] = "debug",
	};
	const char *wanted = getenv("LIBBPF_LOG_LEVEL");

	if (!wanted)
		return;
	for (size_t level = 0; level < ARRAY_SIZE(names); level++) {
		if (strcasecmp(wanted, names[level]) == 0) {
			default_level = level;
			return;
		}
	}
	fprintf(stderr, "libbpf: ignoring LIBBPF_LOG_LEVEL=%s: use warn, info or debug\n", wanted);
}

static bool shown_by_default(enum libbpf_print_level level)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, read_default_level);
	return level <= default_level;
}

static printf_like(2, 0) int print_to_stderr(enum libbpf_print_level level, const char *format,
					     va_list arguments)
{
	return shown_by_default(level) ? vfprintf(stderr, format, arguments) : 0;
}

static _Atomic(libbpf_print_fn_t) printer = print_to_stderr;

libbpf_print_fn_t libbpf_set_print(libbpf_print_fn_t fn)
{
	return atomic_exchange(&printer, fn);
}

bool log_enabled(enum libbpf_print_level level)
{
	libbpf_print_fn_t print = atomic_load(&printer);

	return print == print_to_stderr ? shown_by_default(level) : print != NULL;
}

void log_print(enum libbpf_print_level level, const char *format, ...)
{
	libbpf_print_fn_t print = atomic_load(&printer);
	int saved = errno;
	va_list arguments;

	if (!print)
		return;
	va_start(arguments, format);
	print(level, format, arguments);
	va_end(arguments);
	errno = saved;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Writes notices, failures, progress and the library's log to standard error. */
#include "support/messages.h"

#include <limits.h>

#include <bpf/libbpf.h>

#include "base/clock.h"
#include "support/file.h"
#include "support/signals.h"
#include "support/text.h"

/* A step that ends sooner shows no progress at all. */
enum { PROGRESS_DELAY_MS = 300, PROGRESS_INTERVAL_MS = 100 };

static bool is_verbose, is_muted, progress_shown;

bool is_capable_terminal(int fd)
{
	return isatty(fd) && !text_equal(setting_from_environment("TERM") ?: "dumb", "dumb");
}

bool wants_colour(int fd)
{
	return is_capable_terminal(fd) && !setting_from_environment("NO_COLOR");
}

/*
 * Writes standard error without blocking signals for ever. What cannot be written is dropped, as
 * there is nowhere to report that.
 */
static ssize_t write_error(void *unused maybe_unused, const char *bytes, size_t size)
{
	static bool is_given_up;

	for (size_t done = 0; done < size && !is_given_up;) {
		ssize_t written;

		is_given_up = !await_room(STDERR_FILENO);
		written = is_given_up
				  ? 0
				  : write(STDERR_FILENO, bytes + done, MIN(size - done, PIPE_BUF));
		if (written < 0 && errno != EAGAIN && errno != EINTR)
			break;
		done += MAX(written, 0);
	}
	return (ssize_t)size;
}

static void erase_progress(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

static void say(bool failure, const char *text)
{
	bool red = failure && wants_colour(STDERR_FILENO);
	size_t length = strlen(text);

	erase_progress();
	fprintf(stderr, "%s %s%s", red ? "\033[1;31mgraft:\033[m" : "graft:", text,
		length && text[length - 1] == '\n' ? "" : "\n");
}

static printf_like(2, 0) void say_list(bool failure, const char *format, va_list arguments)
{
	auto_free char *text = NULL;

	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	say(failure, text ? text_after(text, "libbpf: ") ?: text : format);
}

void notice(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say_list(false, format, arguments);
	va_end(arguments);
}

void say_failure(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say_list(true, format, arguments);
	va_end(arguments);
}

/*
 * The library's log callback. A verifier's log is long, so without --verbose a notice replaces it.
 */
static printf_like(2, 0) int relay(enum libbpf_print_level level, const char *format,
				   va_list arguments)
{
	bool is_log = strstr(format, "-- BEGIN PROG LOAD LOG --");

	if (!is_verbose && (is_muted || level == LIBBPF_DEBUG || stop_signal_pending()))
		return 0;
	if (!is_verbose && is_log)
		notice("the verifier rejected a program; --verbose shows its whole log");
	else
		say_list(level == LIBBPF_WARN, format, arguments);
	return 0;
}

void messages_start(bool verbose)
{
	is_verbose = verbose;
	if (is_writable(STDERR_FILENO)) {
		stderr = checked(
			fopencookie(NULL, "w", (cookie_io_functions_t){ .write = write_error }));
		setvbuf(stderr, NULL, _IONBF, 0);
	}
	libbpf_set_print(relay);
}

void mute_library(bool muted)
{
	is_muted = muted;
}

int show_progress(void *unused maybe_unused, const char *step, size_t done, size_t total)
{
	static int64_t next_check, first_drawing;
	int64_t now = now_ms();

	if (done >= total) {
		erase_progress();
		first_drawing = 0;
		return 0;
	}
	if (!first_drawing)
		first_drawing = now + PROGRESS_DELAY_MS;
	if (now < next_check)
		return 0;
	next_check = now + PROGRESS_INTERVAL_MS;
	if (now >= first_drawing && is_capable_terminal(STDERR_FILENO)) {
		fprintf(stderr, "\rgraft: %s: %d%%\033[K", step, (int)(100.0 * done / total));
		progress_shown = true;
	}
	return stop_signal_pending();
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* What the command says on standard error: notices, failures, progress, and the library's log. */
#pragma once

#include "support/common.h"

enum { EXIT_USAGE = 2 };

void messages_start(bool verbose);
void notice(const char *format, ...) printf_like(1, 2);
void say_failure(const char *format, ...) printf_like(1, 2);

/* Says what failed and yields -1. The library has said so already when one of its calls fails. */
#define fail(...) (say_failure(__VA_ARGS__), -1)

/* While muted, the library's warnings are left for the caller to fetch with graft_last_error(). */
void mute_library(bool muted);

/* A graft_progress_fn. It draws on a terminal only, and gives up when a signal asks to stop. */
int show_progress(void *unused, const char *step, size_t done, size_t total);

/* Whether a stream is a terminal that can move its cursor, and one that wants colour. */
bool is_capable_terminal(int fd);
bool wants_colour(int fd);

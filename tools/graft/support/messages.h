/* SPDX-License-Identifier: BSD-2-Clause */
/* What the command says on standard error: notices, failures, progress, and the library's log. */
#pragma once

#include "support/common.h"

enum { EXIT_USAGE = 2 };

void messages_start(bool verbose);
void notice(const char *format, ...) printf_like(1, 2);
void say_failure(const char *format, ...) printf_like(1, 2);

/*
 * Prints an error and yields -1. It is not needed after a failed library call, which has logged its
 * own.
 */
#define fail(...) (say_failure(__VA_ARGS__), -1)

/*
 * While the library is muted, its messages are not printed. The caller can still get a failure's
 * with graft_last_error().
 */
void mute_library(bool muted);

/*
 * A graft_progress_fn. It draws only on a terminal, and cancels the step when a signal asks to
 * stop.
 */
int show_progress(void *unused, const char *step, size_t done, size_t total);

/* Whether a descriptor is a terminal that can move its cursor, and whether it should get colour. */
bool is_capable_terminal(int fd);
bool wants_colour(int fd);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Signals that ask the command to stop are blocked and read from a descriptor, so that it always
 * ends by its ordinary way out, which takes everything down.
 */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Blocks them and SIGCHLD, ignores SIGPIPE, and returns the descriptor, or -1. */
int signals_capture(void);

/* The number of one that has come and has not been read, or 0. */
int stop_signal_pending(void);

/* In a child, before exec: puts back what the command was started with. */
void signals_restore(void);

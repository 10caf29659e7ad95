/* SPDX-License-Identifier: BSD-2-Clause */
/* Signal handling for the samples that run until Ctrl-C. */
#pragma once

#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
	interrupted = number;
}

static inline void run_until_interrupted(void)
{
	signal(SIGINT, note_interrupt);
	signal(SIGTERM, note_interrupt);
	setlinebuf(stdout);
	fprintf(stderr, "Running; Ctrl-C stops.\n");
}

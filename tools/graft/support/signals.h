/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Every signal that would kill the command is blocked and read from a descriptor, so that it always
 * ends by its ordinary way out, which takes everything down.
 */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/signalfd.h>

/* A wait that cannot poll the signalfd checks for a pending signal this often. */
enum { SIGNAL_CHECK_MS = 100 };

/* Blocks them and SIGCHLD, ignores SIGPIPE, and returns the descriptor, or -1. */
int signals_capture(void);

/* The number of one that has come and has not been read, or 0. */
int stop_signal_pending(void);

/* The exit status after a failure: as a shell has it if such a signal was the cause. */
int failure_status(int otherwise);

/* Reads the next signal, and says whether there was one. */
bool signal_take(int fd, struct signalfd_siginfo *signal);

/* After the probes are down: whether the user has since pressed Ctrl-C, to skip the rest. */
bool interrupted_by_user(int fd);

/* Whether it is one of the usual ways to end a program, and not a surprise such as SIGXCPU. */
bool is_request_to_stop(int signal);
bool is_from_terminal(const struct signalfd_siginfo *signal);

/*
 * Waits until a write will not block, which no signal would end. False if a signal has come, and
 * the reader has since taken nothing for two seconds.
 */
bool await_room(int fd);

/*
 * Lets signals kill the process, or blocks them again. Use it around a wait that may never end,
 * while there is nothing to clean up.
 */
void signals_let_through(bool through);

/* Puts back what the command was started with, as a child needs before exec. */
void signals_restore(void);

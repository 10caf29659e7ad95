/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Every signal that would kill the command is blocked and read from a signalfd. The command
 * therefore always exits by its normal path, which detaches and cleans up everything.
 */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/signalfd.h>

/* A wait that cannot poll the signalfd checks for a pending signal this often. */
enum { SIGNAL_CHECK_MS = 100 };

/* Blocks those signals and SIGCHLD, and ignores SIGPIPE. Returns the signalfd, or -1. */
int signals_capture(void);

/* Returns the number of such a signal that is pending, or 0. */
int stop_signal_pending(void);

/* Returns the exit status after a failure, which is 128 plus the signal if one is pending. */
int failure_status(int otherwise);

/* Reads the next signal, and says whether there was one. */
bool signal_take(int fd, struct signalfd_siginfo *signal);

/*
 * Whether the user has pressed Ctrl-C since the probes were detached, to skip the remaining output.
 */
bool interrupted_by_user(int fd);

/*
 * Whether the signal is one of the usual ways to end a program, rather than a surprise such as
 * SIGXCPU.
 */
bool is_request_to_stop(int signal);
bool is_from_terminal(const struct signalfd_siginfo *signal);

/*
 * Waits until a write to `fd` will not block, because blocked signals could not interrupt one.
 * Returns false if a signal has come and the reader has since read nothing for two seconds.
 */
bool await_room(int fd);

/*
 * Lets signals kill the process, or blocks them again. Use it around a wait that may never end,
 * while there is nothing to clean up.
 */
void signals_let_through(bool through);

/*
 * Restores the signal mask and handlers that the command started with, as a child needs before
 * exec.
 */
void signals_restore(void);

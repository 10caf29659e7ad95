/* SPDX-License-Identifier: BSD-2-Clause */
/* Runs other programs: the command that is traced, and the compiler. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct child {
	pid_t pid; /* 0 once it has ended, or if there is none */
	int gate; /* a pipe; writing to it lets the child exec */
	int status; /* as a shell reports it: the exit status, or 128 plus the signal */
};

/* Forks the child, which waits before its exec until child_release(). A failure sets the status. */
int child_start(struct child *child, char *const *argv);
int child_release(struct child *child);

/* Reaps the child if it has ended, and returns whether it has. */
bool child_ended(struct child *child);

/*
 * Sends the signal, which may be 0, to the child and its descendants, and kills those that do not
 * end soon after. It does nothing if the child has already ended.
 */
void child_stop(struct child *child, int signal);

/*
 * Runs a program with its output redirected to a file, until it ends or a signal asks us to stop.
 * Returns its status, or -1.
 */
int run_into(const char *const *argv, const char *output_path);

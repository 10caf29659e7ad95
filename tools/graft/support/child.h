/* SPDX-License-Identifier: BSD-2-Clause */
/* Other programs: the one that is traced, and the compiler. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct child {
	pid_t pid; /* 0 once it has ended, or if there is none */
	int gate; /* written to release it */
	int status; /* as a shell has it: the exit status, or 128 plus the signal */
};

/* Starts it, and holds it just short of exec until it is released. A failure sets the status. */
int child_start(struct child *child, char *const *argv);
int child_release(struct child *child);

/* Collects its status if it has ended, and says whether it has. */
bool child_ended(struct child *child);

/*
 * Unless the child has ended: sends it and all that it has started the signal, which may be 0, and
 * kills those that do not end soon after.
 */
void child_stop(struct child *child, int signal);

/* Runs a program, its output in a file, until it ends or a signal comes. Gives its status or -1. */
int run_into(const char *const *argv, const char *output_path);

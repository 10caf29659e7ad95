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

/* Sends the signal, unless that is 0, and kills the child if it does not end soon after. */
void child_stop(struct child *child, int signal);

/* Runs a program with its output in a file, passing stop signals on. Gives its status or -1. */
int run_into(const char *const *argv, const char *output_path);

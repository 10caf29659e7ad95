/* SPDX-License-Identifier: BSD-2-Clause */
/* The program that is traced: started early, and held just short of exec until the probes are up.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct child {
	pid_t pid; /* 0 once it has ended, or if there is none */
	int gate; /* written to release it */
	int status; /* as a shell has it: the exit status, or 128 plus the signal */
};

/* On failure the status says why, as a shell's would. */
int child_start(struct child *child, char *const *argv);
void child_release(struct child *child);

/* Collects its status if it has ended, and says whether it has. */
bool child_ended(struct child *child);

/* Sends the signal, unless that is 0, and kills the child if it does not end soon after. */
void child_stop(struct child *child, int signal);

int shell_status(int wait_status);

/* SPDX-License-Identifier: BSD-2-Clause */
/* A temporary directory. One that a killed run left behind is removed when the next is made. */
#pragma once

/* A zeroed struct means that the directory has not been made. */
struct scratch {
	char *path;
	int lock; /* holds the flock() that shows that this run is alive */
};

/* Returns 0, or -1 after printing the error. */
int scratch_make(struct scratch *scratch);
void scratch_remove(struct scratch *scratch);

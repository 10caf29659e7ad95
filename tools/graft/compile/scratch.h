/* SPDX-License-Identifier: BSD-2-Clause */
/* A temporary folder. One that a killed run has left is removed when the next is made. */
#pragma once

/* A zeroed one has not been made. */
struct scratch {
	char *path;
	int lock; /* shows that its run is alive */
};

/* Returns 0, or -1 after saying why not. */
int scratch_make(struct scratch *scratch);
void scratch_remove(struct scratch *scratch);

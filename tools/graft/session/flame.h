/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Writes call chains as a flame graph, for --flame. The SVG file has no script, and refers to
 * nothing outside itself.
 */
#pragma once

#include "session/folded.h"

struct flame_graph {
	const char *path, *title;
	int fd; /* -1 without --flame */
	bool weighs_time; /* the weights are nanoseconds */
	struct chain_set chains;
};

/*
 * Opens the file before the run, so that a mistake in its name does not waste the run. Its old
 * contents stay until flame_write().
 */
int flame_open(struct flame_graph *graph);
int flame_write(struct flame_graph *graph);
void flame_release(struct flame_graph *graph);

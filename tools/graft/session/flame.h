/* SPDX-License-Identifier: BSD-2-Clause */
/* --flame: call chains as an SVG file that has no script, and refers to nothing outside itself. */
#pragma once

#include "session/folded.h"

struct flame_graph {
	const char *path, *title;
	int fd; /* -1 if none is wanted */
	bool weighs_time; /* the weights are nanoseconds */
	struct chain_set chains;
};

/* Opens the file before the run, which a mistake in its name would waste. It is not yet emptied. */
int flame_open(struct flame_graph *graph);
int flame_write(struct flame_graph *graph);
void flame_release(struct flame_graph *graph);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The manual's examples, by the names that follow the language in their opening fences. */
#pragma once

#include "harness/test.h"

const char *example_path(const char *name);

/* The message with that index, from 0, on one line. A page indents the lines that continue one. */
const char *example_message(const char *name, int index);

/*
 * Runs the commands of a terminal session, each of which must print what the page shows. "..."
 * stands for the rest of a line, or alone for several lines. Times, addresses, the thread and CPU
 * of a hit and the widths of columns may differ. Every other number must be the page's.
 */
void replay_session(const char *name);

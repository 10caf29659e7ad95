/* SPDX-License-Identifier: BSD-2-Clause */
/* The manual's examples, by the names that follow the language in their opening fences. */
#pragma once

#include "harness/test.h"

const char *example_path(const char *name);

/* The message with that index, from 0, on one line. A page indents the lines that continue one. */
const char *example_message(const char *name, int index);

/*
 * Runs the commands of a terminal session, and holds their output against the page's. Numbers and
 * the widths of columns may differ, and a line "..." stands for any lines.
 */
void replay_session(const char *name);

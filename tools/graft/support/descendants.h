/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds and signals all descendants of a command, even those that have moved to another session. */
#pragma once

/*
 * Makes this process the parent of any descendant that is orphaned from now on. Call it before
 * starting the command.
 */
void descendants_adopt(void);

/* Sends each descendant the signal, which may be 0, and returns how many there are. */
int descendants_signal(int signal);

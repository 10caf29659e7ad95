/* SPDX-License-Identifier: BSD-2-Clause */
/* All processes that a command has started, however deep, even if they moved to another session. */
#pragma once

/* Before starting the command: from now on, what loses its parent becomes this process's child. */
void descendants_adopt(void);

/* Sends each the signal, which may be 0, and returns how many there are. */
int descendants_signal(int signal);

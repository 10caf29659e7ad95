/* SPDX-License-Identifier: BSD-2-Clause */
/* A picture on the terminal that is standard output, which each new one replaces. */
#pragma once

#include "support/common.h"

/* The most lines that a picture can have now. */
size_t screen_height(void);

/* `lines` each end in a newline. What is too wide or too many is cut off. */
void screen_draw(const char *lines);

/* Leaves the last picture as ordinary output, so that what follows comes below it. */
void screen_leave(void);

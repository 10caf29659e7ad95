/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Shows a "picture", a block of lines on standard output's terminal, which each new picture
 * replaces.
 */
#pragma once

#include "support/common.h"

/* The most lines that a picture can have now. */
size_t screen_height(void);

/* Each of the `lines` ends in a newline. Whatever does not fit the terminal is cut off. */
void screen_draw(const char *lines);

/* Leaves the last picture as ordinary output, so that what follows comes below it. */
void screen_leave(void);

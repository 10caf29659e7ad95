/* SPDX-License-Identifier: BSD-2-Clause */
/* Stores what the user typed in a value that BTF describes. */
#pragma once

#include "types/typed.h"

/* Returns the first `wanted` character that is outside any [] and {}, or else the text's end. */
const char *find_outside_brackets(const char *text, char wanted);

/*
 * Stores a number, an enumerator, true or false, an IP address, text or {MEMBER=VALUE, ...}. `path`
 * leads into the value, as ".limits[2]" does, or is empty. `subject` starts a failure's message.
 */
int assign(struct typed value, const char *path, const char *text, const char *subject);

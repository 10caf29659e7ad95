/* SPDX-License-Identifier: BSD-2-Clause */
/* Storing what a person typed in a value that BTF describes. */
#pragma once

#include "typed.h"

/*
 * Stores a number, an enumerator, true or false, an IP address or text. `path` leads into the
 * value, as ".limits[2]" does, or is empty. `subject` starts a failure's message.
 */
int assign(struct typed value, const char *path, const char *text, const char *subject);

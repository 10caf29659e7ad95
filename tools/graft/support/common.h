/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What every part of the command needs. It shares the library's vectors, strings and cleanup by
 * scope, and adds allocation that cannot fail.
 */
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/compiler.h"
#include "base/text.h"
#include "base/vector.h"

/* Exits if an allocation returned NULL. The kernel then removes the process's probes. */
void *checked(void *memory) __attribute__((returns_nonnull));

/* Adds to a vector, or ends the program. The item may be a compound literal. */
#define append(vector, ...) ((void)checked(vector_push(vector, __VA_ARGS__) ? NULL : (vector)))

typedef VECTOR(const char *) word_list;

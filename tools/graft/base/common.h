/* SPDX-License-Identifier: BSD-2-Clause */
/* What every part of the command needs: cleanup by scope, and allocation that cannot fail. */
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

#define printf_like(format_at, arguments_at)                                                       \
	__attribute__((format(printf, format_at, arguments_at)))
#define maybe_unused __attribute__((unused))
#define scoped(function) __attribute__((cleanup(function)))
#define auto_free scoped(free_at)
#define auto_close scoped(close_at)

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void free_at(void *address_of_pointer);
void close_at(const int *fd);

/* Ends the program if an allocation gave NULL. The kernel takes the probes down with it. */
void *checked(void *memory) __attribute__((returns_nonnull));

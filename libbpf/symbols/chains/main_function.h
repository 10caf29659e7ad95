/* SPDX-License-Identifier: BSD-2-Clause */
/* Names main() and _start in a stripped program, where both can be found from the entry point. */
#pragma once

#include "elf/binary.h"

/*
 * If `address` is in one of the two, returns "main" or "_start" and sets `*start` to that
 * function's address. Otherwise returns NULL.
 */
const char *startup_function_at(const struct binary *binary, uint64_t address, uint64_t *start);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Names the two functions of a stripped program that can be told from its entry point. */
#pragma once

#include "elf/binary.h"

/* "main" or "_start" if the address lies in one, and then stores where that starts. Else NULL. */
const char *startup_function_at(const struct binary *binary, uint64_t address, uint64_t *start);

/* SPDX-License-Identifier: BSD-2-Clause */
/* On arm64, a symbol "$d" marks where each section of data that the linker was given starts. */
#pragma once

#include "elf/binary.h"

/* Sets `*next` to the first such place behind an address, or to 0. It seeks no debug file. */
int binary_next_data(struct binary *binary, uint64_t address, uint64_t *next, struct diag *diag);

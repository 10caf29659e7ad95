/* SPDX-License-Identifier: BSD-2-Clause */
/* The machine code of a program or shared library, by link-time address. */
#pragma once

#include "elf/binary.h"

struct code_range {
	uint64_t start, size;
};

static inline bool code_range_holds(struct code_range range, uint64_t address)
{
	return address - range.start < range.size;
}

/* Up to `size` bytes from an address on. It is empty where the file has none. */
struct cursor binary_bytes_at(const struct binary *binary, uint64_t address, uint64_t size);

/* The function around an address, by the unwind table, which stripping keeps. */
bool binary_unwind_range(const struct binary *binary, uint64_t address, struct code_range *range);

/* Whether an address lies in the stubs through which other files' functions are called. */
bool binary_is_stub(const struct binary *binary, uint64_t address);

bool binary_is_go(const struct binary *binary);
bool binary_is_recent_go(const struct binary *binary); /* 1.18 or later */

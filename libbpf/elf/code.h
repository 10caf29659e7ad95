/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the machine code of a program or shared library, and tells what kind of code it is. All
 * addresses are link-time addresses.
 */
#pragma once

#include "elf/binary.h"

struct code_range {
	uint64_t start, size;
};

/* A range that is counted from a nearby instruction. */
struct near_range {
	int32_t start;
	uint32_t size;
};

static inline bool code_range_holds(struct code_range range, uint64_t address)
{
	return address - range.start < range.size;
}

/* Returns up to `size` bytes at `address`. The cursor is empty if the file has no bytes there. */
struct cursor binary_bytes_at(const struct binary *binary, uint64_t address, uint64_t size);

/* The table of the pointers that the dynamic linker fills in, and its next entry. */
struct cursor binary_relocated_pointers(const struct binary *binary);
bool binary_next_pointer(const struct binary *binary, struct cursor *table,
			 struct relocated_pointer *pointer);

/* What 32-bit x86 code that may lie anywhere counts its addresses from. 0 if there is no GOT. */
uint64_t binary_got(const struct binary *binary);

bool binary_is_got_slot(const struct binary *binary, uint64_t address);

/* Whether the address is in a PLT, whose stubs call the functions of other files. */
bool binary_is_stub(const struct binary *binary, uint64_t address);

bool binary_has_exception_handlers(const struct binary *binary);

bool binary_is_go(const struct binary *binary);
bool binary_is_recent_go(const struct binary *binary); /* 1.18 or later */

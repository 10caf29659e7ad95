/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads where a function goes on when an exception comes out of one of its calls. */
#pragma once

#include "elf/code.h"

struct landing_pad {
	struct code_range calls;
	uint64_t address;
};

/* A function's call-site table in .gcc_except_table, which C++ and Rust both have. */
struct landing_pads {
	struct cursor rows;
	uint64_t function, base; /* what the calls and the pads are counted from */
	uint8_t encoding;
};

/* The table of the function that starts at an address. It is empty if there is none to read. */
struct landing_pads landing_pads_of(const struct binary *binary, uint64_t function);

bool landing_pads_next(struct landing_pads *table, struct landing_pad *pad);

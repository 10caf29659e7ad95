/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Where the calls of a user function end.
 *
 * The kernel's return probes replace the return address. That aborts a C++ program that throws,
 * crashes a Go program whose stack moves, and stops at a depth of 64. So the instructions that end
 * a call are probed instead, and a tail call needs some thought:
 *
 * - One to a function of the same file is followed, and that function's exits are probed too. They
 *   also end its own calls, so a probe at our function's entry marks each call by its stack
 *   pointer, and a foreign exit counts only if it finds the mark.
 * - One through a pointer or to another file cannot be followed. The jump itself is the exit, and
 *   the result is unknown there.
 */
#pragma once

#include "symbols/image.h"
#include "symbols/machine_code.h"

struct exit {
	uint64_t address;
	struct code_range within;
	bool is_foreign; /* other functions' calls pass here too */
	bool is_tail_call; /* so there is no result yet */
	bool is_computed; /* a jump to `pointer`, which ends the call only if it leaves `within` */
	struct code_pointer pointer;
};

struct exits {
	VECTOR(struct exit) list;
	bool needs_mark; /* some are foreign */
	const char *obstacle; /* why they cannot all be probed; then the list means nothing */
};

/* Fills a zeroed `*exits` for the function with this entry. The caller frees the list. */
int exits_find(struct image *image, uint64_t entry, struct exits *exits, struct diag *diag);

/* The code around an address, by its symbol or else by the unwind table. */
bool image_code_range(const struct image *image, uint64_t address, struct code_range *range);

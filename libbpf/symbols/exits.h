/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the instructions at which the calls of a user function end.
 *
 * The kernel's return probes replace the return address on the stack. That aborts a C++ program
 * that throws an exception, crashes a Go program whose stack moves, and works only to a depth of 64
 * calls. So we put ordinary uprobes on the instructions that end a call. Tail calls need more care.
 *
 * A tail call to a function in the same file is followed, and that function's exits are probed too.
 * They are "foreign" exits, because they also end that function's own calls. To tell the two apart,
 * a probe at our function's entry marks each call by its stack pointer, and a foreign exit counts
 * only if it finds the mark.
 *
 * A tail call through a pointer or to another file cannot be followed. The jump itself is then the
 * exit, and the result is unknown there.
 */
#pragma once

#include "symbols/image.h"
#include "symbols/machine_code.h"

struct exit {
	uint64_t address;
	bool is_foreign; /* other functions' calls pass here too */
	bool is_tail_call; /* so there is no result yet */
	bool calls_memset; /* such a tail call, whose result will be its first argument */
	bool is_computed; /* a jump to `pointer`, which ends the call only if it leaves `within` */
	struct near_range within[2];
	struct code_pointer pointer;
};

struct exits {
	VECTOR(struct exit) list;
	bool needs_mark; /* some exits are foreign */
	/* If set, why the exits cannot all be probed; the list is then invalid. */
	const char *obstacle;
};

/* Fills a zeroed `*exits` for the function with this entry. The caller frees the list. */
int exits_find(struct image *image, uint64_t entry, struct exits *exits, struct diag *diag);

/*
 * Finds the extent of the function that contains `address`, from its symbol or else from the unwind
 * table.
 */
bool image_code_range(const struct image *image, uint64_t address, struct code_range *range);

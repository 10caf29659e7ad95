/* SPDX-License-Identifier: BSD-2-Clause */
/* What unwinding works on: a copy of a thread's stack, and the registers of one frame in it. */
#pragma once

#include <sys/types.h>

#include "base/cursor.h"

struct stack_copy {
	pid_t pid;
	uid_t user;
	uint64_t time, space; /* as processes_check_space() takes them */
	const void *registers; /* the start of this machine's struct pt_regs */
	uint64_t base; /* the stack pointer with which the program started */
	uint64_t start; /* the address of the bytes */
	struct cursor bytes;
};

/* False if the word lies outside the copy. */
static inline bool stack_copy_word(const struct stack_copy *copy, uint64_t address, size_t size,
				   uint64_t *word)
{
	struct cursor bytes = copy->bytes;

	cursor_take(&bytes, address - copy->start);
	*word = cursor_word(&bytes, size);
	return !bytes.overrun;
}

enum { FRAME_REGISTERS = 32 };

/* Registers are given by their DWARF numbers. */
struct frame_state {
	uint64_t values[FRAME_REGISTERS];
	uint32_t known; /* a bit for each entry of `values` that is valid */
	uint64_t counter;
	bool is_caller; /* if set, `counter` (the program counter) is a return address */
};

static inline bool frame_knows(const struct frame_state *state, uint8_t number)
{
	return state->known >> number & 1;
}

static inline void frame_set(struct frame_state *state, uint8_t number, uint64_t value)
{
	state->values[number] = value;
	state->known |= UINT32_C(1) << number;
}

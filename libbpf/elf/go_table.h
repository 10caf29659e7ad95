/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the function table of Go's runtime, which has names and frame sizes and survives stripping.
 */
#pragma once

#include "elf/binary.h"

/*
 * Appends the functions of a Go program, as its symbol table would have them. The names live until
 * the binary is closed. A table that is damaged, or of an unknown version, is a failure.
 */
int go_table_read(struct binary *binary, elf_symbol_list *functions, struct diag *diag);

/* The state of the stack at one instruction, for unwinding. */
struct go_frame {
	int32_t size; /* how far the stack pointer is below where it was at the function's entry */
	bool is_outermost;
	bool switches_stack; /* the function changes stacks, so `size` cannot be used */
};

/*
 * Leaves `*frames` NULL unless the program was built with Go 1.18 or later. Fails only if memory
 * runs out.
 */
struct go_frames;
int go_frames_open(struct binary *binary, struct go_frames **frames, struct diag *diag);

/* False if the table has no function there. */
bool go_frame_at(const struct go_frames *frames, uint64_t address, struct go_frame *frame);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The table by which Go's runtime names its functions. Stripping keeps it. */
#pragma once

#include "elf/binary.h"

/*
 * Appends the functions of a Go program, as its symbol table would have them. The names live until
 * the binary is closed. A table that is damaged, or of an unknown version, is a failure.
 */
int go_table_read(struct binary *binary, elf_symbol_list *functions, struct diag *diag);

/* What the table says of the stack at an instruction. */
struct go_frame {
	int32_t size; /* how far the stack pointer is below where it was at the function's entry */
	bool is_outermost;
	bool switches_stack; /* so the size says nothing */
};

/* Leaves `*frames` NULL unless the program is of Go 1.18 or later. Fails only for a shortage. */
struct go_frames;
int go_frames_open(struct binary *binary, struct go_frames **frames, struct diag *diag);

/* False if the table has no function there. */
bool go_frame_at(const struct go_frames *frames, uint64_t address, struct go_frame *frame);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The local variables and inlined calls of a function in a BPF object, which its BTF lacks. */
#pragma once

#include "base/arena.h"
#include "base/diag.h"
#include "base/vector.h"

struct elf_file;

/* Where a variable lives during a run of instructions. */
struct local {
	const char *name;
	uint32_t start, end; /* indices of instructions in the function's section */
	bool on_stack;
	uint8_t reg; /* unless it is on the stack */
	/* From the frame pointer if it is negative, and else from the bottom of the frame. */
	int64_t offset;
	uint32_t size; /* 0 if unknown */
	uint32_t element_size; /* 0 unless it is an array */
};

typedef VECTOR(struct local) local_list;

/* A run of instructions from a function that is called in the file of the outer function. */
struct inlining {
	const char *name;
	uint32_t start, end;
	uint32_t line; /* of the call */
};

typedef VECTOR(struct inlining) inlining_list;

/*
 * Appends those of a function and of all that is inlined in it, the outermost first. Names are put
 * in `arena`. A file without DWARF has none. Fails if libdw is missing.
 */
int bpf_locals_read(struct elf_file *file, const char *function, struct arena *arena,
		    local_list *locals, inlining_list *inlinings, struct diag *diag);

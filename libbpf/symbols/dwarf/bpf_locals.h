/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the local variables and inlined calls of a function in a BPF object, which BTF lacks. They
 * let a verifier rejection be explained with names from the source.
 */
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
	/*
	 * A negative offset counts from the frame pointer, and any other from the bottom of the
	 * frame.
	 */
	int64_t offset;
	uint32_t size; /* 0 if unknown */
	uint32_t element_size; /* 0 unless it is an array */
};

typedef VECTOR(struct local) local_list;

/*
 * A run of instructions from an inlined function, whose call is in the same source file as the
 * outer function.
 */
struct inlining {
	const char *name;
	uint32_t start, end;
	uint32_t line; /* of the call */
};

typedef VECTOR(struct inlining) inlining_list;

/*
 * Appends the variables and inlined calls of `function` and of everything that is inlined in it,
 * outermost first. Names are allocated from `arena`. A file without DWARF adds nothing. Fails if
 * libdw is missing.
 */
int bpf_locals_read(struct elf_file *file, const char *function, struct arena *arena,
		    local_list *locals, inlining_list *inlinings, struct diag *diag);

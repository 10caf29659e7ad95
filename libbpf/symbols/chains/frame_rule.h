/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A frame rule: how to get from the registers at one instruction to those of the function's caller.
 * It comes from an unwind table, from Go's table or from a frame pointer.
 */
#pragma once

#include "elf/reader.h"

/* What unwinding must know about an architecture. Registers are given by their DWARF numbers. */
struct frame_layout {
	uint16_t elf_machine;
	uint8_t word_size;
	uint8_t register_count;
	uint8_t stack_pointer, frame_pointer, program_counter;
	bool has_link_register; /* a call leaves the return address in ARM64_LINK_REGISTER */
	uint32_t preserved; /* a bit for each register that a call leaves as it was */
};

/* NULL for code that cannot be unwound. */
const struct frame_layout *frame_layout_of(uint16_t elf_machine, bool is_64_bit);
const struct frame_layout *frame_layout_of_host(void);

/*
 * The usual step to a caller, which generated code can take too. The canonical frame address (CFA)
 * is the caller's stack pointer.
 */
struct plain_step {
	bool cfa_from_frame_pointer; /* else from the stack pointer */
	int64_t cfa_offset;
	/* Where each is saved, from the CFA; or 0 if it is still in its register. */
	int64_t return_offset, frame_pointer_offset;
};

enum rule_kind {
	RULE_MISSING, /* no table covers the instruction */
	RULE_DEAD_END, /* a table covers it, but its rule cannot be followed */
	RULE_OUTERMOST,
	RULE_CALLED,
	RULE_INTERRUPTED, /* a signal frame: the next address is not a return address */
};

struct frame_rule {
	enum rule_kind kind;
	uint32_t kept; /* a bit for each register that has the same value in the caller */
	bool is_plain; /* a rule that can be followed always is, unless it has a table */
	struct plain_step plain;

	/* The rest is for a rule that libdw follows. */
	struct unwind_table *table; /* or NULL */
	uint64_t address; /* at link time */
	uint32_t restored; /* a bit for each register that the table has a rule for */
};

/*
 * Fills a zeroed `*rule` for a file offset. For a caller's frame, pass the offset of the last byte
 * of the call instruction. Otherwise pass that of an instruction's first byte. Fails only if memory
 * or descriptors run out.
 */
struct code_file;
int frame_rule_find(struct code_file *file, uint64_t offset, bool is_caller,
		    struct frame_rule *rule, struct diag *diag);

/* The rule of code that keeps a frame pointer. */
struct frame_rule frame_rule_by_pointer(const struct frame_layout *layout);

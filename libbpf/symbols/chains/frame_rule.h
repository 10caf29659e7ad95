/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A frame rule: how to get from the registers at one instruction to those of the function's caller.
 * It is the same whether it comes from .eh_frame, from Go's table or from a frame pointer.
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
 * The base of a recovery is a register, the canonical frame address (CFA), or BASE_LOST if the
 * value cannot be recovered.
 */
enum { FRAME_REGISTERS = 32, BASE_CFA = FRAME_REGISTERS, BASE_LOST };

/* The value is `base + offset`, or the word at that address, plus `addend`. */
struct recovery {
	uint8_t base;
	bool is_loaded;
	int32_t offset, addend;
};

static inline struct recovery saved_in_frame(int32_t offset)
{
	return (struct recovery){ BASE_CFA, true, .offset = offset };
}

struct changed_register {
	uint8_t number;
	struct recovery recovery;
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
	struct recovery cfa, return_address;
	uint32_t kept; /* a bit for each register that has the same value in the caller */
	/* Unless it is among these, the caller's stack pointer is the CFA. */
	const struct changed_register *changed;
	size_t changed_count;
};

/*
 * Fills a zeroed `*rule` for a file offset, and allocates its `changed` list from `arena`. For a
 * caller's frame, pass the offset of the last byte of the call instruction. Otherwise pass that of
 * an instruction's first byte. Fails only if memory or descriptors run out.
 */
struct code_file;
int frame_rule_find(struct code_file *file, uint64_t offset, bool is_caller, struct arena *arena,
		    struct frame_rule *rule, struct diag *diag);

/* The rule of code that keeps a frame pointer. Returns 0 or -ENOMEM. */
int frame_rule_by_pointer(const struct frame_layout *layout, struct arena *arena,
			  struct frame_rule *rule);

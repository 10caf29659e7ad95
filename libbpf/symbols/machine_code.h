/* SPDX-License-Identifier: BSD-2-Clause */
/* Decodes the instructions of a user program, in just enough detail to place probes among them. */
#pragma once

#include "base/vector.h"
#include "elf/code.h"
#include "insn/registers.h"

/* Where control goes after an instruction. */
enum flow {
	FLOW_ONWARD,
	FLOW_CALL, /* of `target`, unless it is through a pointer */
	FLOW_RETURN,
	FLOW_JUMP, /* to `target` */
	FLOW_BRANCH, /* to `target`, or onward */
	FLOW_COMPUTED, /* to `pointer` */
	FLOW_IMPORTED, /* through a slot that the dynamic linker fills, or through a variable */
	FLOW_SWITCH, /* computed too, but marked as a switch is, and few tail calls */
};

static inline bool flow_is_direct_jump(enum flow flow)
{
	return flow == FLOW_JUMP || flow == FLOW_BRANCH;
}

static inline bool flow_is_computed(enum flow flow)
{
	return flow == FLOW_COMPUTED || flow == FLOW_SWITCH;
}

static inline bool flow_is_indirect(enum flow flow)
{
	return flow_is_computed(flow) || flow == FLOW_IMPORTED;
}

/* base + index * scale + displacement, or the word at that address. A register may be NULL. */
struct code_pointer {
	const struct machine_register *base, *index;
	int32_t scale, displacement;
	bool in_memory;
	bool is_thread_local; /* the address counts from the thread's own data */
};

struct instruction {
	uint64_t address, target;
	uint8_t size;
	bool is_trap; /* a user program gets no further, though the kernel may */
	bool is_patched; /* it is a branch only as the kernel rewrites it; see patch_sites.h */
	uint16_t operation; /* for FLOW_ONWARD: what it does, whatever its operands */
	enum flow flow;
	struct code_pointer pointer;
};

typedef VECTOR(struct instruction) instruction_list;

/*
 * The architecture whose registers a probe in this file sees. For a 32-bit x86 program that is
 * x86-64.
 */
const struct architecture *probed_architecture(const struct binary *binary);

/* Whether code_decode() knows the file's architecture: x86-64, 32-bit x86 or arm64. */
bool code_can_be_decoded(const struct binary *binary);

/*
 * Replaces the contents of `*list` with the instructions in `range`. Returns 1 on success. Returns
 * 0 for another architecture, if the range holds something else, or if a jump inside it lands in
 * the middle of an instruction. Returns an error if, for example, Capstone is missing on x86.
 */
int code_decode(const struct binary *binary, struct code_range range, instruction_list *list,
		struct diag *diag);

/*
 * A quick test that needs no decoder: false means that no instruction in `range` jumps or branches
 * to `target`.
 */
bool code_may_jump_to(const struct binary *binary, struct code_range range, uint64_t target);

/* The one that starts at an address, or NULL. */
const struct instruction *instruction_at(const instruction_list *list, uint64_t address);

bool instruction_is_padding(const struct binary *binary, const struct instruction *step);

/* The first address from this one on that holds no alignment padding. */
uint64_t code_skip_padding(const struct binary *binary, uint64_t address);

/*
 * On arm64, Go spells one step as several instructions that build an address or a constant in a
 * scratch register, and runs them again if it preempts the goroutine among them. Returns the
 * address of the instruction that uses the register, which runs only once and finds the same
 * values.
 */
uint64_t code_skip_go_scratch(const struct binary *binary, uint64_t address);

/*
 * Returns why the kernel cannot put a uprobe on the instruction at `address`, or NULL. The kernel
 * checks this only when the file is mapped. For a program that starts later, attaching would
 * succeed and the probe would never fire.
 */
const char *code_obstacle(const struct binary *binary, uint64_t address);

#define SKIP_OPCODE "the kernel cannot step over its instruction"

/* What each architecture's file provides. `code` starts at an instruction. */
struct instruction_set {
	/* Appends to the list. Returns as code_decode() does. */
	int (*decode)(struct cursor code, uint64_t address, bool is_64_bit, instruction_list *list,
		      struct diag *diag);
	size_t (*padding_size)(struct cursor code); /* 0 unless the instruction is padding */
	const char *(*obstacle)(struct cursor code, bool is_64_bit);
	/* 0 unless it only sets Go's scratch register. NULL where Go has none. */
	size_t (*go_scratch_size)(struct cursor code);
	/* As code_may_jump_to(), for an offset in `code`. */
	bool (*may_jump_to)(struct cursor code, int64_t offset);
};

extern const struct instruction_set x86_instructions, i386_instructions, arm64_instructions;

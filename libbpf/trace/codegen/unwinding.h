/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What generated code and the library share in order to unwind user stacks.
 *
 * The kernel cannot read unwind tables, and copying a stack for every hit would lose hits. So the
 * code walks the stack by rules that the library has taught it, and hashes the places that it
 * passes. If the library knows that chain, the hash is its number. Only otherwise is the stack
 * copied to the library, and until that has unwound it a ticket stands for the chain.
 */
#pragma once

#include <stdint.h>

/* The numbers of user chains, beside hashes. */
enum { CHAIN_EMPTY, CHAIN_UNKNOWN };
#define CHAIN_TICKET (UINT64_C(1) << 63)

#define CHAIN_HASH_FACTOR UINT64_C(0x9e3779b97f4a7c15)
enum { CHAIN_HASH_SHIFT = 29 };

static inline uint64_t chain_hash_add(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * CHAIN_HASH_FACTOR;
	return hash ^ hash >> CHAIN_HASH_SHIFT;
}

/* With a `space` of 0, `address` is the number of a chain that the library knows. */
struct walk_key {
	uint64_t space; /* stands for one program in one process */
	uint64_t address;
};

/* How to leave a frame. The masks choose, as branches would cost the verifier too much. */
struct walk_rule {
	uint64_t mark; /* what is hashed: the place and, above it, its enum chain_ending */
	/* A word of the file's build ID, or 0: another library may have taken this one's place. */
	uint64_t witness, witness_address;
	uint64_t cfa_from_frame_pointer; /* else from the stack pointer */
	uint64_t return_from_stack, return_from_link;
	uint64_t frame_pointer_from_stack, frame_pointer_kept;
	int64_t cfa_offset;
	int64_t return_offset, frame_pointer_offset; /* from the CFA */
};

enum { MARK_ENDING_SHIFT = 32, SAVED_REGISTER_WORDS = 33 };

/*
 * A record of the ring buffer. The other kind is the row of a hit whose key has a ticket, which the
 * library adds to the totals. That starts with one more than the index of its program.
 */
struct stack_snapshot {
	uint64_t zero;
	uint64_t ticket, time, space;
	uint32_t process, user;
	uint64_t base, start, size;
	uint64_t registers[SAVED_REGISTER_WORDS];
	char stack[];
};

/* Offsets in the running kernel's structs. */
enum task_offset {
	TASK_MEMORY,
	TASK_STACK,
	TASK_LEADER,
	TASK_START_TIME,
	TASK_EXEC_COUNT,
	TASK_THREAD,
	THREAD_POINTER, /* to its thread-local data */
	MEMORY_CODE,
	MEMORY_STACK,
	STACK_REGISTERS, /* the user's, which lie at the top of a task's kernel stack */
	TASK_OFFSETS,
};

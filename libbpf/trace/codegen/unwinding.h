/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The structs that generated code (emit_unwind.c) and the library (runtime/unwinder.c) share in
 * order to unwind user stacks.
 *
 * A BPF program cannot read unwind tables, and copying the stack at every hit would be so slow that
 * hits are lost. So the library puts a rule for each return address that it has seen into a map.
 * Generated code walks the stack by those rules, and hashes the frames that it passes. If the
 * library knows that chain, the hash is the chain's number.
 *
 * Otherwise the code copies the stack to the library through a ring buffer, and uses a unique
 * "ticket" in place of the number. The library unwinds the copy, records which chain the ticket
 * stands for, and adds the missing rules.
 */
#pragma once

#include <stdint.h>

/*
 * Two numbers that are not hashes. A ticket has its top bit set, and a chain's number never does.
 */
enum { CHAIN_EMPTY, CHAIN_UNKNOWN };
#define CHAIN_TICKET (UINT64_C(1) << 63)

#define CHAIN_HASH_FACTOR UINT64_C(0x9e3779b97f4a7c15)
enum { CHAIN_HASH_SHIFT = 29 };

static inline uint64_t chain_hash_add(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * CHAIN_HASH_FACTOR;
	return hash ^ hash >> CHAIN_HASH_SHIFT;
}

/*
 * The key of the map of rules. An entry whose `space` is 0 is no rule: it says that the library
 * knows the chain whose number is `address`.
 */
struct walk_key {
	uint64_t space; /* identifies an address space: one process, between two execs */
	uint64_t address;
};

/*
 * How to get from a frame to its caller's. The CFA (canonical frame address) is the caller's stack
 * pointer. Each choice is a mask that is ANDed with a candidate, because branches would give the
 * verifier too many paths.
 */
struct walk_rule {
	uint64_t mark; /* what is hashed: enum chain_ending << MARK_ENDING_SHIFT | the place */
	/*
	 * A word of the file's build ID (or 0), and its address in the process. The walk compares
	 * them, since another library may have been mapped in this one's place.
	 */
	uint64_t witness, witness_address;
	uint64_t cfa_from_frame_pointer; /* else from the stack pointer */
	uint64_t return_from_stack, return_from_link;
	uint64_t frame_pointer_from_stack, frame_pointer_kept;
	int64_t cfa_offset;
	int64_t return_offset, frame_pointer_offset; /* from the CFA */
};

enum { MARK_ENDING_SHIFT = 32, SAVED_REGISTER_WORDS = 33 };

/*
 * A copy of a stack, as a record in the ring buffer. That buffer also carries the rows of hits
 * whose key has a ticket, for the library to add up. The first word tells them apart: it is 0 here,
 * and 1 + the program's index in a row.
 */
struct stack_snapshot {
	uint64_t zero;
	uint64_t ticket, time, space;
	uint32_t process, user;
	uint64_t base, start, size;
	uint64_t registers[SAVED_REGISTER_WORDS];
	char stack[];
};

/* The offsets in the running kernel's structs that the walk needs. See runtime/task_offsets.c. */
enum task_offset {
	TASK_MEMORY,
	TASK_STACK,
	TASK_LEADER,
	TASK_START_TIME,
	TASK_EXEC_COUNT,
	TASK_THREAD,
	THREAD_POINTER, /* in thread_struct: the address of the thread's TLS */
	MEMORY_CODE,
	MEMORY_STACK,
	STACK_REGISTERS, /* of the user's pt_regs, which are at the top of the kernel stack */
	TASK_OFFSETS,
};

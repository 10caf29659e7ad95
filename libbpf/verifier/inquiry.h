/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One diagnosis in progress, the list of examiners, and the tools that they share. catalogue.c
 * calls the examiners, which are in the examine_*.c files.
 */
#pragma once

#include "verifier/catalogue.h"
#include "verifier/values.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct inquiry {
	const struct verifier_log *log;
	const struct listing *listing;
	const struct host *host;
	struct finding *finding;
	struct flow flow;

	/* These describe the step that failed. Without a path, `insn` is a no-op. */
	uint32_t step;
	const struct bpf_insn *insn;
	const char *callee; /* or "" */
	int reg; /* the register that the reason is about, or -1 */
	const struct value *operand; /* what that register holds; never NULL */
};

/*
 * An examiner is called with the rule's cause set, and may change it and add facts and marks.
 * It returns false if the rule does not apply after all.
 */
typedef bool examiner(struct inquiry *inquiry);

examiner examine_null, examine_number, examine_released, examine_arithmetic, examine_read_only;
examiner examine_invalidation, examine_lost_pointer, examine_packet, examine_voided_packet;
examiner examine_bounds, examine_size, examine_zero_size, examine_sum, examine_unset_stack;
examiner examine_unset_register, examine_return, examine_context, examine_moved_pointer;
examiner examine_argument, examine_trust, examine_map_type, examine_dynptr, examine_leak;
examiner examine_helper, examine_sleep, examine_license, examine_privileges, examine_age;
examiner examine_barred_field, examine_parameter, examine_dynptr_kind, examine_kptr_type;
examiner examine_slice_size, examine_global_argument, examine_unlock, examine_removal;
examiner examine_section_age, examine_lock, examine_section, examine_rcu, examine_target;
examiner examine_sockmap, examine_trap, examine_dynptr_place, examine_overwriting, examine_iterator;
examiner examine_insertion, examine_whole, examine_packet_write, examine_kernel_write;
examiner examine_lost_protection, examine_context_as_memory, examine_tail_call_map, examine_hook;
examiner examine_saved_state, examine_missing_lock, examine_callback;
examiner examine_complexity, examine_loop, examine_back_edge, examine_stack, examine_recursion;

/* Returns true, for an examiner to return. */
static inline bool conclude(struct inquiry *inquiry, enum cause cause)
{
	inquiry->finding->cause = cause;
	return true;
}

static inline bool has_path(const struct inquiry *inquiry)
{
	return inquiry->flow.steps.count;
}

/* Returns what a register held at the failing step. The result is never NULL. */
const struct value *inquiry_register(const struct inquiry *inquiry, int number);

/* Makes another register the operand, and names it as the fact "value". */
void inquiry_focus(struct inquiry *inquiry, int number);

/* If the operand is written as "&node->link", sets the fact "value" to the pointer itself. */
void name_origin(struct inquiry *inquiry);

bool reason_has(const struct inquiry *inquiry, const char *words);

/* The number that follows these words in the reason, or `fallback`. */
int64_t reason_number(const struct inquiry *inquiry, const char *words, int64_t fallback);

struct mark *mark_step(struct inquiry *inquiry, enum note note, uint32_t step);
struct mark *mark_check(struct inquiry *inquiry, enum note note, const struct condition *check);

/* Makes a name, in quotes, the mark's subject. One that is empty or too long is left out. */
void name_mark(struct mark *mark, struct name name);

/* Marks a call, whose function also becomes the fact `key`. */
void mark_call(struct inquiry *inquiry, enum note note, uint32_t step, const char *key);

/*
 * Marks the load or call that a value came from, if there is one. A function's name becomes the
 * fact "source".
 */
void mark_origin(struct inquiry *inquiry, const struct value *value);

/*
 * Returns the first step after `after` that stores into an iterator or saves an IRQ state over it,
 * or -1.
 */
long iterator_overwriting(const struct inquiry *inquiry, uint32_t after, const struct value *place);

enum { DYNPTR_SIZE = 16 };

/*
 * Marks the first store to these stack bytes since a call was last given their address. Returns
 * whether there is one.
 */
bool mark_overwriting(struct inquiry *inquiry, enum note note, const struct value *place,
		      int64_t size);

/* Sets the fact "bytes", such as "bytes 14 to 17". */
void set_bytes(struct inquiry *inquiry, int64_t first, int64_t size);

/*
 * Returns the name of the variable that holds a value, from DWARF or from the line that assigns it.
 */
struct name name_of_value(const struct inquiry *inquiry, const struct value *value);

/* How the source writes the failing access. */
struct written_access written_access(const struct inquiry *inquiry);

/*
 * These return the map that a call was given, and the map in which a pointer was looked up. Each
 * may be NULL.
 */
const struct listed_symbol *map_of_call(const struct inquiry *inquiry, uint32_t step);
const struct listed_symbol *map_of_pointer(const struct inquiry *inquiry,
					   const struct value *origin);

/* Returns the register in which a function takes ownership of a pointer, or 0. */
int released_register(const char *callee);

/* Whether the verifier's name for a type means a plain number. */
bool is_number(const char *type);

/*
 * Turns the verifier's name for a type, or the first in a list, into words such as "a pointer to
 * the stack".
 */
const char *type_in_words(const char *type);

/* Offsets in struct __sk_buff. */
enum { SKB_LENGTH = 0, SKB_DATA = 76, SKB_DATA_END = 80, SKB_DATA_META = 140 };

/* Which of the context's pointers to the packet a value is. */
enum packet_role { PACKET_NONE, PACKET_DATA, PACKET_END, PACKET_META };
enum packet_role packet_role_of(const struct inquiry *inquiry, const struct value *origin);

/* A load, a store, or a helper's use of a buffer. */
struct access {
	const struct value *pointer;
	int64_t offset, size; /* the largest size that it may have, or 0 if unknown */
	const struct value *length; /* if the size varies; else NULL */
};

/* Returns the failing access, which goes through the operand. */
struct access failing_access(const struct inquiry *inquiry);

/* Returns the name of the context struct of a type of program, or NULL. */
const char *context_struct(enum bpf_prog_type type);

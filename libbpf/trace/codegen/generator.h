/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The parts that prologue.c builds a prologue from. Each put_*() function adds steps to the
 * intermediate form (ir.h). Comments describe what those steps do at run time: "goes to `failure`"
 * means that the generated code jumps to that label.
 */
#pragma once

#include "trace/codegen/ir.h"
#include "trace/codegen/prologue.h"

struct generator {
	struct ir *ir;
	const struct prologue_recipe *recipe;
	struct ir_value context, frame;
	enum memory_space memory; /* the address space that expressions load from */
	struct ir_value site; /* the index of the site that was hit */
	const struct ir_value *task; /* replaces the current task in expressions; or NULL */
	/*
	 * Where to go after counting a hit whose chain did not fit. If NULL, only that value fails.
	 */
	const struct label *counted;
};

/* The address of a field of struct frame, and of struct scratch, which lies at the frame's end. */
#define IN_FRAME(generator, field) ir_plus((generator)->frame, offsetof(struct frame, field))

#define IN_SCRATCH(generator, field)                                                               \
	ir_plus((generator)->frame,                                                                \
		(int32_t)((generator)->recipe->scratch + offsetof(struct scratch, field)))

/* Stores a field of a struct that lies at `base`. */
#define put_field(ir, base, type, field, value)                                                    \
	ir_store(ir, sizeof(((type *)0)->field), ir_plus(base, offsetof(type, field)), value)

/* Loads such a field. */
#define get_field(ir, base, type, field)                                                           \
	ir_load(ir, sizeof(((type *)0)->field), ir_plus(base, offsetof(type, field)))

/*
 * emit_expression.c
 */

/* The expression's value. If memory cannot be read, goes to `failure`. */
struct ir_value put_expression(const struct generator *generator,
			       const struct expression *expression, struct label failure);

/* Goes to `target` if the condition is 0, and otherwise falls through. */
void put_unless(const struct generator *generator, const struct expression *condition,
		struct label target, struct label failure);

/* 1 if the value is not 0, and otherwise 0, computed without a branch. */
struct ir_value put_is_nonzero(struct ir *ir, struct ir_value value);
void put_zeros(struct ir *ir, struct ir_value at, uint32_t size);

/* The address of the current site's struct site_facts. */
struct ir_value put_facts(const struct generator *generator, struct label missing);

static inline enum memory_space memory_for(const struct generator *generator,
					   const struct expression *address)
{
	return address->may_be_kernel && generator->memory == MEMORY_USER ? MEMORY_EITHER
									  : generator->memory;
}

static inline enum memory_space memory_of(const struct graft_value *value)
{
	return value->expression->may_be_kernel ? MEMORY_EITHER : value->memory;
}

void put_read_some(const struct generator *generator, enum memory_space memory, struct ir_value to,
		   struct ir_value size, struct ir_value from, struct label failure);

/*
 * These copy from a traced address, or go to `failure`. put_read_string() gives the length of the
 * string, including its terminator.
 */
void put_read(const struct generator *generator, enum memory_space memory, struct ir_value to,
	      uint32_t size, struct ir_value from, struct label failure);
struct ir_value put_read_string(const struct generator *generator, enum memory_space memory,
				struct ir_value to, uint32_t size, struct ir_value from,
				struct label failure);

/* The same for a terminated or a counted string. `from` is the value of the expression `string`. */
struct ir_value put_read_text(const struct generator *generator, const struct expression *string,
			      enum memory_space memory, struct ir_value to, uint32_t size,
			      struct ir_value from, struct label failure);

/* A register of this machine, by its DWARF number, as the probe saved it. */
struct ir_value put_register(const struct generator *generator, uint8_t dwarf);

/* The address of a map's element, by its key's address or by its index; or goes to `missing`. */
struct ir_value put_lookup(struct ir *ir, struct hidden_map map, struct ir_value key,
			   struct label missing);
struct ir_value put_element(struct ir *ir, struct hidden_map map, struct ir_value index,
			    struct label missing);

/*
 * emit_filter.c
 */

/* Goes to `outside` unless the current process passes the filter. */
void put_filter(struct ir *ir, const struct process_filter *filter, struct label outside);

/* tgid << 32 | pid in the loader's PID namespace, or 0 for a task that it cannot see. */
struct ir_value put_local_ids(struct ir *ir, const struct pid_namespace *namespace);

/* The same, but with the global IDs instead of 0 for a task that the namespace cannot see. */
struct ir_value put_current_ids(struct ir *ir, const struct pid_namespace *namespace);

/*
 * emit_calls.c
 */

/*
 * The first saves the argument registers at a function's entry. The second reads one of them back,
 * later in the call that has this frame address.
 */
void put_save_arguments(const struct generator *generator);
struct ir_value put_saved_argument(const struct generator *generator, struct ir_value frame,
				   unsigned int index, struct label failure);

/* At a function's entry: marks the call. If there is no room, goes to `missed`. */
void put_mark_call(const struct generator *generator, struct ir_value site, struct label missed);

/* Does the site's `loop_step`. An entry goes to `leave` if a loop has led to it. */
void put_loop_step(const struct generator *generator, struct ir_value site, struct label leave,
		   struct label missed);

/* Goes to `leave` unless this hit ends a call of the function whose returns are probed. */
void put_exit_test(const struct generator *generator, struct ir_value site, struct label leave,
		   struct label missed);

/*
 * emit_values.c
 */

/* Fetches the values, into the frame if there is one, and fills the handler's arguments in. */
void put_values(const struct generator *generator, struct ir_value arguments[IR_MAX_ARGUMENTS]);

/*
 * emit_sample.c
 */

/* Adds the call chains to the frame's sample. */
void put_chains(const struct generator *generator);

/* These must surround any helper call that takes a ring buffer's lock. */
struct ir_value put_start_writing(const struct generator *generator, struct label is_nested);
void put_stop_writing(const struct generator *generator, struct ir_value writer);

/* Completes the frame's sample and writes it to the ring buffer. */
void put_sample(const struct generator *generator);

/*
 * emit_chains.c
 */

/* Writes a call chain at `frames` and returns its size, or goes to `none`. */
struct ir_value put_frames(const struct generator *generator, bool is_user, struct ir_value frames,
			   struct label none);
/* Stores the call chain in a table, and gives its number: the value of $kstack or $ustack. */
struct ir_value put_chain_number(const struct generator *generator, bool is_user,
				 struct label failure);

/*
 * emit_unwind.c
 */

/* The generated equivalent of chain_hash_add(). The two must agree. */
struct ir_value put_hash_add(struct ir *ir, struct ir_value hash, struct ir_value word);

/* The number of the user chain or, if the library has yet to unwind it, a ticket. */
struct ir_value put_unwound_chain(const struct generator *generator);

/*
 * If one of the scratch row's keys is a ticket, sends the row to the library to be added up there,
 * and goes to `done`.
 */
void put_hand_over_row(const struct generator *generator, struct ir_value generation,
		       struct label done);

/*
 * emit_strings.c
 */

struct ir_value put_match(const struct generator *generator, const struct expression *test,
			  struct label failure);
struct ir_value put_same_text(const struct generator *generator, const struct expression *test,
			      struct label failure);

/*
 * emit_rows.c and emit_totals.c. A hit that needs no more work goes to `done` or falls through. One
 * whose values cannot be fetched goes to `unfetched`.
 */

/* Counts a hit that was left out, in the field at this offset of struct query_state. */
void put_left_out(const struct generator *generator, size_t field);

/* Fills the scratch row with the keys and the aggregated values. All of them must be fetched. */
void put_whole_row(const struct generator *generator, struct label unfetched, struct label done);

void put_enter_call(const struct generator *generator, struct label done);
void put_leave_call(const struct generator *generator);
void put_start_span(const struct generator *generator, struct label unfetched, struct label done);

/* Takes the row that the span's start saved. Goes to `done` if the span is not open. */
void put_end_span(const struct generator *generator, struct label unfetched, struct label done);

/* For EXPRESSION_FROM_CALL and EXPRESSION_FROM_SPAN. */
struct ir_value put_saved(const struct generator *generator, const struct expression *saved,
			  struct label failure);

void put_totals(const struct generator *generator, struct label unfetched, struct label done);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The parts that prologue.c puts together. Each adds steps to the intermediate form. */
#pragma once

#include "trace/codegen/ir.h"
#include "trace/codegen/prologue.h"

struct generator {
	struct ir *ir;
	const struct prologue_recipe *recipe;
	struct ir_value context, frame;
	enum memory_space memory; /* of the loads in expressions */
};

#define IN_FRAME(generator, field) ir_plus((generator)->frame, offsetof(struct frame, field))

/* Stores a field of a struct that lies at `base`. */
#define put_field(ir, base, type, field, value)                                                    \
	ir_store(ir, sizeof(((type *)0)->field), ir_plus(base, offsetof(type, field)), value)

/* Loads one. */
#define get_field(ir, base, type, field)                                                           \
	ir_load(ir, sizeof(((type *)0)->field), ir_plus(base, offsetof(type, field)))

/*
 * emit_expression.c
 */

/* The expression's value. If memory cannot be read, goes to `failure`. */
struct ir_value put_expression(const struct generator *generator,
			       const struct expression *expression, struct label failure);

/* Each copies from a traced address, or goes to `failure`. A string's length includes its end. */
void put_read(const struct generator *generator, enum memory_space memory, struct ir_value to,
	      uint32_t size, struct ir_value from, struct label failure);
struct ir_value put_read_string(const struct generator *generator, enum memory_space memory,
				struct ir_value to, uint32_t size, struct ir_value from,
				struct label failure);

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

/* The current process's ID above its thread's, for a sample. */
struct ir_value put_current_ids(struct ir *ir, const struct pid_namespace *namespace);

/*
 * emit_calls.c
 */

/* At a function's entry: saves its argument registers. Further in: gives one of them back. */
void put_save_arguments(const struct generator *generator);
struct ir_value put_saved_argument(const struct generator *generator, struct ir_value frame,
				   unsigned int index, struct label failure);

/* At a function's entry: marks the call. If there is no room, goes to `missed`. */
void put_mark_call(const struct generator *generator, struct ir_value site, struct label missed);

/* Goes to `leave` unless this hit ends a call of the function whose returns are wanted. */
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

/* Completes the frame's sample and writes it to the ring buffer. */
void put_sample(const struct generator *generator);

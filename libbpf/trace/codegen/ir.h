/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The intermediate form of generated code: a list of steps over any number of virtual registers.
 * Generators say what to compute. ir_allocate.c decides where each value lives, and ir_lower.c
 * writes the instructions.
 *
 * Steps that nothing can reach are dropped as they are added, because the verifier refuses them.
 * The first failure is kept, so only ir_finish() has to be checked.
 */
#pragma once

#include "base/vector.h"
#include "insn/emit.h"
#include "parse/description.h"

/* An operand. Any kind but a map has `number` added to it, so ir_plus() needs no step. */
struct ir_value {
	enum {
		IR_CONSTANT,
		IR_REGISTER,
		IR_BUFFER, /* the address of some bytes on the stack */
		IR_MAP,
		IR_MAP_VALUE, /* the address of the value of an array map that has one entry */
	} kind;
	uint32_t index; /* in the `storage` of struct ir, or in the object's maps */
	int64_t number;
};

enum ir_operation {
	IR_CONTEXT,
	IR_SET,
	IR_COMPUTE,
	IR_LOAD,
	IR_STORE,
	IR_ADD_ATOMICALLY,
	IR_LABEL,
	IR_JUMP,
	IR_BRANCH,
	IR_AT_MOST,
	IR_EXIT,
	IR_KEPT,
	/* The remaining steps are lowered like calls, and overwrite r0 to r5. */
	IR_CALL,
	IR_EXCHANGE,
	IR_HANDLER,
};

enum { IR_MAX_ARGUMENTS = 5 };

struct ir_step {
	enum ir_operation operation;
	int32_t detail; /* the arithmetic operation, condition, size in bytes or helper */
	struct label label;
	struct ir_value result; /* a register, if there is one */
	struct ir_value operands[IR_MAX_ARGUMENTS + 1];
	uint8_t operand_count;
};

/* A virtual register or a buffer. */
struct ir_storage {
	uint32_t size; /* of a buffer; 0 for a register */
	/* Set by ir_allocate(). */
	uint32_t first, last; /* the first and the last step that need it */
	bool is_used, is_argument;
	int machine_register; /* or -1 if it is on the stack */
	int16_t stack_offset;
};

/* The steps of one program. A zeroed struct is an empty program. */
struct ir {
	VECTOR(struct ir_step) steps;
	VECTOR(struct ir_storage) storage;
	VECTOR(bool) label_is_wanted;
	bool is_unreachable;
	int spare_register; /* a callee-saved register that the handler never uses, or 0 */
	int error;
};

static inline struct ir_value ir_constant(uint64_t number)
{
	return (struct ir_value){ IR_CONSTANT, .number = (int64_t)number };
}

static inline struct ir_value ir_map(uint32_t index)
{
	return (struct ir_value){ IR_MAP, .index = index };
}

static inline struct ir_value ir_map_value(uint32_t index)
{
	return (struct ir_value){ IR_MAP_VALUE, .index = index };
}

static inline struct ir_value ir_plus(struct ir_value value, int32_t distance)
{
	value.number = (int64_t)((uint64_t)value.number + distance);
	return value;
}

/* The program's argument. This must be the first step. */
struct ir_value ir_context(struct ir *ir);

/* Uninitialised bytes on the stack, which are reserved from their first use to their last. */
struct ir_value ir_buffer(struct ir *ir, uint32_t size);

/* A register that ir_set() may assign more than once. The results of other steps are set once. */
struct ir_value ir_variable(struct ir *ir);
void ir_set(struct ir *ir, struct ir_value variable, struct ir_value value);

/* On 64 bits. `operation` is BPF_ADD, BPF_LSH and so on. */
struct ir_value ir_compute(struct ir *ir, int operation, struct ir_value left,
			   struct ir_value right);

/* `size` is 1, 2, 4 or 8. */
struct ir_value ir_load(struct ir *ir, unsigned int size, struct ir_value address);
void ir_store(struct ir *ir, unsigned int size, struct ir_value address, struct ir_value value);
void ir_add_atomically(struct ir *ir, unsigned int size, struct ir_value address,
		       struct ir_value amount);

/* Compare-and-exchange on 8 bytes: stores `value` if they equal `expected`. Gives the old value. */
struct ir_value ir_exchange(struct ir *ir, struct ir_value address, struct ir_value expected,
			    struct ir_value value);

/* Calls a helper, as in ir_call(ir, BPF_FUNC_map_lookup_elem, map, key). */
#define ir_call(ir, helper, ...)                                                                   \
	ir_call_with(ir, helper, (const struct ir_value[IR_MAX_ARGUMENTS]){ __VA_ARGS__ },         \
		     sizeof((struct ir_value[]){ __VA_ARGS__ }) / sizeof(struct ir_value))
struct ir_value ir_call_with(struct ir *ir, int32_t helper, const struct ir_value *arguments,
			     size_t count);

struct label ir_new_label(struct ir *ir);
void ir_label(struct ir *ir, struct label label);

/*
 * As ir_label(), for the head of a long loop. It keeps the verifier from following the loop again
 * for each path that leads to it.
 */
void ir_loop_label(struct ir *ir, struct label label);
void ir_jump(struct ir *ir, struct label target);

/* `condition` is BPF_JEQ, BPF_JSLT and so on. */
void ir_branch(struct ir *ir, int condition, struct ir_value left, struct ir_value right,
	       struct label target);

static inline void ir_if_zero(struct ir *ir, struct ir_value value, struct label target)
{
	ir_branch(ir, BPF_JEQ, value, ir_constant(0), target);
}

static inline void ir_unless_zero(struct ir *ir, struct ir_value value, struct label target)
{
	ir_branch(ir, BPF_JNE, value, ir_constant(0), target);
}

/*
 * Gives a copy of `value` that the verifier knows to lie between 0 and `limit`, so that it can be
 * used as an offset or a size. Goes to `beyond` if the value is outside that range.
 */
struct ir_value ir_at_most(struct ir *ir, struct ir_value value, int32_t limit,
			   struct label beyond);

void ir_exit(struct ir *ir, struct ir_value result);

/*
 * Runs the handler, which the loader links directly after the generated code, with five arguments.
 * If further steps follow, the caller must apply handler_redirect_exits() to the handler, and those
 * steps then get its result.
 *
 * The handler may overwrite every register and the whole stack, so no earlier value can be used
 * afterwards. Only `kept` survives, if there is a spare register; ir_kept() must then be the next
 * step, and gives it back.
 */
struct ir_value ir_run_handler(struct ir *ir, const struct ir_value arguments[IR_MAX_ARGUMENTS],
			       struct ir_value kept);
struct ir_value ir_kept(struct ir *ir);

/* Declares that no steps follow the handler, so that its exits end the program. */
static inline void ir_handler_exits(struct ir *ir)
{
	ir->is_unreachable = true;
}

/* Turns a handler's exits into jumps back to the steps that follow ir_run_handler(). */
void handler_redirect_exits(struct bpf_insn *insns, uint32_t count);

/* A callee-saved register that the handler's own code never names, or 0. */
int handler_spare_register(const struct bpf_insn *insns, uint32_t count);

/*
 * Gives each register and buffer a place. Returns 0, -ENOMEM, or -E2BIG if the stack is too small.
 */
int ir_allocate(struct ir *ir);

/* Lowers the steps to a function in `arena`, with its references to maps, and frees the steps. */
int ir_finish(struct ir *ir, struct arena *arena, const struct function **code, struct diag *diag);

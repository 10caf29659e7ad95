/* SPDX-License-Identifier: BSD-2-Clause */
/* Builds the intermediate form of ir.h: adds steps, and drops those that cannot be reached. */
#include "trace/codegen/ir.h"

#include <string.h>

static struct ir_value new_storage(struct ir *ir, uint32_t size)
{
	struct ir_value value = { size ? IR_BUFFER : IR_REGISTER, .index = ir->storage.count };

	ir->error = ir->error ?: vector_push(&ir->storage, (struct ir_storage){ .size = size });
	return value;
}

struct ir_value ir_buffer(struct ir *ir, uint32_t size)
{
	return new_storage(ir, round_up(size, sizeof(uint64_t)));
}

struct ir_value ir_variable(struct ir *ir)
{
	return new_storage(ir, 0);
}

static void add(struct ir *ir, struct ir_step step)
{
	if (!ir->error && !ir->is_unreachable)
		ir->error = vector_push(&ir->steps, step);
}

static struct ir_value add_with_result(struct ir *ir, struct ir_step step)
{
	step.result = ir_variable(ir);
	add(ir, step);
	return step.result;
}

static void add_toward(struct ir *ir, struct ir_step step, struct label target)
{
	step.label = target;
	if (!ir->error && !ir->is_unreachable)
		ir->label_is_wanted.items[target.index] = true;
	add(ir, step);
}

static struct ir_step step_of_one(enum ir_operation operation, int32_t detail,
				  struct ir_value operand)
{
	return (struct ir_step){ operation, detail, .operands = { operand }, .operand_count = 1 };
}

static struct ir_step step_of_two(enum ir_operation operation, int32_t detail, struct ir_value left,
				  struct ir_value right)
{
	return (struct ir_step){ operation, detail, .operands = { left, right },
				 .operand_count = 2 };
}

struct ir_value ir_context(struct ir *ir)
{
	return add_with_result(ir, (struct ir_step){ .operation = IR_CONTEXT });
}

void ir_set(struct ir *ir, struct ir_value variable, struct ir_value value)
{
	struct ir_step step = step_of_one(IR_SET, 0, value);

	step.result = variable;
	add(ir, step);
}

struct ir_value ir_compute(struct ir *ir, int operation, struct ir_value left,
			   struct ir_value right)
{
	if (operation == BPF_ADD && right.kind == IR_CONSTANT && !right.number)
		return left;
	return add_with_result(ir, step_of_two(IR_COMPUTE, operation, left, right));
}

struct ir_value ir_load(struct ir *ir, unsigned int size, struct ir_value address)
{
	return add_with_result(ir, step_of_one(IR_LOAD, (int32_t)size, address));
}

void ir_store(struct ir *ir, unsigned int size, struct ir_value address, struct ir_value value)
{
	add(ir, step_of_two(IR_STORE, (int32_t)size, address, value));
}

void ir_add_atomically(struct ir *ir, unsigned int size, struct ir_value address,
		       struct ir_value amount)
{
	add(ir, step_of_two(IR_ADD_ATOMICALLY, (int32_t)size, address, amount));
}

struct ir_value ir_exchange(struct ir *ir, struct ir_value address, struct ir_value expected,
			    struct ir_value value)
{
	return add_with_result(ir, (struct ir_step){ IR_EXCHANGE,
						     .operands = { address, value, expected },
						     .operand_count = 3 });
}

struct ir_value ir_call_with(struct ir *ir, int32_t helper, const struct ir_value *arguments,
			     size_t count)
{
	struct ir_step step = { IR_CALL, helper, .operand_count = count };

	memcpy(step.operands, arguments, count * sizeof(*arguments));
	return add_with_result(ir, step);
}

struct label ir_new_label(struct ir *ir)
{
	struct label label = { .index = ir->label_is_wanted.count };

	ir->error = ir->error ?: vector_push(&ir->label_is_wanted, false);
	return label;
}

/* Such a jump would only go to the next step, so ir_label() removes it. */
static bool ends_with_jump_to(const struct ir *ir, struct label label)
{
	size_t last = ir->steps.count - 1;

	return ir->steps.count && ir->steps.items[last].operation == IR_JUMP &&
	       ir->steps.items[last].label.index == label.index;
}

void ir_label(struct ir *ir, struct label label)
{
	if (ir->error)
		return;
	ir->steps.count -= ends_with_jump_to(ir, label);
	if (ir->label_is_wanted.items[label.index])
		ir->is_unreachable = false;
	add(ir, (struct ir_step){ IR_LABEL, .label = label });
}

void ir_jump(struct ir *ir, struct label target)
{
	add_toward(ir, (struct ir_step){ .operation = IR_JUMP }, target);
	ir->is_unreachable = true;
}

void ir_branch(struct ir *ir, int condition, struct ir_value left, struct ir_value right,
	       struct label target)
{
	add_toward(ir, step_of_two(IR_BRANCH, condition, left, right), target);
}

/*
 * The verifier stops following a path when it reaches a state that it has seen before. But it saves
 * a state only after at least two jumps and eight instructions, and it soon discards those inside a
 * loop. These steps have no effect except to make it save one just before the loop.
 */
void ir_loop_label(struct ir *ir, struct label label)
{
	struct ir_value idle = ir_variable(ir);

	for (int jump = 0; jump < 3; jump++) {
		struct label next = ir_new_label(ir);

		for (int i = 0; i < 3; i++)
			ir_set(ir, idle, ir_constant(0));
		ir_unless_zero(ir, idle, next);
		ir_label(ir, next);
	}
	ir_label(ir, label);
}

struct ir_value ir_at_most(struct ir *ir, struct ir_value value, int32_t limit, struct label beyond)
{
	struct ir_step step = step_of_one(IR_AT_MOST, limit, value);

	step.result = ir_variable(ir);
	add_toward(ir, step, beyond);
	return step.result;
}

void ir_exit(struct ir *ir, struct ir_value result)
{
	add(ir, step_of_one(IR_EXIT, 0, result));
	ir->is_unreachable = true;
}

struct ir_value ir_run_handler(struct ir *ir, const struct ir_value arguments[IR_MAX_ARGUMENTS],
			       struct ir_value kept)
{
	struct ir_step step = { IR_HANDLER, .operand_count = IR_MAX_ARGUMENTS + 1 };

	memcpy(step.operands, arguments, IR_MAX_ARGUMENTS * sizeof(*arguments));
	step.operands[IR_MAX_ARGUMENTS] = kept;
	return add_with_result(ir, step);
}

struct ir_value ir_kept(struct ir *ir)
{
	return add_with_result(ir, (struct ir_step){ .operation = IR_KEPT });
}

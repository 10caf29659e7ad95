/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Writes the instructions for the intermediate form. With a handler they are one function:
 *
 *	the steps up to ir_run_handler(), and a jump to the handler
 *	the steps after it				<-.
 *	a jump to those					--'  <- the handler's exits
 *	the handler, which the loader links here
 */
#include "trace/codegen/ir.h"

enum { FIRST_SCRATCH = BPF_REG_1, SECOND_SCRATCH = BPF_REG_2, STACK = BPF_REG_10 };

struct lowering {
	const struct ir *ir;
	struct emitter code;
	VECTOR(struct reference) references;
	struct label handler, after_handler;
	bool handler_returns;
};

static bool fits_immediate(struct ir_value value)
{
	return value.kind == IR_CONSTANT && value.number == (int32_t)value.number;
}

static const struct ir_storage *storage_of(const struct lowering *work, struct ir_value value)
{
	return &work->ir->storage.items[value.index];
}

/* The machine register that holds the value, without its added `number`; or -1 if there is none. */
static int home_of(const struct lowering *work, struct ir_value value)
{
	return value.kind == IR_REGISTER ? storage_of(work, value)->machine_register : -1;
}

static void put_map(struct lowering *work, int dst, struct ir_value value)
{
	struct reference reference = {
		.kind = value.kind == IR_MAP ? REFERENCE_MAP : REFERENCE_DATA,
		.insn = work->code.insns.count,
		.target = value.index,
		.offset = value.number,
	};

	work->code.error = work->code.error ?: vector_push(&work->references, reference);
	emit_wide_load(&work->code, dst, 0, 0, 0);
}

/* dst = value */
static void put(struct lowering *work, int dst, struct ir_value value)
{
	struct emitter *code = &work->code;
	int home = home_of(work, value);

	if (value.kind == IR_CONSTANT)
		return emit_constant(code, dst, value.number);
	if (value.kind == IR_MAP || value.kind == IR_MAP_VALUE)
		return put_map(work, dst, value);
	if (value.kind == IR_BUFFER)
		return emit_address(code, dst, STACK,
				    storage_of(work, value)->stack_offset + (int32_t)value.number);
	if (home < 0)
		emit(code, insn_load(BPF_DW, dst, STACK, storage_of(work, value)->stack_offset));
	emit_address(code, dst, home < 0 ? dst : home, (int32_t)value.number);
}

/*
 * Returns a register that holds the value: its own if possible, or else `scratch`, after loading
 * it.
 */
static int fetch(struct lowering *work, struct ir_value value, int scratch)
{
	if (home_of(work, value) >= 0 && !value.number)
		return home_of(work, value);
	put(work, scratch, value);
	return scratch;
}

struct address {
	int base;
	int16_t offset;
};

static struct address fetch_address(struct lowering *work, struct ir_value value)
{
	int16_t offset = (int16_t)value.number;

	if (value.kind == IR_BUFFER)
		return (struct address){ STACK, (int16_t)(storage_of(work, value)->stack_offset +
							  offset) };
	if (value.kind != IR_REGISTER || offset != value.number)
		offset = 0;
	value.number -= offset;
	return (struct address){ fetch(work, value, FIRST_SCRATCH), offset };
}

/*
 * The register in which to compute a step's result. It is the result's own, unless that is on the
 * stack or still holds the second operand. put_result() then moves the result to its place.
 */
static int workplace_of(const struct lowering *work, const struct ir_step *step)
{
	int home = home_of(work, step->result);
	bool is_needed = step->operand_count > 1 && home == home_of(work, step->operands[1]);

	return home < 0 || is_needed ? FIRST_SCRATCH : home;
}

static void put_result(struct lowering *work, const struct ir_step *step, int from)
{
	const struct ir_storage *storage = storage_of(work, step->result);

	if (storage->first == storage->last)
		return;
	if (storage->machine_register < 0)
		emit(&work->code, insn_store(BPF_DW, STACK, storage->stack_offset, from));
	else
		emit_address(&work->code, storage->machine_register, from, 0);
}

/* Lowers the steps that begin by copying their first operand: IR_SET, IR_COMPUTE and IR_AT_MOST. */
static void lower_copy(struct lowering *work, const struct ir_step *step)
{
	struct ir_value right = step->operands[1];
	struct emitter *code = &work->code;
	int dst = workplace_of(work, step);

	put(work, dst, step->operands[0]);
	if (step->operation == IR_AT_MOST)
		emit_branch_imm(code, BPF_JGT, dst, step->detail, step->label);
	else if (step->operation == IR_COMPUTE && fits_immediate(right))
		emit(code, insn_alu_imm(step->detail, dst, (int32_t)right.number));
	else if (step->operation == IR_COMPUTE)
		emit(code, insn_alu(step->detail, dst, fetch(work, right, SECOND_SCRATCH)));
	put_result(work, step, dst);
}

static void lower_access(struct lowering *work, const struct ir_step *step)
{
	struct address at = fetch_address(work, step->operands[0]);
	struct ir_value value = step->operands[1];
	int width = insn_width_of_size(step->detail);
	struct emitter *code = &work->code;

	if (step->operation == IR_LOAD) {
		emit(code, insn_load(width, workplace_of(work, step), at.base, at.offset));
		put_result(work, step, workplace_of(work, step));
	} else if (step->operation == IR_ADD_ATOMICALLY) {
		emit(code, insn_atomic(BPF_ADD, width, at.base, at.offset,
				       fetch(work, value, SECOND_SCRATCH)));
	} else if (fits_immediate(value)) {
		emit(code, insn_store_imm(width, at.base, at.offset, (int32_t)value.number));
	} else {
		emit(code,
		     insn_store(width, at.base, at.offset, fetch(work, value, SECOND_SCRATCH)));
	}
}

static void lower_branch(struct lowering *work, const struct ir_step *step)
{
	int left = fetch(work, step->operands[0], FIRST_SCRATCH);
	struct ir_value right = step->operands[1];

	if (fits_immediate(right))
		emit_branch_imm(&work->code, step->detail, left, (int32_t)right.number,
				step->label);
	else
		emit_branch(&work->code, step->detail, left, fetch(work, right, SECOND_SCRATCH),
			    step->label);
}

static void lower_handler(struct lowering *work, const struct ir_step *step)
{
	const struct ir_storage *result = storage_of(work, step->result);

	if (work->ir->spare_register)
		put(work, work->ir->spare_register, step->operands[IR_MAX_ARGUMENTS]);
	emit_jump(&work->code, work->handler);
	emit_label(&work->code, work->after_handler);
	work->handler_returns = result->last > result->first;
	/* The handler returns an int, so clear the upper half of r0. */
	if (work->handler_returns)
		emit(&work->code, insn_make(BPF_ALU | BPF_MOV | BPF_X, BPF_REG_0, BPF_REG_0, 0, 0));
}

static void lower_call(struct lowering *work, const struct ir_step *step)
{
	for (int i = 0; i < MIN(step->operand_count, IR_MAX_ARGUMENTS); i++)
		put(work, BPF_REG_1 + i, step->operands[i]);
	if (step->operation == IR_CALL) {
		emit(&work->code, insn_call_helper(step->detail));
	} else if (step->operation == IR_EXCHANGE) {
		emit(&work->code, insn_mov(BPF_REG_0, BPF_REG_3));
		emit(&work->code, insn_atomic(BPF_CMPXCHG, BPF_DW, BPF_REG_1, 0, BPF_REG_2));
	} else {
		lower_handler(work, step);
	}
	put_result(work, step, BPF_REG_0);
}

static void lower_step(struct lowering *work, const struct ir_step *step)
{
	switch (step->operation) {
	case IR_CONTEXT:
		return put_result(work, step, BPF_REG_1);
	case IR_KEPT:
		return put_result(work, step, work->ir->spare_register);
	case IR_SET:
	case IR_COMPUTE:
	case IR_AT_MOST:
		return lower_copy(work, step);
	case IR_LOAD:
	case IR_STORE:
	case IR_ADD_ATOMICALLY:
		return lower_access(work, step);
	case IR_LABEL:
		return emit_label(&work->code, step->label);
	case IR_JUMP:
		return emit_jump(&work->code, step->label);
	case IR_BRANCH:
		return lower_branch(work, step);
	case IR_EXIT:
		put(work, BPF_REG_0, step->operands[0]);
		return emit(&work->code, insn_exit());
	default:
		return lower_call(work, step);
	}
}

static int lower(struct lowering *work, struct arena *arena, const struct function **result)
{
	struct emitter *code = &work->code;
	struct function *function;
	int err;

	/* Create the labels in the same order as the steps did, so that their indices agree. */
	for (size_t i = 0; i < work->ir->label_is_wanted.count; i++)
		emit_new_label(code);
	work->handler = emit_new_label(code);
	work->after_handler = emit_new_label(code);
	vector_for_each(step, &work->ir->steps)
		lower_step(work, step);
	if (work->handler_returns)
		emit_jump(code, work->after_handler);
	emit_label(code, work->handler);
	err = emit_finish(code);
	*result = function = err ? NULL : arena_new(arena, struct function, 1);
	if (!function)
		return err ?: -ENOMEM;
	function->name = "prologue";
	function->insn_count = code->insns.count;
	function->insns = arena_copy(arena, code->insns.items, code->insns.count * INSN_SIZE);
	function->references.count = work->references.count;
	function->references.items = arena_copy(arena, work->references.items,
						work->references.count * sizeof(struct reference));
	return function->insns && function->references.items ? 0 : -ENOMEM;
}

int ir_finish(struct ir *ir, struct arena *arena, const struct function **code, struct diag *diag)
{
	struct lowering work = { .ir = ir };
	int err = ir->error ?: ir_allocate(ir) ?: lower(&work, arena, code);

	emitter_free(&work.code);
	vector_free(&work.references);
	vector_free(&ir->steps);
	vector_free(&ir->storage);
	vector_free(&ir->label_is_wanted);
	if (!err || err == -ENOMEM)
		return err ? diag_no_memory(diag) : 0;
	return diag_fail(diag, -E2BIG, "cannot generate code: it needs %s; ask for fewer values",
			 err == -E2BIG ? "over 512 bytes of stack"
				       : "a jump over more than 32767 instructions");
}

void handler_redirect_exits(struct bpf_insn *insns, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		int32_t distance = -(int32_t)i - 2;

		if (!insn_is_exit(&insns[i]))
			continue;
		/* A jump of over 16 bits needs Linux 6.6, so it is used only where it must be. */
		insns[i] = distance >= INT16_MIN ? insn_jump((int16_t)distance)
						 : insn_make(BPF_JMP32 | BPF_JA, 0, 0, 0, distance);
	}
}

int handler_spare_register(const struct bpf_insn *insns, uint32_t count)
{
	unsigned int named = 0;

	for (uint32_t i = 0; i < count; i++)
		named |= 1U << insns[i].dst_reg | 1U << insns[i].src_reg;
	for (int spare = BPF_REG_9; spare >= BPF_REG_6; spare--)
		if (!(named & 1U << spare))
			return spare;
	return 0;
}

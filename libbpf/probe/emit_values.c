/* SPDX-License-Identifier: BSD-2-Clause */
/* Emits the fetching of values. A value that cannot be fetched is 0 or empty, and sets its bit. */
#include "probe/generator.h"

/* Without a frame, values wait here while later ones are fetched. The last needs no place. */
enum { FIRST_WAITING = BPF_REG_7, FAILED = BPF_REG_9 };

static const uint8_t operation_codes[] = {
	[EXPRESSION_ADD] = BPF_ADD,
	[EXPRESSION_SUBTRACT] = BPF_SUB,
	[EXPRESSION_MULTIPLY] = BPF_MUL,
	[EXPRESSION_DIVIDE] = BPF_DIV,
	[EXPRESSION_REMAINDER] = BPF_MOD,
	[EXPRESSION_AND] = BPF_AND,
	[EXPRESSION_OR] = BPF_OR,
	[EXPRESSION_XOR] = BPF_XOR,
	[EXPRESSION_SHIFT_LEFT] = BPF_LSH,
	[EXPRESSION_SHIFT_RIGHT] = BPF_RSH,
	[EXPRESSION_SHIFT_SIGNED] = BPF_ARSH,
	[EXPRESSION_EQUAL] = BPF_JEQ,
	[EXPRESSION_LESS] = BPF_JSLT,
	[EXPRESSION_BELOW] = BPF_JLT,
};

struct fetch {
	struct generator *generator;
	struct emitter *code;
	struct label failure;
};

/* r0 = the expression. `spill` is the next free slot of the stack. */
static void put_expression(const struct fetch *fetch, const struct expression *expression,
			   int16_t spill);

static void put_load(const struct fetch *fetch, const struct expression *load, int16_t spill)
{
	int width = insn_width_of_size(load->size);

	put_expression(fetch, load->operands[0], spill);
	if (width < 0)
		emit(fetch->code, insn_store_imm(BPF_DW, STACK, SLOT, 0));
	emit(fetch->code, insn_mov(BPF_REG_3, BPF_REG_0));
	emit_address(fetch->code, BPF_REG_1, STACK, SLOT);
	emit(fetch->code, insn_mov_imm(BPF_REG_2, load->size));
	emit(fetch->code,
	     insn_call_helper(fetch->generator->recipe->in_process ? BPF_FUNC_probe_read_user
								   : BPF_FUNC_probe_read_kernel));
	emit_branch_imm(fetch->code, BPF_JNE, BPF_REG_0, 0, fetch->failure);
	emit(fetch->code, insn_load(width < 0 ? BPF_DW : width, BPF_REG_0, STACK, SLOT));
}

/* Completes the key at `key` on the stack, from the frame address in r0. */
static void put_entry_key(struct emitter *code, int16_t key)
{
	emit(code, insn_store(BPF_DW, STACK, (int16_t)(key + offsetof(struct entry_key, frame)),
			      BPF_REG_0));
	emit(code, insn_call_helper(BPF_FUNC_get_current_pid_tgid));
	emit(code, insn_store(BPF_DW, STACK, (int16_t)(key + offsetof(struct entry_key, thread)),
			      BPF_REG_0));
}

static void put_saved_argument(const struct fetch *fetch, const struct expression *saved,
			       int16_t spill)
{
	int16_t key = (int16_t)(spill + SLOT);

	put_expression(fetch, saved->operands[0], spill);
	put_entry_key(fetch->code, key);
	put_lookup(fetch->generator, fetch->generator->recipe->entries_map, key, fetch->failure);
	emit(fetch->code, insn_load(BPF_DW, BPF_REG_0, BPF_REG_0, (int16_t)(8 * saved->number)));
}

static void put_register(struct emitter *code, uint8_t dwarf)
{
	emit(code, insn_load(BPF_DW, BPF_REG_0, CONTEXT,
			     (int16_t)register_numbered(architecture_of_host(), dwarf)->offset));
}

void put_save_arguments(struct generator *generator)
{
	enum {
		KEY = -(int)sizeof(struct entry_key),
		VALUE = KEY - (int)sizeof(struct entry_arguments)
	};
	const struct calling_convention *calls = architecture_of_host()->calls;
	struct emitter *code = &generator->code;

	for (int i = 0; i < MAX_ARGUMENT_REGISTERS; i++) {
		if (i < calls->argument_count)
			put_register(code, calls->arguments[i]);
		emit(code, insn_store(BPF_DW, STACK, (int16_t)(VALUE + 8 * i), BPF_REG_0));
	}
	put_register(code, calls->stack_pointer);
	emit_address(code, BPF_REG_0, BPF_REG_0, calls->entry_frame_size);
	put_entry_key(code, KEY);
	put_map(generator, BPF_REG_1, generator->recipe->entries_map);
	emit_address(code, BPF_REG_2, STACK, KEY);
	emit_address(code, BPF_REG_3, STACK, VALUE);
	emit(code, insn_mov_imm(BPF_REG_4, BPF_ANY));
	emit(code, insn_call_helper(BPF_FUNC_map_update_elem));
}

static void put_select(const struct fetch *fetch, const struct expression *select, int16_t spill)
{
	struct label if_zero = emit_new_label(fetch->code), end = emit_new_label(fetch->code);

	put_expression(fetch, select->operands[0], spill);
	emit_branch_imm(fetch->code, BPF_JEQ, BPF_REG_0, 0, if_zero);
	put_expression(fetch, select->operands[1], spill);
	emit_jump(fetch->code, end);
	emit_label(fetch->code, if_zero);
	put_expression(fetch, select->operands[2], spill);
	emit_label(fetch->code, end);
}

static void put_binary(const struct fetch *fetch, const struct expression *binary, int16_t spill)
{
	const struct expression *right = binary->operands[1];
	uint8_t operation = operation_codes[binary->kind];
	bool compares = binary->kind >= EXPRESSION_EQUAL;

	put_expression(fetch, binary->operands[0], spill);
	if (right->kind != EXPRESSION_CONSTANT) {
		emit(fetch->code, insn_store(BPF_DW, STACK, spill, BPF_REG_0));
		put_expression(fetch, right, (int16_t)(spill + SLOT));
		emit(fetch->code, insn_mov(BPF_REG_1, BPF_REG_0));
		emit(fetch->code, insn_load(BPF_DW, BPF_REG_0, STACK, spill));
	} else if (compares || (int64_t)right->number != (int32_t)right->number) {
		emit_constant(fetch->code, BPF_REG_1, right->number);
	} else {
		return emit(fetch->code,
			    insn_alu_imm(operation, BPF_REG_0, (int32_t)right->number));
	}
	if (!compares)
		return emit(fetch->code, insn_alu(operation, BPF_REG_0, BPF_REG_1));
	emit(fetch->code, insn_mov(BPF_REG_2, BPF_REG_0));
	emit(fetch->code, insn_mov_imm(BPF_REG_0, 1));
	emit(fetch->code, insn_branch(operation, BPF_REG_2, BPF_REG_1, 1));
	emit(fetch->code, insn_mov_imm(BPF_REG_0, 0));
}

static void put_expression(const struct fetch *fetch, const struct expression *expression,
			   int16_t spill)
{
	switch (expression->kind) {
	case EXPRESSION_CONSTANT:
		return emit_constant(fetch->code, BPF_REG_0, expression->number);
	case EXPRESSION_CONTEXT:
		return emit(fetch->code, insn_mov(BPF_REG_0, CONTEXT));
	case EXPRESSION_FIELD:
		return emit(fetch->code, insn_load(insn_width_of_size(expression->size), BPF_REG_0,
						   CONTEXT, (int16_t)expression->number));
	case EXPRESSION_LOAD:
		return put_load(fetch, expression, spill);
	case EXPRESSION_AT_ENTRY:
		return put_saved_argument(fetch, expression, spill);
	case EXPRESSION_SELECT:
		return put_select(fetch, expression, spill);
	default:
		return put_binary(fetch, expression, spill);
	}
}

static int16_t data_offset(const struct generator *generator, size_t index)
{
	return (int16_t)(IN_FRAME(header) + generator->layout.data[index]);
}

static int16_t number_offset(size_t index)
{
	return (int16_t)(IN_FRAME(numbers) + 8 * index);
}

/* A sample need not carry the unused end of its last string, unless call chains follow. */
static bool ends_sample(const struct generator *generator, size_t index)
{
	const struct prologue_recipe *recipe = generator->recipe;
	uint32_t end =
		generator->layout.data[index] + round_up(recipe->site->values[index].size, 8);

	return end == generator->layout.chains && !recipe->kernel_chain && !recipe->user_chain;
}

/* Copies from the address in r0. */
static void put_copy(const struct fetch *fetch, size_t index)
{
	static const int32_t helpers[2][2] = {
		{ BPF_FUNC_probe_read_kernel, BPF_FUNC_probe_read_kernel_str },
		{ BPF_FUNC_probe_read_user, BPF_FUNC_probe_read_user_str },
	};
	const struct generator *generator = fetch->generator;
	const struct graft_value *value = &generator->recipe->site->values[index];
	bool is_string = value->format == GRAFT_FORMAT_STRING;

	emit(fetch->code, insn_mov(BPF_REG_3, BPF_REG_0));
	emit_address(fetch->code, BPF_REG_1, FRAME, data_offset(generator, index));
	emit(fetch->code, insn_mov_imm(BPF_REG_2, (int32_t)value->size));
	emit(fetch->code, insn_call_helper(helpers[value->in_user_memory][is_string]));
	emit_branch_imm(fetch->code, BPF_JSLT, BPF_REG_0, 0, fetch->failure);
	if (is_string && ends_sample(generator, index)) {
		emit(fetch->code,
		     insn_alu_imm(BPF_ADD, BPF_REG_0, (int32_t)generator->layout.data[index]));
		emit(fetch->code, insn_store(BPF_DW, FRAME, IN_FRAME(length), BPF_REG_0));
	}
}

/* A handler may use all of a string as a key, so it gets zeros after the end. */
static void put_clear(struct generator *generator, size_t index)
{
	const struct prologue_recipe *recipe = generator->recipe;
	uint32_t size = recipe->arguments == ARGUMENTS_NONE ? 1 : recipe->site->values[index].size;

	for (uint32_t at = 0; at < size; at += 8)
		put(generator, insn_store_imm(BPF_DW, FRAME,
					      (int16_t)(data_offset(generator, index) + at), 0));
}

/* In a frame the bits are beyond the verifier, which would otherwise follow every combination. */
static void put_failure(struct generator *generator, size_t index, bool has_frame)
{
	int32_t bit = (int32_t)(UINT32_C(1) << index);

	if (has_frame) {
		put(generator, insn_load(BPF_W, BPF_REG_0, FRAME, IN_FRAME(header.failed)));
		put(generator, insn_alu_imm(BPF_OR, BPF_REG_0, bit));
		put(generator, insn_store(BPF_W, FRAME, IN_FRAME(header.failed), BPF_REG_0));
	} else {
		put(generator, insn_alu_imm(BPF_OR, FAILED, bit));
	}
	put(generator, insn_mov_imm(BPF_REG_0, 0));
}

/* r0 = the number, or the address of the copy. */
static void put_value(struct generator *generator, size_t index, bool has_frame)
{
	const struct graft_value *value = &generator->recipe->site->values[index];
	struct emitter *code = &generator->code;
	struct fetch fetch = { generator, code, emit_new_label(code) };
	struct label end = emit_new_label(code);
	bool is_known = expression_is_known(value->expression);

	if (value_is_data(value))
		put_clear(generator, index);
	if (is_known)
		put_expression(&fetch, value->expression, 2 * SLOT);
	if (is_known && value_is_data(value))
		put_copy(&fetch, index);
	if (!is_known || emit_is_wanted(code, fetch.failure)) {
		if (is_known)
			emit_jump(code, end);
		emit_label(code, fetch.failure);
		put_failure(generator, index, has_frame);
		emit_label(code, end);
	}
	if (value_is_data(value) && generator->recipe->arguments == ARGUMENTS_IN_ARRAY)
		emit_address(code, BPF_REG_0, FRAME, data_offset(generator, index));
}

static void put_values_in_registers(struct generator *generator)
{
	int count = (int)generator->recipe->site->value_count;

	put(generator, insn_mov_imm(FAILED, 0));
	for (int i = 0; i < count; i++) {
		put_value(generator, i, false);
		put(generator,
		    insn_mov(i + 1 < count ? FIRST_WAITING + i : BPF_REG_3 + i, BPF_REG_0));
	}
	put(generator, insn_mov(BPF_REG_2, FAILED));
	for (int i = 0; i + 1 < count; i++)
		put(generator, insn_mov(BPF_REG_3 + i, FIRST_WAITING + i));
	for (int i = count; i < REGISTER_VALUES; i++)
		put(generator, insn_mov_imm(BPF_REG_3 + i, 0));
}

void put_values(struct generator *generator, bool has_frame)
{
	const struct prologue_recipe *recipe = generator->recipe;
	size_t count = recipe->site->value_count;

	if (!has_frame && recipe->arguments == ARGUMENTS_IN_REGISTERS)
		put_values_in_registers(generator);
	if (!has_frame)
		return;
	put(generator, insn_store_imm(BPF_W, FRAME, IN_FRAME(header.failed), 0));
	put(generator,
	    insn_store_imm(BPF_DW, FRAME, IN_FRAME(length), (int32_t)generator->layout.chains));
	for (size_t i = 0; i < count; i++) {
		put_value(generator, i, true);
		put(generator, insn_store(BPF_DW, FRAME, number_offset(i), BPF_REG_0));
	}
	for (size_t i = count; recipe->arguments == ARGUMENTS_IN_ARRAY && i < ARRAY_VALUES; i++)
		put(generator, insn_store_imm(BPF_DW, FRAME, number_offset(i), 0));
}

void put_arguments(struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;
	bool in_array = recipe->arguments == ARGUMENTS_IN_ARRAY;

	if (recipe->arguments == ARGUMENTS_NONE)
		return;
	put(generator, insn_load(BPF_W, BPF_REG_2, FRAME, IN_FRAME(header.failed)));
	for (size_t i = 0; i < REGISTER_VALUES; i++) {
		int argument = BPF_REG_3 + (int)i;

		if (in_array && !i)
			emit_address(&generator->code, argument, FRAME, IN_FRAME(numbers));
		else if (in_array || i >= recipe->site->value_count)
			put(generator, insn_mov_imm(argument, 0));
		else if (value_is_data(&recipe->site->values[i]))
			emit_address(&generator->code, argument, FRAME, data_offset(generator, i));
		else
			put(generator, insn_load(BPF_DW, argument, FRAME, number_offset(i)));
	}
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Generates the code for expressions, and for reading traced memory and our own maps. */
#include "trace/codegen/generator.h"

enum { SMALLEST_PAGE = 4096 };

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

struct ir_value put_lookup(struct ir *ir, struct hidden_map map, struct ir_value key,
			   struct label missing)
{
	struct ir_value element = ir_call(ir, BPF_FUNC_map_lookup_elem, ir_map(map.index), key);

	ir_if_zero(ir, element, missing);
	return element;
}

struct ir_value put_element(struct ir *ir, struct hidden_map map, struct ir_value index,
			    struct label missing)
{
	struct ir_value key = ir_buffer(ir, sizeof(uint32_t));

	ir_store(ir, sizeof(uint32_t), key, index);
	return put_lookup(ir, map, key, missing);
}

struct ir_value put_register(const struct generator *generator, uint8_t dwarf)
{
	uint16_t offset = register_numbered(architecture_of_host(), dwarf)->offset;

	return ir_load(generator->ir, sizeof(uint64_t), ir_plus(generator->context, offset));
}

struct helper_pair {
	int32_t kernel, user;
};

static struct ir_value call_reader(struct ir *ir, struct helper_pair helpers,
				   enum memory_space memory, const struct ir_value arguments[3])
{
	struct label in_kernel, end;
	struct ir_value result;

	if (memory != MEMORY_EITHER)
		return ir_call_with(ir, memory == MEMORY_USER ? helpers.user : helpers.kernel,
				    arguments, 3);
	in_kernel = ir_new_label(ir);
	end = ir_new_label(ir);
	result = ir_variable(ir);
	ir_branch(ir, BPF_JSLT, arguments[2], ir_constant(0), in_kernel);
	ir_set(ir, result, ir_call_with(ir, helpers.user, arguments, 3));
	ir_jump(ir, end);
	ir_label(ir, in_kernel);
	ir_set(ir, result, ir_call_with(ir, helpers.kernel, arguments, 3));
	ir_label(ir, end);
	return result;
}

static bool can_sleep(const struct generator *generator, enum memory_space memory)
{
	return memory == MEMORY_USER && generator->recipe->can_sleep;
}

void put_read(const struct generator *generator, enum memory_space memory, struct ir_value to,
	      uint32_t size, struct ir_value from, struct label failure)
{
	struct helper_pair helpers = { BPF_FUNC_probe_read_kernel,
				       can_sleep(generator, memory) ? BPF_FUNC_copy_from_user
								    : BPF_FUNC_probe_read_user };
	const struct ir_value arguments[] = { to, ir_constant(size), from };

	ir_unless_zero(generator->ir, call_reader(generator->ir, helpers, memory, arguments),
		       failure);
}

/*
 * No helper waits for a string's pages. Reading one byte brings a page in, so after a failure the
 * string's first page is touched, and after another failure its second, where it has to end.
 */
struct ir_value put_read_string(const struct generator *generator, enum memory_space memory,
				struct ir_value to, uint32_t size, struct ir_value from,
				struct label failure)
{
	const struct helper_pair helpers = { BPF_FUNC_probe_read_kernel_str,
					     BPF_FUNC_probe_read_user_str };
	const struct ir_value arguments[] = { to, ir_constant(size), from };
	struct ir *ir = generator->ir;
	struct ir_value length = ir_variable(ir);
	struct label done = ir_new_label(ir);

	ir_set(ir, length, call_reader(ir, helpers, memory, arguments));
	for (int page = 0; page < 2 && can_sleep(generator, memory); page++) {
		ir_branch(ir, BPF_JSGT, length, ir_constant(0), done);
		put_read(generator, memory, to, 1, ir_plus(from, page * SMALLEST_PAGE), failure);
		ir_set(ir, length, call_reader(ir, helpers, memory, arguments));
	}
	ir_branch(ir, BPF_JSLE, length, ir_constant(0), failure);
	ir_label(ir, done);
	return length;
}

static struct ir_value put_load(const struct generator *generator, const struct expression *load,
				struct label failure)
{
	struct ir_value address = put_expression(generator, load->operands[0], failure);
	struct ir_value word = ir_buffer(generator->ir, sizeof(uint64_t));
	bool is_odd = insn_width_of_size(load->size) < 0;

	if (is_odd)
		ir_store(generator->ir, sizeof(uint64_t), word, ir_constant(0));
	put_read(generator, generator->memory, word, load->size, address, failure);
	return ir_load(generator->ir, is_odd ? sizeof(uint64_t) : load->size, word);
}

static struct ir_value put_select(const struct generator *generator,
				  const struct expression *select, struct label failure)
{
	struct ir *ir = generator->ir;
	struct label if_zero = ir_new_label(ir), end = ir_new_label(ir);
	struct ir_value result = ir_variable(ir);

	ir_if_zero(ir, put_expression(generator, select->operands[0], failure), if_zero);
	ir_set(ir, result, put_expression(generator, select->operands[1], failure));
	ir_jump(ir, end);
	ir_label(ir, if_zero);
	ir_set(ir, result, put_expression(generator, select->operands[2], failure));
	ir_label(ir, end);
	return result;
}

static struct ir_value put_binary(const struct generator *generator,
				  const struct expression *binary, struct label failure)
{
	struct ir *ir = generator->ir;
	struct ir_value left = put_expression(generator, binary->operands[0], failure);
	struct ir_value right = put_expression(generator, binary->operands[1], failure), truth;
	struct label holds;

	if (binary->kind < EXPRESSION_EQUAL)
		return ir_compute(ir, operation_codes[binary->kind], left, right);
	truth = ir_variable(ir);
	holds = ir_new_label(ir);
	ir_set(ir, truth, ir_constant(1));
	ir_branch(ir, operation_codes[binary->kind], left, right, holds);
	ir_set(ir, truth, ir_constant(0));
	ir_label(ir, holds);
	return truth;
}

struct ir_value put_expression(const struct generator *generator,
			       const struct expression *expression, struct label failure)
{
	switch (expression->kind) {
	case EXPRESSION_UNKNOWN:
		ir_jump(generator->ir, failure);
		return ir_constant(0);
	case EXPRESSION_CONSTANT:
		return ir_constant(expression->number);
	case EXPRESSION_CONTEXT:
		return generator->context;
	case EXPRESSION_TASK:
		return ir_call(generator->ir, BPF_FUNC_get_current_task);
	case EXPRESSION_FIELD:
		return ir_load(generator->ir, expression->size,
			       ir_plus(generator->context, (int32_t)expression->number));
	case EXPRESSION_LOAD:
		return put_load(generator, expression, failure);
	case EXPRESSION_AT_ENTRY:
		return put_saved_argument(
			generator, put_expression(generator, expression->operands[0], failure),
			expression->number, failure);
	case EXPRESSION_SELECT:
		return put_select(generator, expression, failure);
	default:
		return put_binary(generator, expression, failure);
	}
}

int evaluator_make(const struct expression *expression, struct arena *arena,
		   const struct function **code, struct diag *diag)
{
	struct ir ir = {};
	struct generator generator = { &ir, .context = ir_context(&ir), .memory = MEMORY_KERNEL };
	struct label failure = ir_new_label(&ir);

	ir_exit(&ir, put_expression(&generator, expression, failure));
	ir_label(&ir, failure);
	ir_exit(&ir, ir_constant(0));
	return ir_finish(&ir, arena, code, diag);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the code that computes an expression (insn/expression.h). It also has the pieces that
 * the other generators build on: reading traced memory, and looking up hidden maps.
 */
#include "trace/codegen/generator.h"

static const uint8_t operation_codes[] = {
	[EXPRESSION_ADD] = BPF_ADD,
	[EXPRESSION_SUBTRACT] = BPF_SUB,
	[EXPRESSION_MULTIPLY] = BPF_MUL,
	[EXPRESSION_DIVIDE] = BPF_DIV,
	[EXPRESSION_REMAINDER] = BPF_MOD,
	[EXPRESSION_DIVIDE_SIGNED] = BPF_DIV,
	[EXPRESSION_REMAINDER_SIGNED] = BPF_MOD,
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

struct ir_value put_facts(const struct generator *generator, struct label missing)
{
	return put_element(generator->ir, generator->recipe->facts, generator->site, missing);
}

struct ir_value put_is_nonzero(struct ir *ir, struct ir_value value)
{
	return ir_compute(
		ir, BPF_RSH,
		ir_compute(ir, BPF_OR, ir_compute(ir, BPF_SUB, ir_constant(0), value), value),
		ir_constant(63));
}

void put_zeros(struct ir *ir, struct ir_value at, uint32_t size)
{
	for (uint32_t done = 0; done < size; done += sizeof(uint64_t))
		ir_store(ir, sizeof(uint64_t), ir_plus(at, (int32_t)done), ir_constant(0));
}

struct ir_value put_register(const struct generator *generator, uint8_t dwarf)
{
	uint16_t offset = register_numbered(architecture_of_host(), dwarf)->offset;

	return ir_load(generator->ir, sizeof(uint64_t), ir_plus(generator->context, offset));
}

struct helper_pair {
	int32_t kernel, user;
};

/*
 * Calls the kernel or the user variant of a helper. With MEMORY_EITHER, the address's top bit
 * decides.
 */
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

void put_read_some(const struct generator *generator, enum memory_space memory, struct ir_value to,
		   struct ir_value size, struct ir_value from, struct label failure)
{
	struct helper_pair helpers = { BPF_FUNC_probe_read_kernel,
				       can_sleep(generator, memory) ? BPF_FUNC_copy_from_user
								    : BPF_FUNC_probe_read_user };
	const struct ir_value arguments[] = { to, size, from };

	ir_unless_zero(generator->ir, call_reader(generator->ir, helpers, memory, arguments),
		       failure);
}

void put_read(const struct generator *generator, enum memory_space memory, struct ir_value to,
	      uint32_t size, struct ir_value from, struct label failure)
{
	put_read_some(generator, memory, to, ir_constant(size), from, failure);
}

/*
 * No string helper can wait for a page, but a sleepable program can fault one in by copying a byte
 * from it. So after a failure we touch the string's first page and try again, and after another
 * failure its second page. No string that we read is long enough to reach a third.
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
		ir_branch(ir, BPF_JSGE, length, ir_constant(0), done);
		put_read(generator, memory, to, 1, ir_plus(from, page * SMALLEST_PAGE), failure);
		ir_set(ir, length, call_reader(ir, helpers, memory, arguments));
	}
	ir_branch(ir, BPF_JSLT, length, ir_constant(0), failure);
	ir_label(ir, done);
	/*
	 * The length includes the terminator, except that the helper returns 0 for an empty string
	 * in user memory. This turns 0 into 1 without a branch.
	 */
	ir_set(ir, length,
	       ir_compute(ir, BPF_ADD, length,
			  ir_compute(ir, BPF_RSH, ir_plus(length, -1), ir_constant(63))));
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
	put_read(generator, memory_for(generator, load->operands[0]), word, load->size, address,
		 failure);
	return ir_load(generator->ir, is_odd ? sizeof(uint64_t) : load->size, word);
}

/* Jumps to `target` if the truth of `condition` equals `sense`. */
static void put_branch(const struct generator *generator, const struct expression *condition,
		       bool sense, struct label target, struct label failure)
{
	static const uint8_t opposites[] = { [EXPRESSION_EQUAL] = BPF_JNE,
					     [EXPRESSION_LESS] = BPF_JSGE,
					     [EXPRESSION_BELOW] = BPF_JGE };
	const struct expression *right = condition->operands[1];
	struct ir_value left;

	if (condition->kind == EXPRESSION_EQUAL && right->kind == EXPRESSION_CONSTANT &&
	    !right->number)
		return put_branch(generator, condition->operands[0], !sense, target, failure);
	if (condition->kind < EXPRESSION_EQUAL)
		return ir_branch(generator->ir, sense ? BPF_JNE : BPF_JEQ,
				 put_expression(generator, condition, failure), ir_constant(0),
				 target);
	left = put_expression(generator, condition->operands[0], failure);
	ir_branch(generator->ir, (sense ? operation_codes : opposites)[condition->kind], left,
		  put_expression(generator, right, failure), target);
}

void put_unless(const struct generator *generator, const struct expression *condition,
		struct label target, struct label failure)
{
	put_branch(generator, condition, false, target, failure);
}

static struct ir_value put_select(const struct generator *generator,
				  const struct expression *select, struct label failure)
{
	struct ir *ir = generator->ir;
	struct label if_zero = ir_new_label(ir), end = ir_new_label(ir);
	struct ir_value result = ir_variable(ir);

	put_unless(generator, select->operands[0], if_zero, failure);
	ir_set(ir, result, put_expression(generator, select->operands[1], failure));
	ir_jump(ir, end);
	ir_label(ir, if_zero);
	ir_set(ir, result, put_expression(generator, select->operands[2], failure));
	ir_label(ir, end);
	return result;
}

/*
 * Computes a comparison as 1 or 0 without branching, since each branch can double the number of
 * paths that the verifier follows.
 */
static struct ir_value put_comparison(struct ir *ir, enum expression_kind kind,
				      struct ir_value left, struct ir_value right)
{
	struct ir_value differing = ir_compute(ir, BPF_XOR, left, right), difference, decisive;

	if (kind == EXPRESSION_EQUAL)
		return ir_compute(ir, BPF_XOR, put_is_nonzero(ir, differing), ir_constant(1));
	/*
	 * If the top bits differ, the top bit of one operand is the answer. Otherwise, that of the
	 * difference is.
	 */
	difference = ir_compute(ir, BPF_SUB, left, right);
	decisive = ir_compute(ir, BPF_XOR, difference, kind == EXPRESSION_LESS ? left : right);
	decisive =
		ir_compute(ir, BPF_XOR, ir_compute(ir, BPF_AND, decisive, differing), difference);
	return ir_compute(ir, BPF_RSH, decisive, ir_constant(63));
}

/* Returns `value` if `sign` is 0, and its negation if `sign` is all ones. */
static struct ir_value put_signed(struct ir *ir, struct ir_value value, struct ir_value sign)
{
	return ir_compute(ir, BPF_SUB, ir_compute(ir, BPF_XOR, value, sign), sign);
}

/* BPF has signed division only from Linux 6.6, so we divide the magnitudes and restore the sign. */
static struct ir_value put_signed_division(struct ir *ir, int operation, struct ir_value left,
					   struct ir_value right)
{
	struct ir_value left_sign = ir_compute(ir, BPF_ARSH, left, ir_constant(63));
	struct ir_value right_sign = ir_compute(ir, BPF_ARSH, right, ir_constant(63));
	struct ir_value dividend = put_signed(ir, left, left_sign);
	struct ir_value result =
		ir_compute(ir, operation, dividend, put_signed(ir, right, right_sign));

	return put_signed(ir, result,
			  operation == BPF_DIV ? ir_compute(ir, BPF_XOR, left_sign, right_sign)
					       : left_sign);
}

static struct ir_value put_binary(const struct generator *generator,
				  const struct expression *binary, struct label failure)
{
	struct ir *ir = generator->ir;
	struct ir_value left = put_expression(generator, binary->operands[0], failure);
	struct ir_value right = put_expression(generator, binary->operands[1], failure);
	int operation = operation_codes[binary->kind];

	if (binary->kind >= EXPRESSION_EQUAL)
		return put_comparison(ir, binary->kind, left, right);
	if ((operation == BPF_DIV || operation == BPF_MOD) &&
	    binary->operands[1]->kind != EXPRESSION_CONSTANT)
		ir_if_zero(ir, right, failure);
	if (binary->kind == EXPRESSION_DIVIDE_SIGNED || binary->kind == EXPRESSION_REMAINDER_SIGNED)
		return put_signed_division(ir, operation, left, right);
	return ir_compute(ir, operation, left, right);
}

static struct ir_value put_swap(struct ir *ir, struct ir_value value, unsigned int size)
{
	struct ir_value swapped = ir_constant(0);

	for (unsigned int i = 0; i < size; i++) {
		struct ir_value byte = ir_compute(
			ir, BPF_AND, ir_compute(ir, BPF_RSH, value, ir_constant((uint64_t)8 * i)),
			ir_constant(UINT8_MAX));

		swapped = ir_compute(ir, BPF_OR, ir_compute(ir, BPF_LSH, swapped, ir_constant(8)),
				     byte);
	}
	return swapped;
}

/* In the initial PID namespace, or without the means to find IDs in ours, uses the global PID. */
static struct ir_value put_process_of(const struct generator *generator,
				      const struct expression *process, struct label failure)
{
	const struct expression *nested_ids = generator->recipe->filter.namespace.nested_ids;
	struct generator of_task = *generator;
	struct ir_value task;

	if (!nested_ids)
		return put_expression(generator, process->operands[1], failure);
	task = put_expression(generator, process->operands[0], failure);
	of_task.task = &task;
	return ir_compute(generator->ir, BPF_RSH, put_expression(&of_task, nested_ids, failure),
			  ir_constant(32));
}

static struct ir_value put_query_value(const struct generator *generator,
				       const struct expression *expression, struct label failure)
{
	struct ir *ir = generator->ir;
	struct ir_value word;

	switch (expression->kind) {
	case EXPRESSION_HELPER:
		return ir_call_with(ir, (int32_t)expression->number, &generator->context, 0);
	case EXPRESSION_IDS:
		return put_current_ids(ir, &generator->recipe->filter.namespace);
	case EXPRESSION_PROCESS_OF:
		return put_process_of(generator, expression, failure);
	case EXPRESSION_FUNCTION:
		return get_field(ir, put_facts(generator, failure), struct site_facts, name);
	case EXPRESSION_COMM:
		ir_call(ir, BPF_FUNC_get_current_comm, IN_SCRATCH(generator, comm),
			ir_constant(sizeof(((struct scratch *)0)->comm)));
		return IN_SCRATCH(generator, comm);
	case EXPRESSION_KERNEL_CHAIN:
	case EXPRESSION_USER_CHAIN:
		return put_chain_number(generator, expression->kind == EXPRESSION_USER_CHAIN,
					failure);
	case EXPRESSION_OPAQUE:
		ir_store(ir, sizeof(uint64_t), IN_SCRATCH(generator, word),
			 put_expression(generator, expression->operands[0], failure));
		return ir_load(ir, sizeof(uint64_t), IN_SCRATCH(generator, word));
	case EXPRESSION_COUNTED:
		return put_expression(generator, expression->operands[0], failure);
	case EXPRESSION_WORDS:
		if (expression->operands[1])
			put_expression(generator, expression->operands[1], failure);
		word = put_expression(generator, expression->operands[0], failure);
		ir_store(ir, sizeof(uint64_t),
			 ir_plus(IN_SCRATCH(generator, work), 8 * (int32_t)expression->number),
			 word);
		return IN_SCRATCH(generator, work);
	case EXPRESSION_MATCH:
		return put_match(generator, expression, failure);
	case EXPRESSION_SAME_TEXT:
		return put_same_text(generator, expression, failure);
	default:
		return put_saved(generator, expression, failure);
	}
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
		return generator->task ? *generator->task
				       : ir_call(generator->ir, BPF_FUNC_get_current_task);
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
	case EXPRESSION_SWAP:
		return put_swap(generator->ir,
				put_expression(generator, expression->operands[0], failure),
				expression->size);
	default:
		return (expression->kind < EXPRESSION_ADD ? put_query_value : put_binary)(
			generator, expression, failure);
	}
}

int evaluator_make(const struct expression *expression, struct arena *arena,
		   const struct function **code, struct diag *diag)
{
	struct ir ir = {};
	struct generator generator = { &ir, &(struct prologue_recipe){}, ir_context(&ir),
				       .memory = MEMORY_KERNEL };
	struct label failure = ir_new_label(&ir);

	ir_exit(&ir, put_expression(&generator, expression, failure));
	ir_label(&ir, failure);
	ir_exit(&ir, ir_constant(0));
	return ir_finish(&ir, arena, code, diag);
}

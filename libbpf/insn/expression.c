/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Builds expressions, and folds constants so that equal computations get equal trees. Sites whose
 * trees are equal can share one program.
 */
#include "insn/expression.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/hash.h"

/*
 * The most nodes in a tree. Operands can be shared, so a short DWARF expression could otherwise
 * expand to an enormous amount of code.
 */
enum { WEIGHT_LIMIT = 8000 };

enum { REASON_SIZE = 400 };

const struct expression expression_out_of_memory = { .reason = "out of memory" };
static const struct expression too_complex = { .reason = "its location is too complex" };

/* What the code for each kind of node needs. A tree needs what any of its nodes does. */
static const uint8_t uses[EXPRESSION_BELOW + 1] = {
	[EXPRESSION_FUNCTION] = USES_FUNCTION,
	[EXPRESSION_COMM] = USES_SCRATCH,
	[EXPRESSION_KERNEL_CHAIN] = USES_SCRATCH | USES_KERNEL_CHAIN,
	[EXPRESSION_USER_CHAIN] = USES_SCRATCH | USES_USER_CHAIN,
	[EXPRESSION_FROM_CALL] = USES_SCRATCH,
	[EXPRESSION_FROM_SPAN] = USES_SCRATCH,
	[EXPRESSION_OPAQUE] = USES_SCRATCH,
	[EXPRESSION_WORDS] = USES_SCRATCH,
	[EXPRESSION_MATCH] = USES_SCRATCH,
	[EXPRESSION_SAME_TEXT] = USES_SCRATCH,
};

const struct expression *expression_make(struct arena *arena, struct expression node)
{
	/* An address is derived from the first operand, or from a selection's second. */
	const struct expression *base = node.operands[node.kind == EXPRESSION_SELECT];

	node.may_be_kernel |= node.kind == EXPRESSION_TASK || node.kind == EXPRESSION_COMM ||
			      (base && base->may_be_kernel);
	node.reads_memory |= node.kind == EXPRESSION_MATCH || node.kind == EXPRESSION_SAME_TEXT;
	node.uses = uses[node.kind];
	node.weight = 1;
	node.hash = hash_combine(hash_number(node.number), node.kind << 8 | node.size);
	for (size_t i = 0; i < ARRAY_SIZE(node.operands) && node.operands[i]; i++) {
		const struct expression *operand = node.operands[i];

		if (!expression_is_known(operand))
			return operand;
		node.weight += operand->weight;
		node.uses |= operand->uses;
		node.needs_entry |= operand->needs_entry;
		node.reads_memory |= operand->reads_memory;
		node.hash = hash_combine(node.hash, operand->hash);
	}
	if (node.weight > WEIGHT_LIMIT)
		return &too_complex;
	return arena_copy(arena, &node, sizeof(node)) ?: &expression_out_of_memory;
}

const struct expression *expression_unknown(struct arena *arena, const char *format, ...)
{
	char text[REASON_SIZE];
	const char *reason;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	reason = arena_strdup(arena, text);
	return reason ? expression_make(arena, (struct expression){ .reason = reason })
		      : &expression_out_of_memory;
}

const struct expression *expression_constant(struct arena *arena, uint64_t number)
{
	return expression_make(
		arena, (struct expression){ .kind = EXPRESSION_CONSTANT, .number = number });
}

const struct expression *expression_opaque(struct arena *arena, const struct expression *value)
{
	return expression_make(arena,
			       (struct expression){ EXPRESSION_OPAQUE, .operands = { value } });
}

const struct expression *expression_context(struct arena *arena)
{
	return expression_make(arena, (struct expression){ .kind = EXPRESSION_CONTEXT });
}

const struct expression *expression_task(struct arena *arena)
{
	return expression_make(arena, (struct expression){ .kind = EXPRESSION_TASK });
}

const struct expression *expression_field(struct arena *arena, uint32_t offset, unsigned int size)
{
	return expression_make(
		arena,
		(struct expression){ .kind = EXPRESSION_FIELD, .number = offset, .size = size });
}

const struct expression *
expression_register(struct arena *arena, const struct architecture *architecture, uint64_t dwarf)
{
	const struct machine_register *reg = register_numbered(architecture, dwarf);

	if (!reg)
		return expression_unknown(arena, "it is in a register that probes do not save");
	return expression_field(arena, reg->offset, architecture->word_size);
}

const struct expression *expression_load(struct arena *arena, const struct expression *address,
					 unsigned int size)
{
	return expression_make(arena, (struct expression){ .kind = EXPRESSION_LOAD,
							   .size = size,
							   .reads_memory = true,
							   .operands = { address } });
}

const struct expression *expression_return_address(struct arena *arena,
						   const struct architecture *architecture)
{
	const struct calling_convention *calls = architecture->calls;

	if (!calls->entry_frame_size)
		return expression_register(arena, architecture, ARM64_LINK_REGISTER);
	return expression_load(arena,
			       expression_register(arena, architecture, calls->stack_pointer),
			       architecture->word_size);
}

const struct expression *expression_at_entry(struct arena *arena, const struct expression *frame,
					     unsigned int argument)
{
	return expression_make(arena, (struct expression){ .kind = EXPRESSION_AT_ENTRY,
							   .number = argument,
							   .needs_entry = true,
							   .operands = { frame } });
}

static bool is_constant(const struct expression *expression)
{
	return expression->kind == EXPRESSION_CONSTANT;
}

const struct expression *expression_select(struct arena *arena, const struct expression *condition,
					   const struct expression *if_set,
					   const struct expression *if_zero)
{
	if (is_constant(condition))
		return condition->number ? if_set : if_zero;
	return expression_make(arena,
			       (struct expression){ .kind = EXPRESSION_SELECT,
						    .operands = { condition, if_set, if_zero } });
}

/* Folds an operation on two constants. The caller has ruled out undefined ones. */
static uint64_t compute(enum expression_kind kind, uint64_t left, uint64_t right)
{
	switch (kind) {
	case EXPRESSION_ADD:
		return left + right;
	case EXPRESSION_MULTIPLY:
		return left * right;
	case EXPRESSION_DIVIDE:
		return left / right;
	case EXPRESSION_REMAINDER:
		return left % right;
	case EXPRESSION_DIVIDE_SIGNED:
		/* INT64_MIN / -1 would trap, so dividing by -1 is done by hand. */
		return right == UINT64_MAX ? -left : (uint64_t)((int64_t)left / (int64_t)right);
	case EXPRESSION_REMAINDER_SIGNED:
		return right == UINT64_MAX ? 0 : (int64_t)left % (int64_t)right;
	case EXPRESSION_AND:
		return left & right;
	case EXPRESSION_OR:
		return left | right;
	case EXPRESSION_XOR:
		return left ^ right;
	case EXPRESSION_SHIFT_LEFT:
		return left << right;
	case EXPRESSION_SHIFT_RIGHT:
		return left >> right;
	case EXPRESSION_SHIFT_SIGNED:
		return (int64_t)left >> right;
	case EXPRESSION_EQUAL:
		return left == right;
	case EXPRESSION_LESS:
		return (int64_t)left < (int64_t)right;
	default:
		return left < right;
	}
}

const struct expression *expression_with(struct arena *arena, enum expression_kind kind,
					 const struct expression *left, uint64_t right)
{
	bool shifts = kind >= EXPRESSION_SHIFT_LEFT && kind <= EXPRESSION_SHIFT_SIGNED;
	bool divides = kind >= EXPRESSION_DIVIDE && kind <= EXPRESSION_REMAINDER_SIGNED;

	if (kind == EXPRESSION_SUBTRACT) {
		kind = EXPRESSION_ADD;
		right = -right;
	}
	if ((shifts && right >= 64) || (divides && !right))
		return expression_unknown(arena,
					  divides ? "it divides by zero"
						  : "its location has an undefined operation");
	if (is_constant(left))
		return expression_constant(arena, compute(kind, left->number, right));
	if ((kind == EXPRESSION_ADD || kind == EXPRESSION_AND) && left->kind == kind &&
	    is_constant(left->operands[1])) {
		right = compute(kind, left->operands[1]->number, right);
		left = left->operands[0];
	}
	if (!right && (shifts || kind == EXPRESSION_ADD))
		return left;
	return expression_make(
		arena,
		(struct expression){ .kind = kind,
				     .operands = { left, expression_constant(arena, right) } });
}

const struct expression *expression_binary(struct arena *arena, enum expression_kind kind,
					   const struct expression *left,
					   const struct expression *right)
{
	if (is_constant(right))
		return expression_with(arena, kind, left, right->number);
	if (is_constant(left) && kind == EXPRESSION_ADD)
		return expression_with(arena, kind, right, left->number);
	return expression_make(arena,
			       (struct expression){ .kind = kind, .operands = { left, right } });
}

/* Dividing by 1 changes nothing, and dividing by 0 fails. */
const struct expression *expression_provided(struct arena *arena, const struct expression *value,
					     const struct expression *truth)
{
	return expression_binary(arena, EXPRESSION_DIVIDE, value, truth);
}

const struct expression *expression_bits(struct arena *arena, const struct expression *value,
					 unsigned int first, unsigned int count, bool is_signed)
{
	bool is_read = value->kind == EXPRESSION_FIELD || value->kind == EXPRESSION_LOAD;

	if (!is_signed && first + count >= (is_read ? 8U * value->size : 64))
		return expression_with(arena, EXPRESSION_SHIFT_RIGHT, value, first);
	if (!is_signed && count < 32) {
		value = expression_with(arena, EXPRESSION_SHIFT_RIGHT, value, first);
		return expression_with(arena, EXPRESSION_AND, value, (UINT64_C(1) << count) - 1);
	}
	value = expression_with(arena, EXPRESSION_SHIFT_LEFT, value, 64 - first - count);
	return expression_with(arena, is_signed ? EXPRESSION_SHIFT_SIGNED : EXPRESSION_SHIFT_RIGHT,
			       value, 64 - count);
}

const struct expression *expression_replace_fields(struct arena *arena,
						   const struct expression *expression,
						   field_replacer replace, void *context)
{
	struct expression node = *expression;

	if (!node.operands[0])
		return node.kind == EXPRESSION_FIELD ? replace(expression, context) : expression;
	for (size_t i = 0; i < ARRAY_SIZE(node.operands) && node.operands[i]; i++)
		node.operands[i] =
			expression_replace_fields(arena, node.operands[i], replace, context);
	return expression_make(arena, node);
}

bool expression_equal(const struct expression *a, const struct expression *b)
{
	if (a->hash != b->hash || a->kind != b->kind || a->size != b->size ||
	    a->number != b->number || a->text != b->text || a->may_be_kernel != b->may_be_kernel)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(a->operands) && a->operands[i]; i++)
		if (!expression_equal(a->operands[i], b->operands[i]))
			return false;
	return true;
}

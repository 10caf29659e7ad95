/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Applies C's operators and casts to operands (see operand.c), with C's integer promotions and
 * conversions. Unlike in C, signed arithmetic wraps around too.
 */
#include "symbols/types.h"
#include "trace/resolve/values.h"

static bool is_pointer(const struct number *number)
{
	return number->pointer.reader;
}

static struct number int_of(const struct expression *value)
{
	return (struct number){ value, sizeof(int), .is_signed = true };
}

/* Makes a pointer to `target` out of the operand's address, as '&' and a decaying array do. */
static int point_at(const struct value_source *source, const struct operand *operand,
		    struct source_type target, struct number *number, struct diag *diag)
{
	struct arena *arena = source->resolver->results;

	*number = (struct number){ expression_opaque(arena, operand_address(operand, arena)),
				   .size = 8 };
	return type_new(source, (struct type_facts){ TYPE_POINTER, .size = 8, .target = target },
			&number->pointer, diag);
}

/*
 * Whether an untyped word is negative if it holds an int or if it holds a long. Nothing tells -1 as
 * an int from 4294967295 as a long.
 */
static const struct expression *may_be_negative(struct arena *arena, const struct expression *word)
{
	const struct expression *upper = expression_with(arena, EXPRESSION_SHIFT_RIGHT, word, 31);

	return expression_binary(arena, EXPRESSION_OR,
				 expression_with(arena, EXPRESSION_EQUAL, upper, 1),
				 expression_with(arena, EXPRESSION_SHIFT_RIGHT, word, 63));
}

const struct expression *number_magnitude(const struct number *number, struct arena *arena)
{
	if (!number->doubt)
		return number->value;
	return expression_provided(arena, number->value,
				   expression_with(arena, EXPRESSION_EQUAL, number->doubt, 0));
}

int number_from_operand(const struct value_source *source, struct operand *operand,
			struct number *number, struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	struct graft_value value = {};
	struct source_type type;
	struct type_facts facts;
	char name[TYPE_NAME_SIZE];

	if (operand->model)
		value = *operand->model;
	else if (!operand->text && value_set_by_type(&value, operand, arena))
		return diag_no_memory(diag);
	type = operand->variable.type;
	facts = type_resolve(&type);
	if (facts.class == TYPE_ARRAY && value.format != GRAFT_FORMAT_IPV4)
		return point_at(source, operand, facts.target, number, diag);
	if (operand->text)
		return diag_fail(diag, -EINVAL,
				 "a string is no number; compare it with ==, != or ~");
	if (value_is_data(&value) || value.format == GRAFT_FORMAT_FLOAT || !value.size ||
	    (type_is_record(&facts) && value.format != GRAFT_FORMAT_IPV4))
		return diag_fail(diag, -EINVAL, "'%s' is no integer or pointer: its type is '%s'",
				 operand->name, type_spell(operand->variable.type, name));
	*number = (struct number){ value.expression, value.size > sizeof(int) ? 8 : sizeof(int),
				   .is_signed = facts.is_signed };
	if (value.format == GRAFT_FORMAT_IPV4 || value.format == GRAFT_FORMAT_BIG_ENDIAN)
		number->value = expression_make(
			arena, (struct expression){ EXPRESSION_SWAP, value.size,
						    .operands = { value.expression } });
	if (operand->bit_size && operand->bit_size <= 32)
		number->size = sizeof(int);
	if (value.size < sizeof(int) || (operand->bit_size && operand->bit_size < 32))
		number->is_signed = true;
	if (facts.class == TYPE_POINTER)
		number->pointer = operand->variable.type;
	number->doubt = operand->doubt;
	if (!number->doubt && type_is_word(operand->variable.type))
		number->doubt = may_be_negative(arena, number->value);
	return 0;
}

int number_find(const struct value_source *source, const struct node *node, struct number *number,
		struct diag *diag)
{
	struct operand operand = {};

	if (operand_find(source, node, &operand, diag))
		return diag_negative(diag->code);
	if (!number_from_operand(source, &operand, number, diag))
		return 0;
	diag->column = node->column;
	return diag_negative(diag->code);
}

int operand_from_number(const struct value_source *source, struct number number,
			struct operand *operand, struct diag *diag)
{
	*operand = (struct operand){ .variable.type = number.pointer,
				     .name = "the result",
				     .doubt = number.doubt };
	variable_set(&operand->variable, false, number.value);
	return is_pointer(&number) ? 0
				   : integer_type(source, number.size, number.is_signed,
						  &operand->variable.type, diag);
}

/* Truncates a 64-bit result to the size of `type`, and extends it again by that type's sign. */
static struct number wrapped(struct arena *arena, struct number type,
			     const struct expression *value)
{
	return (struct number){ expression_bits(arena, value, 0, 8 * type.size, type.is_signed),
				type.size, .is_signed = type.is_signed };
}

/* Converts both sides to their common type, by C's "usual arithmetic conversions". */
static void balance(struct arena *arena, struct number sides[2])
{
	struct number common = sides[sides[1].size > sides[0].size];

	if (sides[0].size == sides[1].size)
		common.is_signed = sides[0].is_signed && sides[1].is_signed;
	for (int i = 0; i < 2; i++)
		sides[i] = wrapped(arena, common, sides[i].value);
}

static const struct expression *negation(struct arena *arena, const struct expression *value)
{
	return expression_with(arena, EXPRESSION_EQUAL, value, 0);
}

static const struct expression *truth_of(struct arena *arena, const struct expression *value)
{
	return value->kind >= EXPRESSION_EQUAL ? value : negation(arena, negation(arena, value));
}

static struct number apply_unary(struct arena *arena, enum c_operator operation, struct number side)
{
	if (operation == OP_NOT)
		return int_of(negation(arena, side.value));
	if (operation == OP_COMPLEMENT)
		return wrapped(arena, side,
			       expression_with(arena, EXPRESSION_XOR, side.value, UINT64_MAX));
	return wrapped(arena, side,
		       operation == OP_PLUS ? side.value
					    : expression_with(arena, EXPRESSION_MULTIPLY,
							      side.value, UINT64_MAX));
}

static struct number compare(struct arena *arena, enum c_operator operation, struct number sides[2])
{
	bool is_reversed = operation == OP_GREATER || operation == OP_AT_MOST;
	bool is_negated =
		operation == OP_AT_MOST || operation == OP_AT_LEAST || operation == OP_UNEQUAL;
	const struct expression *truth;

	balance(arena, sides);
	truth = expression_binary(arena,
				  operation >= OP_EQUAL ? EXPRESSION_EQUAL
				  : sides->is_signed	? EXPRESSION_LESS
							: EXPRESSION_BELOW,
				  sides[is_reversed].value, sides[!is_reversed].value);
	return int_of(is_negated ? negation(arena, truth) : truth);
}

static struct number apply_binary(struct arena *arena, enum c_operator operation,
				  struct number sides[2])
{
	/* The kind of expression for each operator, with unsigned and with signed operands. */
	static const uint8_t kinds[][2] = {
		[OP_MULTIPLY] = { EXPRESSION_MULTIPLY, EXPRESSION_MULTIPLY },
		[OP_DIVIDE] = { EXPRESSION_DIVIDE, EXPRESSION_DIVIDE_SIGNED },
		[OP_REMAINDER] = { EXPRESSION_REMAINDER, EXPRESSION_REMAINDER_SIGNED },
		[OP_ADD] = { EXPRESSION_ADD, EXPRESSION_ADD },
		[OP_SUBTRACT] = { EXPRESSION_SUBTRACT, EXPRESSION_SUBTRACT },
		[OP_AND] = { EXPRESSION_AND, EXPRESSION_AND },
		[OP_XOR] = { EXPRESSION_XOR, EXPRESSION_XOR },
		[OP_OR] = { EXPRESSION_OR, EXPRESSION_OR },
		[OP_SHIFT_LEFT] = { EXPRESSION_SHIFT_LEFT, EXPRESSION_SHIFT_LEFT },
		[OP_SHIFT_RIGHT] = { EXPRESSION_SHIFT_RIGHT, EXPRESSION_SHIFT_SIGNED },
	};
	const struct expression *left = sides[0].value, *right = sides[1].value;

	if (operation == OP_BOTH)
		return int_of(expression_select(arena, left, truth_of(arena, right),
						expression_constant(arena, 0)));
	if (operation == OP_EITHER)
		return int_of(expression_select(arena, left, expression_constant(arena, 1),
						truth_of(arena, right)));
	if (operation >= OP_LESS)
		return compare(arena, operation, sides);
	if (operation >= OP_SHIFT_LEFT)
		sides[1].value = expression_with(arena, EXPRESSION_AND, right, 63);
	else
		balance(arena, sides);
	return wrapped(arena, sides[0],
		       expression_binary(arena, kinds[operation][sides->is_signed], sides[0].value,
					 sides[1].value));
}

/* Adds to or subtracts from a pointer. As in C, the unit is the size of what it points to. */
static int move_pointer(const struct value_source *source, enum c_operator operation,
			struct number sides[2], struct number *result, struct diag *diag)
{
	struct number pointer = sides[!is_pointer(sides)], other = sides[is_pointer(sides)];
	struct source_type type = pointer.pointer, target = type_resolve(&type).target;
	struct arena *arena = source->resolver->results;
	const struct expression *step = other.value;
	uint64_t size;

	if (operation == OP_ADD ? is_pointer(&other) : !is_pointer(sides))
		return diag_fail(diag, -EINVAL, "C cannot do that with a pointer; cast it to long");
	if (complete_size(source, &target, &size, diag))
		return diag_negative(diag->code);
	if (!is_pointer(&other))
		step = expression_with(arena, EXPRESSION_MULTIPLY, step, size ?: 1);
	*result = pointer;
	result->value =
		expression_binary(arena, operation == OP_ADD ? EXPRESSION_ADD : EXPRESSION_SUBTRACT,
				  pointer.value, step);
	if (is_pointer(&other))
		*result = (struct number){ expression_with(arena, EXPRESSION_DIVIDE_SIGNED,
							   result->value, size ?: 1),
					   8, .is_signed = true };
	return 0;
}

/*
 * Refuses a comparison of an untyped word, such as a register, that depends on its sign. We do not
 * know how many of its bits are the value, so the sign would be a guess.
 */
static int check_sign(enum c_operator operation, const struct number sides[2], struct diag *diag)
{
	for (int i = 0; operation >= OP_LESS && operation <= OP_UNEQUAL && i < 2; i++) {
		const struct expression *other = sides[!i].value;

		if (type_is_word(sides[i].pointer) && other->kind == EXPRESSION_CONSTANT &&
		    sides[!i].is_signed && (int64_t)other->number < (operation < OP_EQUAL))
			return diag_fail(
				diag, -EINVAL,
				"the value has no known type, and so no sign; cast it to (int) or (long)");
	}
	return 0;
}

/*
 * Whether a comparison's result depends on the sign of side `i`. Equality does only against a
 * signed variable, as check_sign() has refused a negative constant.
 */
static bool needs_sign(enum c_operator operation, const struct number sides[2], int i)
{
	const struct number *other = &sides[!i];

	if (operation < OP_LESS || operation > OP_UNEQUAL)
		return false;
	if (other->value->kind == EXPRESSION_CONSTANT)
		return operation < OP_EQUAL && other->value->number <= INT32_MAX;
	return other->is_signed || (operation < OP_EQUAL && other->doubt);
}

/* Applies an operator to integers. Arithmetic inherits their doubts, but bits have no sign. */
static struct number apply(struct arena *arena, enum c_operator operation, struct number sides[2])
{
	const struct expression *doubt = sides[0].doubt ?: sides[1].doubt;
	struct number result;

	if (sides[0].doubt && sides[1].doubt)
		doubt = expression_binary(arena, EXPRESSION_OR, sides[0].doubt, sides[1].doubt);
	for (int i = 0; i < 2; i++)
		if (needs_sign(operation, sides, i))
			sides[i].value = number_magnitude(&sides[i], arena);
	result = operation <= OP_NOT ? apply_unary(arena, operation, sides[0])
				     : apply_binary(arena, operation, sides);
	if (operation <= OP_PLUS || (operation >= OP_MULTIPLY && operation <= OP_SUBTRACT))
		result.doubt = doubt;
	return result;
}

/*
 * Finds the operand that `guard` lets run only if its truth equals `sense`. One that can never run
 * at this site need not make sense here, as with `$function == "f" ? $3 : 0` at another function.
 */
static int find_guarded(const struct value_source *source, const struct number *guard, bool sense,
			const struct node *node, struct number *number, struct diag *diag)
{
	DIAG(mistake);

	if (guard->value->kind != EXPRESSION_CONSTANT || !!guard->value->number == sense)
		return number_find(source, node, number, diag);
	if (!number_find(source, node, number, &mistake))
		return 0;
	*number = int_of(guard->value);
	if (!is_shortage(mistake.code) && mistake.code != -ECANCELED)
		return 0;
	*diag = mistake;
	return diag_negative(diag->code);
}

static int find_logic(const struct value_source *source, const struct node *node,
		      struct number *result, struct diag *diag)
{
	struct number sides[2] = {};

	if (number_find(source, node->operands[0], &sides[0], diag) ||
	    find_guarded(source, &sides[0], node->operation == OP_BOTH, node->operands[1],
			 &sides[1], diag))
		return diag_negative(diag->code);
	*result = apply_binary(source->resolver->results, node->operation, sides);
	return 0;
}

static int find_operation(const struct value_source *source, const struct node *node,
			  struct number *result, struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	enum c_operator operation = node->operation;
	const struct expression *truth = NULL;
	size_t count = node->operands[1] ? 2 : 1;
	struct operand operands[2] = {};
	struct number sides[2] = {};
	int found = 0;

	if (count == 2 && (operation == OP_BOTH || operation == OP_EITHER))
		return find_logic(source, node, result, diag);
	for (size_t i = 0; i < count; i++)
		if (operand_find(source, node->operands[i], &operands[i], diag))
			return diag_negative(diag->code);
	if (operation >= OP_EQUAL && operation <= OP_MATCH)
		found = strings_compare(source, operation, operands, &truth, diag);
	if (found > 0)
		*result = int_of(operation == OP_UNEQUAL ? negation(arena, truth) : truth);
	for (size_t i = 0; !found && i < count; i++)
		found = number_from_operand(source, &operands[i], &sides[i], diag);
	if (found || check_sign(operation, sides, diag))
		return found > 0 ? 0 : diag_negative(diag->code);
	for (size_t i = 0; i < count; i++)
		if (type_is_word(sides[i].pointer))
			sides[i].pointer = (struct source_type){};
	if ((operation == OP_ADD || operation == OP_SUBTRACT) &&
	    (is_pointer(&sides[0]) || is_pointer(&sides[1])))
		return move_pointer(source, operation, sides, result, diag);
	*result = apply(arena, operation, sides);
	return 0;
}

static int find_choice(const struct value_source *source, const struct node *node,
		       struct number *result, struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	struct number parts[3] = {};
	const struct expression *doubt = NULL, *none = expression_constant(arena, 0);
	struct source_type pointer;

	if (number_find(source, node->operands[0], &parts[0], diag) ||
	    find_guarded(source, &parts[0], true, node->operands[1], &parts[1], diag) ||
	    find_guarded(source, &parts[0], false, node->operands[2], &parts[2], diag))
		return diag_negative(diag->code);
	if (parts[1].doubt || parts[2].doubt)
		doubt = expression_select(arena, parts[0].value, parts[1].doubt ?: none,
					  parts[2].doubt ?: none);
	pointer = is_pointer(&parts[1]) ? parts[1].pointer : parts[2].pointer;
	balance(arena, &parts[1]);
	*result = (struct number){ expression_select(arena, parts[0].value, parts[1].value,
						     parts[2].value),
				   parts[1].size, parts[1].is_signed, pointer, doubt };
	return 0;
}

static int find_size(const struct value_source *source, const struct node *node,
		     struct number *result, struct diag *diag)
{
	struct operand operand = {};
	uint64_t size;

	if (node->name ? type_from_text(source, node->name, false, &operand.variable.type, diag)
		       : operand_find(source, node->operands[0], &operand, diag))
		return diag_negative(diag->code);
	if (complete_size(source, &operand.variable.type, &size, diag))
		return diag_negative(diag->code);
	size = operand.text ? strlen(operand.text) + 1 : size;
	*result =
		(struct number){ expression_constant(source->resolver->results, size), .size = 8 };
	return size ? 0 : diag_fail(diag, -EINVAL, "that has no size");
}

static int find_address(const struct value_source *source, const struct node *node,
			struct number *result, struct diag *diag)
{
	struct operand operand = {};

	if (operand_find(source, node->operands[0], &operand, diag))
		return diag_negative(diag->code);
	if (operand.bit_size || operand.text)
		return diag_fail(diag, -EINVAL, "a bit-field or a literal has no address");
	return point_at(source, &operand, operand.variable.type, result, diag);
}

static int apply_cast(const struct value_source *source, const struct node *node,
		      struct operand *result, struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	struct source_type type, plain;
	struct number number = {};
	struct type_facts facts;

	if (type_from_text(source, node->name, false, &type, diag) ||
	    number_find(source, node->operands[0], &number, diag))
		return diag_negative(diag->code);
	plain = type;
	facts = type_resolve(&plain);
	if (!facts.size || facts.size > 8 || facts.class == TYPE_FLOAT ||
	    facts.class > TYPE_POINTER)
		return diag_fail(diag, -EINVAL,
				 "cannot cast to '%s': only to an integer or a pointer",
				 node->name);
	/*
	 * The number is already in host byte order, so a typedef such as __be32 is dropped, lest it
	 * be swapped again.
	 */
	*result = (struct operand){ .variable.type = facts.class == TYPE_INTEGER ? plain : type,
				    .name = "the result" };
	variable_set(&result->variable, false,
		     facts.class == TYPE_BOOL ? truth_of(arena, number.value) : number.value);
	return 0;
}

int operator_apply(const struct value_source *source, const struct node *node,
		   struct operand *result, struct diag *diag)
{
	static int (*const finders[])(const struct value_source *, const struct node *,
				      struct number *, struct diag *) = {
		[NODE_ADDRESS] = find_address,
		[NODE_SIZE] = find_size,
		[NODE_OPERATION] = find_operation,
		[NODE_CHOICE] = find_choice,
	};
	struct number number = {};

	if (node->kind == NODE_CAST)
		return apply_cast(source, node, result, diag);
	return finders[node->kind](source, node, &number, diag)
		       ?: operand_from_number(source, number, result, diag);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves ==, != and ~ between strings, and between an IPv6 address and a literal. Two literals
 * are compared here, and codegen/emit_strings.c generates the code for other strings.
 */
#include <arpa/inet.h>

#include "base/text.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

static bool is_string(const struct operand *operand, struct arena *arena)
{
	struct source_type type = operand->variable.type;
	struct type_facts facts = type_resolve(&type);
	struct sequence sequence;

	if (operand->text || operand->model)
		return operand->text || operand->model->format == GRAFT_FORMAT_STRING;
	return operand_points_to_text(operand) ||
	       (sequence_find(operand, arena, &sequence) && sequence.is_text) ||
	       (facts.class == TYPE_ARRAY && type_is_called(facts.target, "char"));
}

/* Makes a value of the operand: an IPv6 address if it is one, and otherwise a string. */
static int as_data(const struct value_source *source, struct operand *operand, uint32_t limit,
		   struct graft_value *value, struct diag *diag)
{
	struct arena *arena = source->resolver->results;

	if (operand->model)
		*value = *operand->model;
	else if (value_set_by_type(value, operand, arena))
		return diag_no_memory(diag);
	if (value->format != GRAFT_FORMAT_IPV6 && value->format != GRAFT_FORMAT_STRING &&
	    value_set_string(value, operand, arena, diag))
		return diag->code;
	value_limit_size(value, limit);
	return 0;
}

static int compare_address(struct arena *arena, const struct graft_value *value, const char *text,
			   const struct expression **truth, struct diag *diag)
{
	const struct expression *difference = expression_constant(arena, 0);
	uint64_t halves[2];

	if (inet_pton(AF_INET6, text, halves) <= 0)
		return diag_fail(diag, -EINVAL, "\"%s\" is no IPv6 address", text);
	for (size_t i = 0; i < ARRAY_SIZE(halves); i++) {
		const struct expression *half = expression_load(
			arena, expression_with(arena, EXPRESSION_ADD, value->expression, 8 * i), 8);

		difference = expression_binary(
			arena, EXPRESSION_OR,
			expression_with(arena, EXPRESSION_XOR, half, halves[i]), difference);
	}
	*truth = expression_with(arena, EXPRESSION_EQUAL, difference, 0);
	return 1;
}

static uint32_t extent_of(const struct graft_value *value)
{
	return value->size | (value->exceeds_size ? EXTENT_MAY_BE_LONGER : 0);
}

int strings_compare(const struct value_source *source, enum c_operator operation,
		    struct operand sides[2], const struct expression **truth, struct diag *diag)
{
	struct operand *subject = &sides[sides[0].text && !sides[1].text],
		       *other = &sides[subject == sides];
	struct arena *arena = source->resolver->results;
	struct graft_value values[2] = {};
	struct expression test = { EXPRESSION_MATCH, .size = operation == OP_MATCH,
				   .text = other->text };

	if (!other->text && !(is_string(subject, arena) && is_string(other, arena)))
		return 0;
	if (subject->text) {
		*truth = expression_constant(
			arena, operation == OP_MATCH ? glob_matches(other->text, subject->text)
						     : text_equal(other->text, subject->text));
		return 1;
	}
	if (as_data(source, subject, other->text ? SAMPLE_DATA_LIMIT : HANDLER_DATA_LIMIT,
		    &values[0], diag) ||
	    (!other->text && as_data(source, other, HANDLER_DATA_LIMIT, &values[1], diag)))
		return diag->code;
	if (values->format == GRAFT_FORMAT_IPV6 && other->text)
		return compare_address(arena, values, other->text, truth, diag);
	test.kind = other->text ? EXPRESSION_MATCH : EXPRESSION_SAME_TEXT;
	test.number = extent_of(&values[0]) | (uint64_t)extent_of(&values[1]) << 32;
	test.operands[0] = values[0].expression;
	test.operands[1] = values[1].expression;
	*truth = expression_make(arena, test);
	return 1;
}

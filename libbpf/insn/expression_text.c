/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints an expression as C-like text, for `graft sites` and graft_value__location(). */
#include <inttypes.h>

#include "base/text.h"
#include "insn/expression.h"

struct speller {
	const struct architecture *architecture;
	struct text_writer text;
};

static const char operators[][4] = {
	[EXPRESSION_ADD] = "+",
	[EXPRESSION_SUBTRACT] = "-",
	[EXPRESSION_MULTIPLY] = "*",
	[EXPRESSION_DIVIDE] = "/",
	[EXPRESSION_REMAINDER] = "%",
	[EXPRESSION_DIVIDE_SIGNED] = "s/",
	[EXPRESSION_REMAINDER_SIGNED] = "s%",
	[EXPRESSION_AND] = "&",
	[EXPRESSION_OR] = "|",
	[EXPRESSION_XOR] = "^",
	[EXPRESSION_SHIFT_LEFT] = "<<",
	[EXPRESSION_SHIFT_RIGHT] = ">>",
	[EXPRESSION_SHIFT_SIGNED] = "s>>",
	[EXPRESSION_EQUAL] = "==",
	[EXPRESSION_LESS] = "s<",
	[EXPRESSION_BELOW] = "<",
};

/* The kinds of node that are printed like function calls. */
static const char *const functions[EXPRESSION_ADD] = {
	[EXPRESSION_SWAP] = "swap",
	[EXPRESSION_HELPER] = "helper",
	[EXPRESSION_IDS] = "ids",
	[EXPRESSION_PROCESS_OF] = "process",
	[EXPRESSION_FUNCTION] = "site",
	[EXPRESSION_COMM] = "comm",
	[EXPRESSION_KERNEL_CHAIN] = "kernel_chain",
	[EXPRESSION_USER_CHAIN] = "user_chain",
	[EXPRESSION_FROM_CALL] = "saved_at_entry",
	[EXPRESSION_FROM_SPAN] = "saved_at_start",
	[EXPRESSION_OPAQUE] = "",
	[EXPRESSION_COUNTED] = "string",
	[EXPRESSION_WORDS] = "words",
	[EXPRESSION_MATCH] = "match",
	[EXPRESSION_SAME_TEXT] = "compare",
};

static bool is_small(uint64_t number)
{
	return (int64_t)number > -65536 && (int64_t)number < 65536;
}

static void put_field(struct speller *speller, const struct expression *field)
{
	const struct architecture *architecture = speller->architecture;

	for (size_t i = 0; architecture && i < architecture->register_count; i++) {
		const struct machine_register *reg = &architecture->registers[i];

		if (reg->offset == field->number) {
			text_put(&speller->text, "%%%.*s", register_name_length(reg), reg->names);
			return;
		}
	}
	text_put(&speller->text, "*(u%d *)(ctx + %" PRIu64 ")", 8 * field->size, field->number);
}

static void put_entry_register(struct speller *speller, uint64_t argument)
{
	const struct architecture *architecture = speller->architecture;
	const struct machine_register *reg =
		register_numbered(architecture, architecture->calls->arguments[argument]);

	text_put(&speller->text, "entry(%%%.*s)", register_name_length(reg), reg->names);
}

/* If the expression is this kind of shift by a constant, returns the constant; otherwise 0. */
static uint64_t shift_of(const struct expression *expression, enum expression_kind kind)
{
	if (expression->kind != kind || expression->operands[1]->kind != EXPRESSION_CONSTANT)
		return 0;
	return expression->operands[1]->number;
}

/*
 * A left shift followed by an equal right shift reads better as a cast. Returns the width of that
 * cast in bits, or 0 for any other expression.
 */
static int cast_width(const struct expression *expression)
{
	uint64_t down = shift_of(expression, EXPRESSION_SHIFT_RIGHT) +
			shift_of(expression, EXPRESSION_SHIFT_SIGNED);

	if (!down || shift_of(expression->operands[0], EXPRESSION_SHIFT_LEFT) != down)
		return 0;
	return 64 - (int)down;
}

static void put_expression(struct speller *speller, const struct expression *expression,
			   bool nested);

static void put_words(struct speller *speller, const struct expression *words)
{
	if (words->operands[1]) {
		put_words(speller, words->operands[1]);
		text_put(&speller->text, ", ");
	}
	put_expression(speller, words->operands[0], false);
}

static void put_operation(struct speller *speller, const struct expression *expression)
{
	const struct expression *right = expression->operands[1];

	put_expression(speller, expression->operands[0], true);
	if (expression->kind == EXPRESSION_SELECT) {
		text_put(&speller->text, " ? ");
		put_expression(speller, right, true);
		text_put(&speller->text, " : ");
		put_expression(speller, expression->operands[2], true);
	} else if (expression->kind == EXPRESSION_ADD && right->kind == EXPRESSION_CONSTANT &&
		   (int64_t)right->number < 0 && is_small(right->number)) {
		text_put(&speller->text, " - %" PRIu64, -right->number);
	} else {
		text_put(&speller->text, " %s ", operators[expression->kind]);
		put_expression(speller, right, true);
	}
}

static void put_expression(struct speller *speller, const struct expression *expression,
			   bool nested)
{
	if (expression->kind == EXPRESSION_UNKNOWN) {
		text_put(&speller->text, "%s", expression->reason);
	} else if (expression->kind == EXPRESSION_CONSTANT && is_small(expression->number)) {
		text_put(&speller->text, "%" PRId64, (int64_t)expression->number);
	} else if (expression->kind == EXPRESSION_CONSTANT) {
		text_put(&speller->text, "%#" PRIx64, expression->number);
	} else if (expression->kind == EXPRESSION_CONTEXT || expression->kind == EXPRESSION_TASK) {
		text_put(&speller->text, expression->kind == EXPRESSION_TASK ? "current" : "ctx");
	} else if (expression->kind == EXPRESSION_FIELD) {
		put_field(speller, expression);
	} else if (expression->kind == EXPRESSION_LOAD) {
		text_put(&speller->text, "*(u%d *)", 8 * expression->size);
		put_expression(speller, expression->operands[0], true);
	} else if (expression->kind == EXPRESSION_AT_ENTRY) {
		put_entry_register(speller, expression->number);
	} else if (expression->kind < EXPRESSION_ADD && functions[expression->kind]) {
		text_put(&speller->text, "%s(", functions[expression->kind]);
		if (expression->kind == EXPRESSION_WORDS)
			put_words(speller, expression);
		else if (expression->operands[0])
			put_expression(speller, expression->operands[0], false);
		if (expression->kind == EXPRESSION_COUNTED) {
			text_put(&speller->text, ", ");
			put_expression(speller, expression->operands[1], false);
		}
		text_put(&speller->text, ")");
	} else if (cast_width(expression)) {
		text_put(&speller->text, "(%c%d)",
			 expression->kind == EXPRESSION_SHIFT_SIGNED ? 's' : 'u',
			 cast_width(expression));
		put_expression(speller, expression->operands[0]->operands[0], true);
	} else {
		text_put(&speller->text, "%s", nested ? "(" : "");
		put_operation(speller, expression);
		text_put(&speller->text, "%s", nested ? ")" : "");
	}
}

void expression_describe(const struct expression *expression,
			 const struct architecture *architecture, char *text, size_t size)
{
	struct speller speller = { .architecture = architecture, .text = { text, size } };

	*text = '\0';
	put_expression(&speller, expression, false);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Parses the C expressions in a specification, by recursive descent and operator precedence.
 * literals.c reads their numbers and strings.
 */
#include <stdlib.h>

#include "trace/language/parser.h"

/* The first match wins, so "<<" and "<=" come before "<". A higher precedence binds tighter. */
static const struct binary_operator {
	char token[3];
	uint8_t operation, precedence;
} binary_operators[] = {
	{ "||", OP_EITHER, 1 },	     { "&&", OP_BOTH, 2 },     { "|", OP_OR, 3 },
	{ "^", OP_XOR, 4 },	     { "&", OP_AND, 5 },       { "==", OP_EQUAL, 6 },
	{ "!=", OP_UNEQUAL, 6 },     { "~", OP_MATCH, 6 },     { "<<", OP_SHIFT_LEFT, 8 },
	{ ">>", OP_SHIFT_RIGHT, 8 }, { "<=", OP_AT_MOST, 7 },  { ">=", OP_AT_LEAST, 7 },
	{ "<", OP_LESS, 7 },	     { ">", OP_GREATER, 7 },   { "+", OP_ADD, 9 },
	{ "-", OP_SUBTRACT, 9 },     { "*", OP_MULTIPLY, 10 }, { "/", OP_DIVIDE, 10 },
	{ "%", OP_REMAINDER, 10 },
};

/* Lets a function that returns a node record a mistake and return NULL in one statement. */
static const struct node *failed(int code maybe_unused)
{
	return NULL;
}

struct node *new_node(struct parser *parser, enum node_kind kind)
{
	struct node node = { kind, .column = parser->at - parser->start + 1 }, *copy;

	if (++parser->node_count > NODE_LIMIT) {
		mistake(parser, parser->at, "more than %d operands and operators", NODE_LIMIT);
		return NULL;
	}
	copy = arena_copy(parser->arena, &node, sizeof(node));
	if (!copy)
		diag_no_memory(parser->diag);
	return copy;
}

static const char *take_name(struct parser *parser, const char *what)
{
	size_t length = strspn(parser->at, NAME_CHARACTERS);

	if (length && !strspn(parser->at, DIGITS))
		return take_text(parser, length);
	mistake(parser, parser->at, "expected %s", what);
	return NULL;
}

/*
 * The parser does not know the target's types, so it tells "(NAME)" as a cast from "(NAME)" as an
 * operand by the name: a keyword of C, a fixed-size integer, or a name that ends in "_t".
 */
static bool looks_like_type(const char *name, size_t length)
{
	static const char *const words[] = { "struct", "union", "enum",	 "unsigned", "signed",
					     "char",   "short", "int",	 "long",     "void",
					     "const",  "bool",	"_Bool", "u8",	     "u16",
					     "u32",    "u64",	"s8",	 "s16",	     "s32",
					     "s64" };
	size_t prefix = text_starts_with(name, "__") ? 2 : 0;

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (is_word(name + prefix, length - prefix, words[i]))
			return true;
	return length > 2 && text_starts_with(name + length - 2, "_t");
}

/* If `at` starts a type in parentheses, returns the length of the text inside; otherwise 0. */
static size_t type_length(const char *at)
{
	const char *name, *stars, *end, *next;

	if (*at != '(')
		return 0;
	name = at + 1 + strspn(at + 1, SPACES);
	if (!strspn(name, LETTERS "_"))
		return 0;
	stars = name + strspn(name, NAME_CHARACTERS SPACES);
	end = stars + strspn(stars, "*" SPACES);
	if (*end != ')')
		return 0;
	next = end + 1;
	if (stars < end || looks_like_type(name, strspn(name, NAME_CHARACTERS)) ||
	    strspn(next, NAME_CHARACTERS "$("))
		return end - at - 1;
	return 0;
}

static bool take_type(struct parser *parser, struct node *node)
{
	size_t length = type_length(parser->at++);

	node->name = take_text(parser, length);
	parser->at++;
	return node->name;
}

/* Runs a grammar rule one level deeper. The limit keeps recursion from overflowing the stack. */
static const struct node *nested(struct parser *parser, const struct node *(*rule)(struct parser *))
{
	const struct node *node;

	if (parser->depth == NESTING_DEPTH_LIMIT)
		return failed(mistake(parser, parser->at, "nested more than %d deep",
				      NESTING_DEPTH_LIMIT));
	parser->depth++;
	node = rule(parser);
	parser->depth--;
	return node;
}

/* Adds a value to those that a span's start saves, and returns how many there now are. */
static size_t save_at_start(struct parser *parser, const struct value_request *value)
{
	static const struct node facts[] = { { NODE_GO_FACT, .number = GO_ROUTINE },
					     { NODE_GO_FACT, .number = GO_STACK_TOP },
					     { NODE_GO_FACT, .number = GO_STACK_SIZE } };
	size_t *count = &parser->result->saved_count;

	for (; parser->result->exec && *count < GO_FACTS; ++*count)
		parser->saved[*count] = (struct value_request){ "$start()", "goroutine",
								.operand = &facts[*count] };
	parser->saved[*count] = *value;
	return ++*count;
}

/* Parses "(VALUE)" after $start. In a span, the value joins those that the start must save. */
static const struct node *parse_start(struct parser *parser, struct node *node)
{
	struct value_request *saved = parser->saved,
			     *value = arena_new(parser->arena, struct value_request, 1);
	bool in_condition = parser->in_condition;
	int err;

	if (!value)
		return failed(diag_no_memory(parser->diag));
	parser->saved = NULL;
	parser->in_condition = false;
	err = expect_token(parser, "(") ?: parse_request(parser, value, true) ?: expect_token(parser, ")");
	parser->saved = saved;
	parser->in_condition = in_condition;
	if (!err && saved && ++parser->start_uses > START_LIMIT)
		err = mistake(parser, parser->at, "more than %d of $start()", START_LIMIT);
	if (err)
		return NULL;
	if (saved)
		node->number = save_at_start(parser, value);
	node->kind = NODE_START;
	node->value = value;
	node->name = value->name;
	return node;
}

static bool has_return(const struct specification *specification)
{
	for (size_t i = 0; i < specification->point_count; i++)
		if (specification->points[i].kind == POINT_RETURN)
			return true;
	return false;
}

static const struct node *parse_dollar(struct parser *parser, struct node *node)
{
	const char *start = parser->at++;

	if (strspn(parser->at, DIGITS)) {
		node->kind = NODE_ARGUMENT;
		node->number = strtoull(parser->at, NULL, 10);
		node->name = take_text(parser, strspn(parser->at, DIGITS));
		if (node->name && !node->number)
			return failed(mistake(parser, start, "arguments count from $1"));
		return node->name ? node : NULL;
	}
	node->kind = NODE_BUILTIN;
	node->name = take_name(parser, "a name or a number after '$'");
	if (!node->name || text_equal(node->name, "start"))
		return node->name ? parse_start(parser, node) : NULL;
	parser->result->names_registers |= text_equal(node->name, "caller");
	if (text_equal(node->name, "params"))
		node->kind = NODE_PARAMETERS;
	else if (text_equal(node->name, "retval"))
		node->kind = NODE_RESULT;
	if (node->kind == NODE_RESULT && !has_return(parser->result))
		return failed(mistake(parser, start, "$retval exists only at FUNCTION%%return"));
	if (node->kind == NODE_PARAMETERS && parser->depth)
		return failed(mistake(parser, start, "$params cannot be part of an expression"));
	return node;
}

/* In a condition, a name can refer to an earlier value: by its NAME=, or by its last field. */
static void find_named_value(const struct parser *parser, struct node *node)
{
	for (size_t i = 0; parser->in_condition && i < parser->result->value_count; i++) {
		const struct value_request *value = &parser->result->values[i];

		if ((value->is_named || value->operand->kind == NODE_MEMBER) &&
		    text_equal(value->name, node->name) && (value->is_named || !node->value))
			node->value = value;
	}
	/*
	 * NAME= hides a variable of that name. A last field is used only if there is no such
	 * variable, which the resolver decides.
	 */
	if (node->value && node->value->is_named)
		node->kind = NODE_VALUE;
}

static const struct node *parse_primary(struct parser *parser)
{
	const struct node *inner;
	struct node *node;
	int found;

	if (*parser->at == '(') {
		parser->at++;
		inner = parse_expression(parser);
		return inner && !expect_token(parser, ")") ? inner : NULL;
	}
	node = new_node(parser, NODE_NUMBER);
	if (!node || *parser->at == '$')
		return node ? parse_dollar(parser, node) : NULL;
	found = parser->depth ? parse_literal(parser, node) : 0;
	if (found)
		return found > 0 ? node : NULL;
	node->kind = *parser->at == '%' ? NODE_REGISTER : NODE_VARIABLE;
	node->may_be_constant = parser->depth;
	parser->at += node->kind == NODE_REGISTER;
	parser->result->names_registers |= node->kind == NODE_REGISTER;
	node->name =
		take_name(parser, parser->depth ? "an operand"
						: "a variable, $NAME, %REGISTER or (EXPRESSION)");
	if (node->name && node->kind == NODE_VARIABLE)
		find_named_value(parser, node);
	return node->name ? node : NULL;
}

static struct node *wrap(struct parser *parser, enum node_kind kind, const struct node *operand)
{
	struct node *node = operand ? new_node(parser, kind) : NULL;

	if (node)
		node->operands[0] = operand;
	return node;
}

static const struct node *parse_member(struct parser *parser, const struct node *operand)
{
	struct node *member;

	if (parser->depth)
		skip_spaces(parser);
	member = wrap(parser, NODE_MEMBER, operand);
	return member && (member->name = take_name(parser, "a field's name")) ? member : NULL;
}

static const struct node *parse_element(struct parser *parser, const struct node *operand)
{
	struct node *element = wrap(parser, NODE_ELEMENT, operand);

	if (element)
		element->operands[1] = parse_expression(parser);
	return element && element->operands[1] && !expect_token(parser, "]") ? element : NULL;
}

const struct node *parse_operand(struct parser *parser)
{
	const struct node *node = parse_primary(parser);

	while (node && node->kind != NODE_PARAMETERS &&
	       (parser->depth || !strspn(parser->at, SPACES))) {
		if (take_token(parser, "."))
			node = parse_member(parser, node);
		else if (take_token(parser, "->"))
			node = parse_member(parser, wrap(parser, NODE_TARGET, node));
		else if (take_token(parser, "["))
			node = parse_element(parser, node);
		else
			break;
	}
	return node;
}

static const struct node *parse_unary(struct parser *parser)
{
	static const char prefixes[] = "-+~!*&"; /* the first four in enum c_operator's order */
	bool is_size;
	const char *prefix;
	struct node *node;

	skip_spaces(parser);
	prefix = *parser->at ? strchr(prefixes, *parser->at) : NULL;
	is_size = is_word(parser->at, strspn(parser->at, NAME_CHARACTERS), "sizeof");
	if (!prefix && !is_size && !type_length(parser->at))
		return parse_operand(parser);
	node = new_node(parser, is_size ? NODE_SIZE : NODE_CAST);
	if (!node)
		return NULL;
	if (prefix) {
		node->kind = *prefix == '*'   ? NODE_TARGET
			     : *prefix == '&' ? NODE_ADDRESS
					      : NODE_OPERATION;
		node->operation = (enum c_operator)(prefix - prefixes);
		parser->at++;
	} else if (is_size) {
		take_token(parser, "sizeof");
		skip_spaces(parser);
		if (type_length(parser->at))
			return take_type(parser, node) ? node : NULL;
	} else if (!take_type(parser, node)) {
		return NULL;
	}
	node->operands[0] = nested(parser, parse_unary);
	return node->operands[0] ? node : NULL;
}

static const struct binary_operator *next_operator(const struct parser *parser)
{
	const char *at = parser->at + strspn(parser->at, SPACES);

	for (size_t i = 0; i < ARRAY_SIZE(binary_operators); i++)
		if (text_starts_with(at, binary_operators[i].token))
			return &binary_operators[i];
	return NULL;
}

/*
 * Limits the parts of patterns that lie between two stars. Each becomes a loop in BPF, and the
 * verifier follows every turn of it.
 */
static int check_pattern(struct parser *parser, const struct node *pattern)
{
	const char *where = parser->start + pattern->column - 1;

	if (pattern->kind != NODE_STRING)
		return mistake(parser, where, "expected a pattern in double quotes after '~'");
	for (const char *star = pattern->name; (star = strchr(star, '*')); star++)
		parser->search_count += star[1] != '*' && strchr(star + 1, '*');
	if (parser->search_count > SEARCH_LIMIT)
		return mistake(parser, where, "patterns have more than %d parts between stars",
			       SEARCH_LIMIT);
	return 0;
}

/* Parses operands joined by operators whose precedence is at least `lowest`. */
static const struct node *parse_binary(struct parser *parser, int lowest)
{
	const struct node *left = parse_unary(parser);
	const struct binary_operator *next;

	while (left && (next = next_operator(parser)) && next->precedence >= lowest) {
		struct node *node;

		skip_spaces(parser);
		node = wrap(parser, NODE_OPERATION, left);
		if (!node)
			return NULL;
		take_token(parser, next->token);
		node->operation = next->operation;
		node->operands[1] = parse_binary(parser, next->precedence + 1);
		if (!node->operands[1] ||
		    (node->operation == OP_MATCH && check_pattern(parser, node->operands[1])))
			return NULL;
		left = node;
	}
	return left;
}

static const struct node *parse_choice(struct parser *parser)
{
	const struct node *condition = parse_binary(parser, 1);
	struct node *node;

	if (!condition || !take_token(parser, "?"))
		return condition;
	node = wrap(parser, NODE_CHOICE, condition);
	if (!node || !(node->operands[1] = parse_expression(parser)) || expect_token(parser, ":"))
		return NULL;
	node->operands[2] = parse_expression(parser);
	return node->operands[2] ? node : NULL;
}

const struct node *parse_expression(struct parser *parser)
{
	return nested(parser, parse_choice);
}

const struct node *expression_parse(const char **text, struct arena *arena, struct diag *diag)
{
	struct parser parser = { &(struct specification){}, arena, diag, *text, .at = *text };
	const struct node *node = parse_expression(&parser);

	*text = parser.at;
	return node;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The state and helpers that the files of the parser share. A failure is recorded in the parser's
 * diag, and the function then returns NULL or a negative errno.
 */
#pragma once

#include "base/text.h"
#include "trace/language/tree.h"

#define SPACES " \t\r\n"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME_CHARACTERS LETTERS DIGITS "_"

static inline bool is_word(const char *text, size_t length, const char *word)
{
	return length == strlen(word) && text_starts_with(text, word);
}

struct parser {
	struct specification *result;
	struct arena *arena;
	struct diag *diag;
	const char *start, *at;
	unsigned int settings_seen, node_count, search_count, start_uses;
	int depth; /* The nesting depth of expressions. At depth 0, a space ends a value. */
	bool in_condition; /* names may refer to the specification's values */
	struct value_request *saved; /* collects each $start() of a span; else NULL */
};

static inline int at_column(const struct parser *parser, const char *where, int code)
{
	parser->diag->column = where - parser->start + 1;
	return code;
}

/* Records a syntax error at the position `where`, and returns -EINVAL. */
#define mistake(parser, where, format, ...)                                                        \
	at_column(parser, where,                                                                   \
		  diag_fail((parser)->diag, -EINVAL, "syntax error: " format, ##__VA_ARGS__))

static inline void skip_spaces(struct parser *parser)
{
	parser->at += strspn(parser->at, SPACES);
}

/* Takes the token if it comes next, perhaps after spaces. */
static inline bool take_token(struct parser *parser, const char *token)
{
	const char *rest = text_after(parser->at + strspn(parser->at, SPACES), token);

	parser->at = rest ?: parser->at;
	return rest;
}

static inline int expect_token(struct parser *parser, const char *token)
{
	if (take_token(parser, token))
		return 0;
	skip_spaces(parser);
	return mistake(parser, parser->at, "expected '%s'", token);
}

/* Takes the next `length` bytes, and returns a terminated copy of them. */
static inline char *take_text(struct parser *parser, size_t length)
{
	char *copy = arena_copy(parser->arena, parser->at, length);

	if (!copy)
		diag_no_memory(parser->diag);
	parser->at += length;
	return copy;
}

/* points.c */
int parse_where(struct parser *parser);
bool is_whole_number(const char *text, uint64_t limit, uint64_t *number);

/*
 * literals.c: parses a number, character, address or string into `node`. Returns 1, 0 if none comes
 * next, or a negative errno.
 */
int parse_literal(struct parser *parser, struct node *node);

/* expressions.c */
struct node *new_node(struct parser *parser, enum node_kind kind);
const struct node *parse_expression(struct parser *parser);
const struct node *parse_operand(struct parser *parser); /* with its fields and indices */

/* parse.c: parses an expression into `value`, followed by any ":TYPE" if `takes_type` is set. */
int parse_request(struct parser *parser, struct value_request *value, bool takes_type);

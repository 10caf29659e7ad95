/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A specification, parsed:
 *
 *	[SETTING;]... [EVENT=]WHERE [VALUE]...                 [if EXPRESSION]
 *	[SETTING;]... [EVENT=]WHERE AGGREGATE... [by VALUE...] [if EXPRESSION]
 */
#pragma once

#include <sys/types.h>

#include <bpf/graft.h>

#include "base/arena.h"
#include "base/diag.h"

/* They keep a tree small enough for a walk to recurse, and its code for every kernel to take. */
enum {
	TEXT_LIMIT = 16384,
	NODE_LIMIT = 512,
	NESTING_DEPTH_LIMIT = 24,
	POINT_LIMIT = 64,
	SPAN_KEY_LIMIT = 4,
	AGGREGATE_LIMIT = 8,
	KEY_LIMIT = 8,
	SAVED_LIMIT = 24,
	BUCKET_LIMIT = 1000,
	STRING_LIMIT = 255,
	SEARCH_LIMIT = 8, /* parts of patterns that lie between two stars */
};

enum node_kind {
	/* What a site answers for. */
	NODE_VARIABLE,
	NODE_REGISTER,
	NODE_RESULT,
	NODE_ARGUMENT, /* by its `number`, from 1 */
	NODE_PARAMETERS,

	NODE_BUILTIN,
	NODE_NUMBER,
	NODE_STRING,
	NODE_VALUE, /* a `value` of the same specification, by its name */
	NODE_START, /* of a `value`; `number` is 1 more than its index in `saved`, or 0 */

	/* Those below have operands, but for the size of a type. */
	NODE_MEMBER,
	NODE_TARGET, /* of a pointer: A->B is the member B of the target of A */
	NODE_ELEMENT,
	NODE_ADDRESS,
	NODE_CAST,
	NODE_SIZE,
	NODE_OPERATION,
	NODE_CHOICE,
};

enum c_operator {
	OP_NEGATE,
	OP_PLUS,
	OP_COMPLEMENT,
	OP_NOT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_REMAINDER,
	OP_ADD,
	OP_SUBTRACT,
	OP_AND,
	OP_XOR,
	OP_OR,
	OP_SHIFT_LEFT,
	OP_SHIFT_RIGHT,
	OP_LESS,
	OP_AT_MOST,
	OP_GREATER,
	OP_AT_LEAST,
	OP_EQUAL,
	OP_UNEQUAL,
	OP_MATCH,
	OP_BOTH,
	OP_EITHER,
};

/* A part of an expression. */
struct node {
	enum node_kind kind;
	uint32_t column; /* where it starts in the text, from 1 */
	const char *name; /* without a sigil; a string's text; a type as C spells it */
	enum c_operator operation;
	uint64_t number;
	uint8_t size; /* of a number's type */
	bool is_signed;
	bool may_be_constant; /* a name inside an expression can be an enumerator */
	const struct node *operands[3];
	const struct value_request *value;
};

/* What `:TYPE` asks for. */
struct cast {
	char name[9];
	enum graft_format format;
	uint8_t size; /* of a number */
	bool in_user_memory;
};

/* A site keeps its values in this order. */
enum usage { USED_AS_VALUE, USED_IN_AGGREGATE, USED_AS_SPAN_KEY, USED_AS_CONDITION, USAGES };

struct value_request {
	const char *text; /* as it was written, without NAME= */
	const char *name;
	const struct node *operand;
	const struct cast *cast; /* or NULL */
	const struct node *length; /* of bytes() */
	enum usage usage;
	bool is_named, is_implied;
};

struct aggregate {
	enum graft_aggregate_kind kind;
	struct value_request value; /* for count(), a number */
	int64_t from, to, step; /* of a linear histogram; else the step is 0 */
};

enum point_kind {
	POINT_ENTRY,
	POINT_RETURN,
	POINT_OFFSET,
	POINT_LINE,
	POINT_TRACEPOINT, /* with exec=, a USDT */
	POINT_PROFILE,
};

struct point {
	enum point_kind kind;
	const char *text;
	const char *function; /* a name or a glob; a tracepoint or perf event; NULL for FILE:LINE */
	const char *file; /* or NULL */
	const char *group; /* of a tracepoint */
	uint64_t offset;
	uint32_t line; /* in the file, or after the function's own if there is a function */
	uint64_t frequency, period; /* a profile has one of them */
	const struct value_request *keys; /* in a span */
	size_t key_count;
};

struct specification {
	const char *event;
	const char *point_text; /* all of WHERE */
	struct point point; /* the first, or the one that is being resolved */
	const struct point *points; /* of a span, its start and its end */
	size_t point_count;
	bool is_span;

	const struct value_request *values; /* with aggregates, their keys */
	size_t value_count;
	const struct aggregate *aggregates;
	size_t aggregate_count;
	const struct value_request *condition; /* or NULL */
	const struct value_request *saved; /* what a span's end wants of its start */
	size_t saved_count;
	bool names_registers;

	const char *exec, *module, *vmlinux; /* each may be NULL */
	pid_t pid; /* or 0 */
	bool inlines, count, array, unfinished;
};

/* Everything in the result lies in `arena`. A syntax error gives -EINVAL and names the column. */
int specification_parse(struct specification *specification, const char *text, struct arena *arena,
			struct diag *diag);

/* Parses as much of `*text` as is an expression, and moves past that. NULL after a failure. */
const struct node *expression_parse(const char **text, struct arena *arena, struct diag *diag);

/* Whether a section's name that means nothing else is meant as a specification. */
bool section_is_specification(const char *section_name);

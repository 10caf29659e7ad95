/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The syntax tree of a specification, which parse.c makes and resolve/ reads. The grammar is:
 *
 *	[SETTING;]... [EVENT=]WHERE [VALUE]...                 [if EXPRESSION]
 *	[SETTING;]... [EVENT=]WHERE AGGREGATE... [by VALUE...] [if EXPRESSION]
 *
 * WHERE is a list of points, or a span: two lists of POINT[KEY,...] with "=>" between them.
 */
#pragma once

#include <sys/types.h>

#include <bpf/graft.h>

#include "base/arena.h"
#include "base/diag.h"

/*
 * These limits keep a tree small enough to be walked recursively, and its generated code small
 * enough for the verifier of every kernel.
 */
enum {
	TEXT_LIMIT = 16384,
	NODE_LIMIT = 512,
	NESTING_DEPTH_LIMIT = 24,
	POINT_LIMIT = 64,
	SPAN_KEY_LIMIT = 4,
	AGGREGATE_LIMIT = 8,
	KEY_LIMIT = 8,
	START_LIMIT = 24,
	BUCKET_LIMIT = 1000,
	STRING_LIMIT = 255,
	SEARCH_LIMIT = 8, /* parts of patterns that lie between two stars */
};

/*
 * What a span needs to know of the running goroutine. In a user program, a start that saves any
 * value saves these first, so that the end can follow a pointer into a stack that has moved.
 */
enum go_fact { GO_ROUTINE, GO_STACK_TOP, GO_STACK_SIZE, GO_FACTS };

enum { SAVED_LIMIT = GO_FACTS + START_LIMIT };

enum node_kind {
	/* Each kind of site finds these in its own way (see struct value_operations). */
	NODE_VARIABLE,
	NODE_REGISTER,
	NODE_RESULT,
	NODE_ARGUMENT, /* $1, $2 and so on; `number` is the position */
	NODE_PARAMETERS,

	NODE_BUILTIN,
	NODE_NUMBER,
	NODE_STRING,
	NODE_VALUE, /* a reference by name to `value`, another value of the specification */
	/* $start(`value`). In a span, `number` is its index in `saved` plus 1; otherwise 0. */
	NODE_START,
	NODE_GO_FACT, /* `number` is an enum go_fact; only the parser can ask for one */

	/* The remaining kinds have operands, except for sizeof(TYPE). */
	NODE_MEMBER,
	NODE_TARGET, /* *A; the tree for A->B is that for (*A).B */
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
	/* An identifier without its `$` or `%`, the text of a string, or a type as C spells it. */
	const char *name;
	enum c_operator operation;
	uint64_t number;
	uint8_t size; /* of a number's type, in bytes */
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

/* What a value is fetched for. A site keeps its values in this order. */
enum usage { USED_AS_VALUE, USED_IN_AGGREGATE, USED_AS_SPAN_KEY, USED_AS_CONDITION, USAGES };

/* A value that the specification asks for. resolve/ makes a graft_value of it at each site. */
struct value_request {
	const char *text; /* as it was written, without NAME= */
	const char *name;
	const struct node *operand;
	const struct cast *cast; /* or NULL */
	const struct node *length; /* the N of :bytes(N) */
	enum usage usage;
	/* `is_named`: it has NAME=. `is_implied`: the library added it, not the user. */
	bool is_named, is_implied;
};

struct aggregate {
	enum graft_aggregate_kind kind;
	struct value_request value; /* for count(), the constant 1 */
	int64_t from, to, step; /* the buckets of a linear histogram; otherwise `step` is 0 */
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
	/* Counted from the start of the file, or from the function's first line if there is one. */
	uint32_t line;
	uint64_t frequency, period; /* a profile has one of them */
	const struct value_request *keys; /* what pairs a span's start with its end */
	size_t key_count;
};

struct specification {
	const char *event;
	const char *point_text; /* the text of the whole WHERE */
	struct point point; /* the first point, or the one that is being resolved */
	const struct point *points; /* in a span, those that start it come first */
	size_t point_count, start_count;
	bool is_span;

	const struct value_request *values; /* with aggregates, these are the keys after "by" */
	size_t value_count;
	const struct aggregate *aggregates;
	size_t aggregate_count;
	const struct value_request *condition; /* or NULL */
	const struct value_request *saved; /* the values that a span's start saves for $start() */
	size_t saved_count;
	/* Whether some value uses %REGISTER, or $caller, which is found through one. */
	bool names_registers;

	const char *exec, *module, *vmlinux; /* each may be NULL */
	pid_t pid; /* or 0 */
	/* The settings of these names. `array` is args=array. */
	bool inlines, count, array, unfinished;
};

/* Everything in the result lies in `arena`. A syntax error gives -EINVAL and names the column. */
int specification_parse(struct specification *specification, const char *text, struct arena *arena,
			struct diag *diag);

/*
 * Parses the longest expression at the start of `*text`, and advances `*text` past it. Returns NULL
 * after a failure.
 */
const struct node *expression_parse(const char **text, struct arena *arena, struct diag *diag);

/* Whether a section name that the loader does not recognise is meant as a specification. */
bool section_is_specification(const char *section_name);

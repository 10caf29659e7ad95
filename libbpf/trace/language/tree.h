/* SPDX-License-Identifier: BSD-2-Clause */
/* A probe specification, parsed: [SETTING;]... [EVENT=]POINT [VALUE]... */
#pragma once

#include <sys/types.h>

#include <bpf/graft.h>

#include "base/arena.h"
#include "base/diag.h"

enum point_kind { POINT_ENTRY, POINT_RETURN, POINT_OFFSET, POINT_LINE, POINT_TRACEPOINT };

struct point {
	enum point_kind kind;
	const char *function; /* a name or a glob; a tracepoint's name; NULL for FILE:LINE */
	const char *file; /* or NULL */
	const char *group; /* of a tracepoint */
	uint64_t offset;
	uint32_t line; /* in the file, or after the function's own if there is a function */
};

enum node_kind {
	NODE_VARIABLE,
	NODE_REGISTER,
	NODE_RESULT,
	NODE_PARAMETERS,
	/* Those below have an operand. */
	NODE_MEMBER,
	NODE_TARGET, /* of a pointer: A->B is the member B of the target of A */
	NODE_ELEMENT,
};

/* A part of an expression. */
struct node {
	enum node_kind kind;
	uint32_t column; /* where it starts in the text, from 1 */
	const char *name; /* of the variable, register or member, without a sigil */
	int64_t index;
	const struct node *operand;
};

/* The variable or register that an expression starts from. */
static inline const struct node *node_origin(const struct node *node)
{
	return node->operand ? node_origin(node->operand) : node;
}

/* What `:TYPE` asks for. */
struct cast {
	char name[8];
	enum graft_format format;
	uint8_t size; /* of a number */
	bool in_user_memory;
};

struct value_request {
	const char *text; /* as it was written, without NAME= */
	const char *name;
	const struct node *operand;
	const struct cast *cast; /* or NULL */
};

struct specification {
	const char *event;
	const char *point_text;
	struct point point;
	struct value_request *values;
	size_t value_count;

	const char *exec, *module, *vmlinux; /* each may be NULL */
	pid_t pid; /* or 0 */
	bool inlines, count, array;
};

/* Everything in the result lies in `arena`. A syntax error gives -EINVAL and names the column. */
int specification_parse(struct specification *specification, const char *text, struct arena *arena,
			struct diag *diag);

/* Whether a section's name that means nothing else is meant as one. */
bool section_is_specification(const char *section_name);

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

/* One step from a variable toward a part of it. */
struct access {
	enum { ACCESS_DOT, ACCESS_ARROW, ACCESS_INDEX } kind;
	const char *field;
	int64_t index;
	const struct access *next;
};

/* What `:TYPE` asks for. */
struct cast {
	char name[8];
	enum graft_format format;
	uint8_t size; /* of a number */
	bool in_user_memory;
};

struct value_request {
	enum { VALUE_VARIABLE, VALUE_RESULT, VALUE_PARAMETERS, VALUE_REGISTER } source;
	const char *text; /* as it was written, without NAME= */
	const char *name;
	const char *variable; /* or the register */
	const struct access *path;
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

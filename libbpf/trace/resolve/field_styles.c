/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds out how the kernel prints a tracepoint's field, so that we can print it the same way. The
 * "print fmt" line of the format file is C, for example:
 *
 *	"family=%s flags=%s at=%pS", __print_symbolic(REC->family, { 2, "AF_INET" }),
 *	__print_flags(REC->flags, "|", { 1 << 3, "DIRTY" }), (void *)REC->location
 */
#include <stdio.h>

#include "base/text.h"
#include "trace/resolve/values.h"

/*
 * Evaluates a constant, in which the kernel's macros have left arithmetic and casts. Returns false
 * for anything else, such as the name of an enumerator.
 */
static bool evaluate(const struct node *node, uint64_t *number)
{
	uint64_t left = 0, right = 0;

	if ((node->kind != NODE_NUMBER && node->kind != NODE_CAST &&
	     node->kind != NODE_OPERATION) ||
	    (node->operands[0] && !evaluate(node->operands[0], &left)) ||
	    (node->operands[1] && !evaluate(node->operands[1], &right)))
		return false;
	*number = node->kind == NODE_NUMBER ? node->number : left;
	if (node->kind != NODE_OPERATION)
		return true;
	switch (node->operation) {
	case OP_NEGATE:
		*number = -left;
		return true;
	case OP_COMPLEMENT:
		*number = ~left;
		return true;
	case OP_ADD:
	case OP_SUBTRACT:
		*number = node->operation == OP_ADD ? left + right : left - right;
		return true;
	case OP_AND:
	case OP_OR:
		*number = node->operation == OP_AND ? left & right : left | right;
		return true;
	case OP_SHIFT_LEFT:
		*number = left << right % 64;
		return true;
	default:
		return false;
	}
}

/* Reads a list of `, { NUMBER, "NAME" }`, leaving out numbers that cannot be evaluated. */
static int read_names(const char *at, struct arena *arena, struct graft_value *value)
{
	auto_vector VECTOR(struct enumerator) names = {};
	scoped(arena_free) struct arena nodes = {};
	DIAG(diag);

	while (*(at += strspn(at, ", ")) == '{' && strchr(at, '}')) {
		const char *end = strchr(at, '}'), *name = memchr(at, '"', end - at),
			   *number = at + 1;
		const struct node *node = expression_parse(&number, &nodes, &diag);
		struct enumerator entry = {};

		if (is_shortage(diag.code))
			return -ENOMEM;
		if (name && node && evaluate(node, &entry.number)) {
			entry.name = arena_copy(arena, name + 1, strcspn(name + 1, "\""));
			if (!entry.name || vector_push(&names, entry))
				return -ENOMEM;
		}
		at = end + 1;
	}
	value->enumerator_count = names.count;
	value->enumerators =
		names.count ? arena_copy(arena, names.items, names.count * sizeof(*names.items))
			    : NULL;
	return value->enumerators || !names.count ? 0 : -ENOMEM;
}

/* Returns the end of the argument at `at`: the next comma outside brackets and strings, if any. */
static const char *end_of_argument(const char *at)
{
	for (int depth = 0; *at && (depth || *at != ','); at++) {
		depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
		if (*at == '"')
			while (at[1] && *++at != '"')
				at += *at == '\\' && at[1];
	}
	return at;
}

/* Whether the field, perhaps behind a cast, is the argument of a %pS or the like. */
static bool is_printed_as_symbol(const char *format, const char *access)
{
	const char *arguments = end_of_argument(format), *end = arguments;
	size_t length = strlen(access);

	for (const char *at = format; *end && (at = strchr(at, '%')) && at < arguments; at++) {
		const char *start = end;

		if (*++at == '%')
			continue;
		for (; *at && strchr("#-+ .*0123456789", *at); at++)
			end = *at == '*' && *end ? end_of_argument(end + 1) : end;
		end = *end ? end_of_argument(end + 1) : end;
		if (*at == 'p' && at[1] && strchr("SsFf", at[1]) &&
		    (size_t)(end - start) > length && text_starts_with(end - length, access))
			return true;
		at--;
	}
	return false;
}

int field_set_style(const char *print_format, const char *field, struct arena *arena,
		    struct graft_value *value)
{
	char access[96], call[128];
	const char *found;

	snprintf(access, sizeof(access), "REC->%s", field);
	if (value->format > GRAFT_FORMAT_HEX)
		return 0;
	if (is_printed_as_symbol(print_format, access))
		value->style = STYLE_SYMBOL;
	/* This is what the kernel's MAJOR() expands to. */
	snprintf(call, sizeof(call), "(%s) >> 20)", access);
	if (strstr(print_format, call))
		value->style = STYLE_DEVICE;
	snprintf(call, sizeof(call), "__print_flags(%s, \"", access);
	found = strstr(print_format, call);
	if (found && (found = strchr(found + strlen(call), '"'))) {
		value->style = STYLE_FLAGS;
		return read_names(found + 1, arena, value);
	}
	snprintf(call, sizeof(call), "__print_symbolic(%s,", access);
	found = value->format == GRAFT_FORMAT_HEX ? NULL : strstr(print_format, call);
	if (found && read_names(found + strlen(call), arena, value))
		return -ENOMEM;
	value->format = value->enumerator_count ? GRAFT_FORMAT_ENUM : value->format;
	return 0;
}

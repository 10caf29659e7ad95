/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the names of a field's numbers out of a tracepoint's print format:
 *
 *	__print_symbolic(REC->family, { 2, "AF_INET" }, { 10, "AF_INET6" })
 */
#include <stdio.h>

#include "trace/resolve/values.h"

/* Reads `, { NUMBER, "NAME" }` and moves past it. An entry that is computed ends the list. */
static bool next_entry(const char **at, uint64_t *number, const char **name, size_t *length)
{
	const char *text = *at + strspn(*at, ", ");
	char *end;

	if (*text++ != '{')
		return false;
	text += strspn(text, " (");
	*number = strtoull(text, &end, 0);
	*name = end + strspn(end, "uUlL), ");
	if (end == text || *(*name)++ != '"')
		return false;
	*length = strcspn(*name, "\"");
	*at = *name + *length + strspn(*name + *length, "\" }");
	return true;
}

int tracepoint_name_numbers(const char *print_format, const char *field, struct arena *arena,
			    struct graft_value *value)
{
	struct enumerator *enumerators;
	size_t count = 0, length;
	const char *list, *name;
	char call[128];
	uint64_t number;

	snprintf(call, sizeof(call), "__print_symbolic(REC->%s,", field);
	list = strstr(print_format, call);
	if (!list || value->format > GRAFT_FORMAT_SIGNED)
		return 0;
	list += strlen(call);
	for (const char *at = list; next_entry(&at, &number, &name, &length);)
		count++;
	enumerators = arena_new(arena, struct enumerator, count);
	if (!enumerators)
		return -ENOMEM;
	for (size_t i = 0; i < count && next_entry(&list, &number, &name, &length); i++) {
		enumerators[i] = (struct enumerator){ arena_copy(arena, name, length), number };
		if (!enumerators[i].name)
			return -ENOMEM;
	}
	value->enumerators = enumerators;
	value->enumerator_count = count;
	value->format = count ? GRAFT_FORMAT_ENUM : value->format;
	return 0;
}

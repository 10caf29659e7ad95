/* SPDX-License-Identifier: BSD-2-Clause */
/* Chooses the demangler for a symbol, and splits demangled names into tokens. */
#include "symbols/names/demangle.h"

#include <ctype.h>

#include "base/text.h"

int demangle(struct demangler *demangler, const char *symbol, size_t length,
	     struct source_name *name)
{
	char copy[SOURCE_NAME_SIZE];

	if (!is_mangled(symbol) || length >= sizeof(copy))
		return 0;
	text_copy_n(copy, sizeof(copy), symbol, length);
	/* Rust's legacy symbols are also valid C++ symbols, so try Rust first. */
	return demangle_rust(copy, name) ?: demangle_cpp(demangler, copy, name);
}

/*
 * If `at` starts an operator's name, returns the end of it, and otherwise NULL. Longer signs come
 * before their prefixes in the table.
 */
static const char *skip_operator(const char *name, const char *at)
{
	static const char signs[][10] = { "()",	 "[]",	" new[]", " delete[]", " new", " delete",
					  "<=>", "<<=", ">>=",	  "->*",       "<<",   ">>",
					  "<=",	 ">=",	"->",	  "<",	       ">" };
	const char *sign = *at == 'o' ? text_after(at, "operator") : NULL;

	if (!sign || (at > name && (isalnum((unsigned char)at[-1]) || at[-1] == '_')) ||
	    isalnum((unsigned char)*sign) || *sign == '_')
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (text_starts_with(sign, signs[i]))
			return sign + strlen(signs[i]);
	return sign + (*sign == ',' ? 1 : strspn(sign, "+-*/%^&|~!="));
}

const char *name_skip_token(const char *name, const char *at)
{
	size_t round = 0, angles = 0;

	do {
		const char *next = skip_operator(name, at);

		if (next) {
			at = next;
			continue;
		}
		/* '<' and '>' are not brackets inside other brackets, in "(a)<(b)" or in "->". */
		if (strchr("([{", *at))
			round++;
		else if (round)
			round -= strchr(")]}", *at) != NULL;
		else if (*at == '<')
			angles += !angles || at[-1] != ')';
		else if (*at == '>' && angles)
			angles -= at[-1] != '-';
		at++;
	} while (*at && (round || angles));
	return at;
}

bool is_later_variant(struct demangler *demangler, const char *caller, const char *callee)
{
	size_t at = 1, length = strcspn(caller, ".");
	struct source_name first, second;

	if (length != strcspn(callee, "."))
		return false;
	while (at < length && caller[at] == callee[at])
		at++;
	if (at >= length || !strchr("CD", caller[at - 1]) || !isdigit((unsigned char)caller[at]) ||
	    caller[at] > callee[at] ||
	    memcmp(caller + at + 1, callee + at + 1, length - at - 1) != 0)
		return false;
	/* The digit could also be part of a name, as in ADC1 and ADC2. */
	if (demangle(demangler, caller, length, &first) <= 0 ||
	    demangle(demangler, callee, length, &second) <= 0)
		return caller[at + 1] == 'E';
	return text_equal(first.text, second.text);
}

/* Past "hOFFSET_" or "vOFFSET_OFFSET_", or NULL. */
static const char *skip_adjustment(const char *at)
{
	int offsets = *at == 'h' ? 1 : *at == 'v' ? 2 : 0;

	if (!offsets)
		return NULL;
	while (at && offsets--)
		at = strchr(at + 1, '_');
	return at ? at + 1 : NULL;
}

const char *thunk_method(const char *symbol)
{
	const char *at = text_after(symbol, "_ZT");

	/* One that adjusts the result as well has two adjustments. */
	if (at && *at == 'c')
		at = skip_adjustment(at + 1);
	return at ? skip_adjustment(at) : NULL;
}

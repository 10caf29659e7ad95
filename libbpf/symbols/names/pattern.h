/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A pattern is a function's name as a user writes it. It may have wildcards, and may omit leading
 * scopes, the arguments of templates and generics, the parameters and spaces. The fields from
 * `stem` on let searches rule out most functions cheaply.
 */
#pragma once

#include "symbols/names/demangle.h"

enum { PATTERN_WORD_SIZE = 256, PATTERN_SCOPES = 3 };

struct name_pattern {
	const char *text; /* borrowed */
	bool is_plain; /* it has no scope and no bracket, so it could be a C name */
	const char *parameters; /* the part that chooses among overloads, or NULL */
	bool is_open_ended; /* its last component has a wildcard, which may match scopes too */
	/* A glob for the last component, without template arguments. */
	char stem[PATTERN_WORD_SIZE];
	char scopes[PATTERN_SCOPES][PATTERN_WORD_SIZE]; /* the innermost plain scopes, or "" */
	/* A word that every matching mangled symbol contains, or "". */
	char word[PATTERN_WORD_SIZE];
};

void name_pattern_init(struct name_pattern *pattern, const char *text);

/*
 * Unlike is_glob(), this knows that the stars in "(*T)", "<char*>" and "operator*" are not
 * wildcards.
 */
bool name_is_glob(const char *text);

/*
 * Matches the first `length` characters of `name`. If its parameters follow those, they are
 * compared with any in the pattern. Otherwise it matches as any overload.
 */
bool name_matches(const struct name_pattern *pattern, const char *name, size_t length);

/*
 * Returns the first character of `stops` after the name, or the end of the text. Characters inside
 * brackets or in "::" belong to the name.
 */
const char *name_skip(const char *name, const char *stops);

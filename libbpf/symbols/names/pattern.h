/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A function's name as a user writes it. It may leave out leading scopes, the arguments of
 * templates and generics, the parameters, and spaces.
 */
#pragma once

#include "symbols/names/demangle.h"

enum { PATTERN_WORD_SIZE = 256, PATTERN_SCOPES = 3 };

struct name_pattern {
	const char *text; /* borrowed */
	bool is_plain; /* it could be C's: it has no scope and no bracket */
	const char *parameters; /* the part that chooses among overloads, or NULL */
	bool is_open_ended; /* its last part has a wildcard, which may stand for scopes too */
	char stem[PATTERN_WORD_SIZE]; /* a glob for that part, without a template's arguments */
	char scopes[PATTERN_SCOPES]
		   [PATTERN_WORD_SIZE]; /* the innermost that are plain names; or "" */
	char word[PATTERN_WORD_SIZE]; /* which every mangled symbol that matches holds; or "" */
};

void name_pattern_init(struct name_pattern *pattern, const char *text);

/* Unlike is_glob(), knows that the stars of "(*T)", "<char*>" and "operator*" are themselves. */
bool name_is_glob(const char *text);

/* `name` has `length` characters. Unless its parameters follow, it may be any overload. */
bool name_matches(const struct name_pattern *pattern, const char *name, size_t length);

/*
 * The first of `stops` that is no part of the name, as those in brackets and "::" are; or its end.
 */
const char *name_skip(const char *name, const char *stops);

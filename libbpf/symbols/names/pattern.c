/* SPDX-License-Identifier: BSD-2-Clause */
/* Matches names of C++, Rust and Go against what a user wrote. */
#include "symbols/names/pattern.h"

#include "base/text.h"

#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* Matching backtracks, so a name from a hostile file could otherwise take very long. */
enum { STEP_LIMIT = 64 * SOURCE_NAME_SIZE };

static bool follows(const char *text, const char *at, const char *word)
{
	size_t length = strlen(word);

	return (size_t)(at - text) >= length && !memcmp(at - length, word, length);
}

/*
 * Whether the character is a wildcard star. Inside C++ brackets, a star after a type means a
 * pointer. In Go, a literal star only starts a receiver, as in ".(*T)".
 */
static bool is_star(const char *text, const char *at)
{
	const char *open = text, *next;

	if (*at != '*' || follows(text, at, ".(") || follows(text, at, "operator") ||
	    follows(text, at, "operator->"))
		return false;
	while ((next = name_skip_token(text, open)) <= at)
		open = next;
	return !strchr("<(", *open) || follows(text, open, ".") || strchr("<(,:", at[-1]) ||
	       follows(text, at, ", ");
}

static bool has_wildcard(const char *text, const char *from)
{
	for (const char *at = from; (at = strpbrk(at, "*?")); at++)
		if (*at == '?' || is_star(text, at))
			return true;
	return false;
}

bool name_is_glob(const char *text)
{
	return has_wildcard(text, text);
}

const char *name_skip(const char *name, const char *stops)
{
	const char *at = name;

	while (*at) {
		/* Go writes a dot in the last part of a package's path as "%2e". */
		const char *next = text_after(at, "::") ?: text_after(at, "%2e");
		const char *qualified = text_after(at, " const");

		if (qualified && follows(name, at, ")") && !strspn(qualified, WORD))
			next = qualified;
		if (!next && strchr(stops, *at))
			break;
		at = next ?: name_skip_token(name, at);
	}
	return at;
}

/*
 * Whether a mangled symbol contains this word literally. These words are abbreviated or encoded
 * instead.
 */
static bool is_spelt_out(const char *word)
{
	return !strstr("std allocator basic_string basic_istream basic_ostream basic_iostream "
		       "operator closure shim",
		       word);
}

static void choose_word(struct name_pattern *pattern)
{
	const char *text = pattern->text;
	char word[PATTERN_WORD_SIZE];

	for (const char *at = text;
	     *at && at != pattern->parameters && !text_starts_with(at, "operator");) {
		size_t length = strspn(at, WORD);

		text_copy_n(word, sizeof(word), at, length);
		if (length >= strlen(pattern->word) && is_spelt_out(word))
			strcpy(pattern->word, word);
		at = length ? at + length : name_skip_token(text, at);
	}
}

static void choose_stem(struct name_pattern *pattern, const char *last)
{
	size_t length = strspn(last, WORD "~");
	bool is_whole = length && strchr("<(", last[length]) && !text_starts_with(last, "operator");

	pattern->is_open_ended = has_wildcard(pattern->text, last);
	if (pattern->is_plain && !text_starts_with(last, "operator")) {
		length = strlen(last);
		is_whole = true;
	} else if (pattern->is_open_ended && !is_whole) {
		length = 0;
	} else if (text_starts_with(last, "operator")) {
		length = strlen("operator");
	}
	text_copy_n(pattern->stem, sizeof(pattern->stem) - 1, last, length);
	if (!is_whole || strlen(pattern->stem) < length)
		strcat(pattern->stem, "*");
}

static void note_scope(struct name_pattern *pattern, const char *scope)
{
	size_t length = strspn(scope, WORD);
	char word[PATTERN_WORD_SIZE];

	text_copy_n(word, sizeof(word), scope, length);
	if (length >= sizeof(word) || !strchr(":<", scope[length]) || !is_spelt_out(word))
		return;
	memmove(pattern->scopes + 1, pattern->scopes, sizeof(pattern->scopes) - sizeof(word));
	strcpy(pattern->scopes[0], word);
}

void name_pattern_init(struct name_pattern *pattern, const char *text)
{
	const char *last = text;

	*pattern = (struct name_pattern){ text, .is_plain = !text[strspn(text, WORD ".$*?")] };
	for (const char *at = text; *at; at = name_skip_token(text, at)) {
		if (text_starts_with(at, "::")) {
			note_scope(pattern, last);
			last = at + 2;
			pattern->parameters = NULL;
		} else if (*at == '(' && at > last && at[-1] != '.') {
			pattern->parameters = at;
		}
	}
	choose_word(pattern);
	choose_stem(pattern, last);
}

struct match {
	const char *pattern, *pattern_end, *name, *end;
	unsigned int steps;
};

/*
 * If the name has something here that a pattern may omit, returns the end of it, and otherwise
 * NULL.
 */
static const char *skip_optional(struct match *match, const char *at)
{
	static const char unwritten[][24] = { " ",
					      "(anonymous namespace)::", "__cxx11::", "__1::" };
	const char *next = NULL;

	for (size_t i = 0; !next && i < ARRAY_SIZE(unwritten); i++)
		next = *at == *unwritten[i] ? text_after(at, unwritten[i]) : NULL;
	if (!next && at > match->name && strchr("<([", *at) && at[-1] != '.' &&
	    !follows(match->name, at, "operator") && !follows(match->name, at, "operator<"))
		next = name_skip_token(match->name, at);
	match->steps += next ? next - at : 0;
	return next && next <= match->end ? next : NULL;
}

/* Like glob_matches(), this backtracks only to the most recent star. */
static bool matches_from(struct match *match, const char *wanted, const char *at)
{
	const char *after_star = NULL, *retry = NULL, *next;

	while (++match->steps < STEP_LIMIT) {
		char letter = wanted < match->pattern_end ? *wanted : '\0';

		if (letter == ' ' && *at != ' ') {
			wanted++;
		} else if (letter == '*' && is_star(match->pattern, wanted)) {
			after_star = ++wanted;
			retry = at;
		} else if (at == match->end) {
			return !letter;
		} else if (letter == *at || letter == '?') {
			wanted++;
			at++;
		} else if (!letter && *at == ' ' && follows(match->name, at, ")")) {
			return true; /* only "const" is left */
		} else if ((next = skip_optional(match, at)) && (next < match->end || !letter)) {
			at = next;
		} else if (after_star) {
			wanted = after_star;
			at = ++retry;
		} else {
			break;
		}
	}
	return false;
}

static bool matches_in_scope(const struct name_pattern *pattern, const char *name, size_t length)
{
	struct match match = { pattern->text, strchr(pattern->text, '\0'), name,
			       .end = name + length };
	const char *anchored = text_after(pattern->text, "::");

	if (pattern->parameters && name[length])
		match.end = strchr(name, '\0');
	else if (pattern->parameters)
		match.pattern_end = pattern->parameters;
	if (matches_from(&match, anchored ?: pattern->text, name))
		return true;
	for (const char *at = name; !anchored && at < match.end; at = name_skip_token(name, at))
		if (text_starts_with(at, "::") && matches_from(&match, pattern->text, at + 2))
			return true;
	return false;
}

/* Rust's "<Cart as Display>::fmt" also matches "Cart::fmt". */
static bool matches_without_trait(const struct name_pattern *pattern, const char *name)
{
	char plain[SOURCE_NAME_SIZE];
	const char *at = name + 1;

	while (*at && !text_starts_with(at, " as "))
		at = name_skip_token(name, at);
	text_put(&(struct text_writer){ plain, sizeof(plain) }, "%.*s%s", (int)(at - name - 1),
		 name + 1, name_skip_token(name, name));
	return *at && matches_in_scope(pattern, plain, strlen(plain));
}

bool name_matches(const struct name_pattern *pattern, const char *name, size_t length)
{
	return matches_in_scope(pattern, name, length) ||
	       (*name == '<' && matches_without_trait(pattern, name));
}

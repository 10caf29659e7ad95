/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the expression around a column of a line of C. Clang puts the column at a member's name, at
 * the start of an array's name, at the star of "*p", at a function's name and, for a store, at the
 * operator.
 */
#include "verifier/source_text.h"

#include <ctype.h>

#include "base/text.h"

struct span {
	const char *start, *end;
};

struct name name_from(const char *text)
{
	struct name name;

	text_copy(name.text, sizeof(name.text), text);
	return name;
}

static struct name name_of_span(const char *start, const char *end)
{
	struct name name = {};

	while (start < end && isspace((unsigned char)*start))
		start++;
	while (end > start && isspace((unsigned char)end[-1]))
		end--;
	if (start < end && end - start < (long)sizeof(name.text))
		memcpy(name.text, start, end - start);
	return name;
}

static const char *at_column(const struct graft_line *line)
{
	return line->column && line->column <= strlen(line->text) ? line->text + line->column - 1
								  : NULL;
}

static const char *skip_word(const char *at)
{
	while (is_word_character(*at))
		at++;
	return at;
}

static const char *back_over_space(const char *text, const char *at)
{
	while (at > text && isspace((unsigned char)at[-1]))
		at--;
	return at;
}

/*
 * Returns the first of `stops` that is outside any brackets opened from here on, or else the line's
 * end.
 */
static const char *find_outside(const char *at, const char *stops)
{
	for (int depth = 0; *at && (depth || !strchr(stops, *at)); at++) {
		if (*at == '"' && strchr(at + 1, '"'))
			at = strchr(at + 1, '"');
		depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
	}
	return at;
}

/* Returns the bracket that matches the closing one just before `end`, or NULL. */
static const char *opening_bracket(const char *text, const char *end)
{
	for (int depth = 0; end > text;) {
		end--;
		depth += (*end == ')' || *end == ']') - (*end == '(' || *end == '[');
		if (!depth)
			return end;
	}
	return NULL;
}

/* Returns the start of the chain, such as "a->b[i].c", that runs up to `at`. */
static const char *chain_start(const char *text, const char *at)
{
	while (at > text) {
		if (is_word_character(at[-1]) || at[-1] == '.')
			at--;
		else if (at[-1] == '>' && at - 1 > text && at[-2] == '-')
			at -= 2;
		else if (at[-1] == ']' && opening_bracket(text, at))
			at = opening_bracket(text, at);
		else
			break;
	}
	return at;
}

/* Returns the end of a chain. It ends before the next "->", which is another load. */
static const char *chain_end(const char *at)
{
	for (at = skip_word(at); *at == '.' || *at == '['; at = skip_word(at + 1))
		if (*at == '[' && !*(at = find_outside(at + 1, "]")))
			break;
	return at;
}

/* A column at the very start of "a->b[i]" stands for the element. */
static const char *subscript_end(const char *start)
{
	const char *end = chain_end(start);

	while (text_starts_with(end, "->") && !memchr(start, '[', end - start))
		end = chain_end(end + 2);
	return memchr(start, '[', end - start) ? end : chain_end(start);
}

/*
 * Returns the chain at `start` if `closing` follows it at once. The column may be that of a
 * "return", or of a macro such as bpf_ntohs(), that has a single access inside.
 */
static struct span sole_chain(const char *start, char closing)
{
	const char *end = chain_end(start + (*start == '*'));

	if (text_starts_with(end, "->"))
		end = chain_end(end + 2);
	return *end == closing ? (struct span){ start, end } : (struct span){};
}

static struct span expression_at(const char *text, const char *at)
{
	struct span span;

	if (*at == '*' && at[1] != '=' && is_word_character(at[1])) {
		span = (struct span){ at, chain_end(at + 1) };
		return strchr("-+(", *span.end) && *span.end ? (struct span){} : span;
	}
	if (is_word_character(*at) && *skip_word(at) == '(')
		return sole_chain(skip_word(at) + 1, ')');
	if (text_starts_with(at, "return "))
		return sole_chain(at + strlen("return "), ';');
	if (is_word_character(*at))
		return (struct span){ chain_start(text, at), chain_start(text, at) == at
								     ? subscript_end(at)
								     : chain_end(at) };
	if (*at != '=' && !(strchr("+-|&^*/", *at) && (at[1] == '=' || at[1] == *at)))
		return (struct span){};
	span.end = back_over_space(text, at);
	span.start = chain_start(text, span.end);
	/*
	 * A star at the start of the statement is a dereference, not part of a declaration or a
	 * product.
	 */
	if (span.start > text && span.start[-1] == '*' &&
	    back_over_space(text, span.start - 1) == text)
		span.start--;
	return span;
}

static const char *last_arrow(struct span span)
{
	const char *found = NULL;

	for (const char *at = span.start; at < span.end; at++) {
		if (*at == '[')
			at = find_outside(at + 1, "]");
		else if (text_starts_with(at, "->"))
			found = at;
	}
	return found;
}

static struct written_access take_apart(struct span span)
{
	struct written_access access = {};
	const char *arrow, *bracket, *tail;

	if (span.start == span.end || !(is_word_character(*span.start) || *span.start == '*'))
		return access;
	if (*span.start == '*') {
		access.whole = name_of_span(span.start, span.end);
		access.pointer = name_of_span(span.start + 1, span.end);
		return access;
	}
	arrow = last_arrow(span);
	tail = arrow ?: span.start;
	bracket = memchr(tail, '[', span.end - tail);
	if (!arrow && !bracket)
		return access;
	access.whole = name_of_span(span.start, span.end);
	access.pointer = name_of_span(span.start, arrow ?: bracket);
	if (bracket) {
		access.array = name_of_span(span.start, bracket);
		access.index = name_of_span(bracket + 1, find_outside(bracket + 1, "]"));
	}
	return access;
}

struct written_access source_access(const struct graft_line *line)
{
	return take_apart(at_column(line) ? expression_at(line->text, at_column(line))
					  : (struct span){});
}

struct written_access source_pointee(const char *argument)
{
	return take_apart(*argument == '&' ? sole_chain(argument + 1, '\0') : (struct span){});
}

/* Returns the next '<' or '>' from `at` on that is neither part of "->" nor a shift, or NULL. */
static const char *next_comparison(const char *text, const char *at)
{
	for (; (at = strpbrk(at, "<>")); at++)
		if (at[1] != *at && (at == text || (at[-1] != '-' && at[-1] != *at)))
			return at;
	return NULL;
}

bool source_compares(const struct graft_line *line)
{
	return next_comparison(line->text, line->text);
}

/* Returns the start of the operand that ends at `at`, or NULL if it may begin on another line. */
static const char *operand_start(const char *text, const char *at)
{
	while (at && at > text && !strchr("(,=?:;", at[-1])) {
		if (at - text > 1 && strchr("&|", at[-1]) && at[-2] == at[-1])
			return at;
		at = strchr(")]", at[-1]) ? opening_bracket(text, at) : at - 1;
	}
	return at == text ? NULL : at;
}

/* If the line lacks the end's variable, this goes by the usual names, such as data_end. */
static bool is_end(const char *text, struct name side, const char *end)
{
	return source_uses(text, end) ? source_uses(side.text, end)
				      : text_ends_with(side.text, "end");
}

/* Returns the side of the comparison at `sign` that is not the end, provided that the other is. */
static struct name opposite_of_end(const char *text, const char *sign, const char *end)
{
	const char *start = sign + 1 + (sign[1] == '=');
	const char *stop = find_outside(start + strspn(start, " \t&"), "),?;|&");
	struct name left = name_of_span(operand_start(text, sign) ?: sign, sign);
	struct name right = name_of_span(start, *stop ? stop : start);

	if (is_end(text, left, end) == is_end(text, right, end))
		return (struct name){};
	return is_end(text, left, end) ? right : left;
}

struct name source_compared_with_end(const struct graft_line *line, const char *end)
{
	struct name found = {};
	int count = 0;

	for (const char *sign = line->text; (sign = next_comparison(line->text, sign)); sign++) {
		struct name name = opposite_of_end(line->text, sign, end);

		if (!*name.text)
			continue;
		if (sign == at_column(line))
			return name;
		found = name;
		count++;
	}
	return count == 1 ? found : (struct name){};
}

bool source_uses(const char *text, const char *variable)
{
	for (const char *at = text; *variable && (at = strstr(at, variable)); at++)
		if (chain_start(text, at) == at && !is_word_character(at[strlen(variable)]))
			return true;
	return false;
}

bool source_opens_loop(const struct graft_line *line)
{
	const char *text = line->text + strspn(line->text, " \t}");

	return glob_matches("for*(*", text) || glob_matches("while*(*", text) ||
	       text_starts_with(text, "bpf_for") || text_starts_with(text, "bpf_repeat");
}

struct name source_assignee(const struct graft_line *line)
{
	const char *text = line->text, *at = at_column(line), *start;

	if (!at || !is_word_character(*at))
		return (struct name){};
	at = back_over_space(text, chain_start(text, at));
	/* Skip any casts. */
	while (at > text && at[-1] == ')' && opening_bracket(text, at))
		at = back_over_space(text, opening_bracket(text, at));
	if (at - text < 2 || at[-1] != '=')
		return (struct name){};
	at = back_over_space(text, at - 1);
	start = chain_start(text, at);
	return is_word_character(*start) ? name_of_span(start, at) : (struct name){};
}

static const char *skip_casts(const char *at, const char *end)
{
	for (;;) {
		const char *after;

		at += strspn(at, " \t");
		if (*at != '(')
			return at;
		after = find_outside(at + 1, ")");
		if (after + 1 >= end ||
		    !(is_word_character(after[1]) || after[1] == '&' || after[1] == '('))
			return at;
		at = after + 1;
	}
}

static bool is_sum(const char *at, const char *end)
{
	while ((at = find_outside(at, "+-,)")) < end && text_starts_with(at, "->"))
		at++;
	return at < end;
}

static struct name unless_literal(struct name name)
{
	bool is_literal = isdigit((unsigned char)*name.text) || *name.text == '"' ||
			  text_equal(name.text, "NULL");

	return is_literal ? (struct name){} : name;
}

struct name source_call(const struct graft_line *line)
{
	const char *at = at_column(line), *end = at ? skip_word(at) : NULL;
	struct name name =
		at && end[strspn(end, " ")] == '(' ? name_of_span(at, end) : name_from("");
	static const char *const keywords[] = { "if", "for", "while", "switch", "return" };

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++)
		if (text_equal(name.text, keywords[i]))
			return (struct name){};
	return name;
}

bool is_written_as(const char *callee, const char *word)
{
	const char *suffix = *word ? text_after(callee, word) : NULL;

	return suffix && (!*suffix || text_equal(suffix, "_impl"));
}

struct name source_argument(const struct graft_line *line, const char *callee, int number)
{
	struct name called = source_call(line);
	const char *at;

	if (!is_written_as(callee, called.text))
		return (struct name){};
	at = strchr(at_column(line), '(');
	for (int i = 1;; i++) {
		const char *end = find_outside(at + 1, ",)");

		/* Keep a cast in a sum, where it decides the unit of the arithmetic. */
		if (*end && i == number)
			return unless_literal(name_of_span(
				is_sum(at + 1, end) ? at + 1 : skip_casts(at + 1, end), end));
		if (*end != ',')
			return (struct name){};
		at = end;
	}
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Parses the WHERE of a specification (see tree.h): a list of points, such as functions, lines and
 * tracepoints, or the two ends of a span.
 */
#include <limits.h>
#include <stdlib.h>

#include "symbols/names/pattern.h"
#include "trace/language/parser.h"

/*
 * The text of one point. `text` is a copy that the parser cuts into strings in place, so a position
 * in it still gives a column of `original` for error messages.
 */
struct word {
	struct parser *parser;
	const char *original;
	char *text;
};

#define mistake_in(word, where, ...)                                                               \
	mistake((word)->parser, (word)->original + ((where) - (word)->text), __VA_ARGS__)

bool is_whole_number(const char *text, uint64_t limit, uint64_t *number)
{
	bool is_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
	char *end;

	errno = 0;
	*number = strtoull(text, &end, is_hex ? 16 : 10);
	return strspn(text, DIGITS) && !errno && !*end && *number <= limit;
}

/*
 * The length of the name that ends at one of `stops`. In a user program, which may be C++, Go or
 * Rust, those characters do not count inside "::" or brackets.
 */
static size_t name_length(const struct parser *parser, const char *text, const char *stops)
{
	return parser->result->exec ? (size_t)(name_skip(text, stops) - text)
				    : strcspn(text, stops);
}

/*
 * Tells FILE:LINE from FUNCTION:LINE. A clone such as "f.isra.0" has dots too, but its name ends in
 * a number.
 */
static bool looks_like_file(const char *name)
{
	const char *dot = strrchr(name, '.');

	if (strstr(name, "::") || strstr(name, ".("))
		return false;
	return strchr(name, '/') || (dot && strspn(dot + 1, LETTERS));
}

/* Parses what follows "profile:", such as "99hz" or "page-faults/100". */
static int parse_profile(const struct word *word, char *rate, struct point *point)
{
	char *slash = strchr(rate, '/'), *unit = rate + strspn(rate, DIGITS);

	point->kind = POINT_PROFILE;
	point->function = slash ? rate : "cpu-clock";
	if (slash && is_whole_number(slash + 1, INT64_MAX, &point->period) && point->period) {
		*slash = '\0';
		return 0;
	}
	if (!slash && !strcasecmp(unit, "hz") && (point->frequency = strtoull(rate, NULL, 10)))
		return 0;
	return mistake_in(word, rate,
			  "expected a rate such as 99hz, or EVENT/N such as page-faults/100");
}

/* Cuts off %return, +OFFSET, :LINE or :TRACEPOINT. */
static int parse_suffix(const struct word *word, struct point *point)
{
	char *text = word->text, *mark = text + name_length(word->parser, text, "%:");
	char *plus = strrchr(text, '+');
	uint64_t line;

	if (!*mark && plus && !strchr(plus, '.') && text[name_length(word->parser, text, "+")])
		mark = plus;
	if (*mark == '%') {
		if (!text_equal(mark, "%return"))
			return mistake_in(word, mark, "expected '%%return', not '%s'", mark);
		point->kind = POINT_RETURN;
	} else if (*mark == '+') {
		if (!is_whole_number(mark + 1, UINT32_MAX, &point->offset))
			return mistake_in(word, mark + 1, "expected an offset in bytes after '+'");
		point->kind = point->offset ? POINT_OFFSET : POINT_ENTRY;
	} else if (*mark && is_whole_number(mark + 1, INT_MAX, &line)) {
		point->kind = POINT_LINE;
		point->line = line;
	} else if (text_starts_with(text, "profile:") && !word->parser->result->exec) {
		return parse_profile(word, mark + 1, point);
	} else if (*mark) {
		if (!mark[1] || mark[1 + strspn(mark + 1, NAME_CHARACTERS "*?-")] ||
		    strpbrk(text, "./@"))
			return mistake_in(
				word, mark + 1,
				"expected a line number or a tracepoint's name after ':'");
		point->kind = POINT_TRACEPOINT;
		point->group = text;
		point->function = mark + 1;
	}
	*mark = '\0';
	return 0;
}

static int parse_function(const struct word *word, struct point *point)
{
	char *text = word->text;
	char *end = text + (word->parser->result->exec
				    ? name_length(word->parser, text, "@=;\"'#\\)>]}")
				    : strspn(text, NAME_CHARACTERS ".$*?"));

	point->function = text;
	if (*end == '@' && end[1]) {
		*end = '\0';
		point->file = end + 1;
	} else if (*end == '@') {
		return mistake_in(word, end + 1, "expected a source file after '@'");
	} else if (*end) {
		return mistake_in(word, end, "a function's name cannot hold '%c'", *end);
	}
	/* FUNCTION:0, zero lines into the function, means its entry. */
	if (point->kind == POINT_LINE && !point->line)
		point->kind = POINT_ENTRY;
	return 0;
}

static bool has_open_bracket(const char *name)
{
	for (const char *at = name, *next; *at; at = next) {
		next = name_skip_token(name, at);
		if (strchr("<({", *at) && !strchr(">)}", next[-1]))
			return true;
	}
	return false;
}

static int parse_point(struct parser *parser, struct point *point)
{
	struct word word = { parser, .original = parser->at + strspn(parser->at, SPACES) };
	const char *arrow = strstr(word.original, "=>");
	size_t length = name_length(parser, word.original, SPACES ",[");

	parser->at = word.original;
	point->text =
		take_text(parser, arrow ? MIN(length, (size_t)(arrow - word.original)) : length);
	word.text = point->text ? arena_strdup(parser->arena, point->text) : NULL;
	if (!word.text)
		return diag_no_memory(parser->diag);
	if (parser->result->exec && has_open_bracket(word.text))
		return mistake(parser, word.original, "the name has a bracket that is not closed");
	if (parse_suffix(&word, point))
		return parser->diag->code;
	if (!*word.text || *word.text == '@')
		return mistake(parser, word.original,
			       "expected a function, FILE:LINE or GROUP:TRACEPOINT");
	if (point->kind == POINT_TRACEPOINT || point->kind == POINT_PROFILE)
		return 0;
	if (point->kind != POINT_LINE || strchr(word.text, '@') || !looks_like_file(word.text))
		return parse_function(&word, point);
	point->file = word.text;
	return 0;
}

static int parse_keys(struct parser *parser, struct point *point)
{
	struct value_request *keys = arena_new(parser->arena, struct value_request, SPAN_KEY_LIMIT);

	if (!keys)
		return diag_no_memory(parser->diag);
	point->keys = keys;
	do {
		if (point->key_count == SPAN_KEY_LIMIT)
			return mistake(parser, parser->at, "more than %d keys", SPAN_KEY_LIMIT);
		keys[point->key_count].usage = USED_AS_SPAN_KEY;
		if (parse_request(parser, &keys[point->key_count++], false))
			return parser->diag->code;
	} while (take_token(parser, ","));
	return expect_token(parser, "]");
}

/*
 * Gives each point without keys the default key, and checks that all have as many. If no point has
 * keys, the resolver may put the goroutine in place of $tid.
 */
static int complete_span(struct parser *parser, struct point *points, bool has_keys)
{
	static const struct node thread = { NODE_BUILTIN, .name = "tid" },
				 routine = { NODE_GO_FACT, .number = GO_ROUTINE };
	static const struct value_request keys[] = {
		{ "the default key", "tid", &routine, .usage = USED_AS_SPAN_KEY },
		{ "$tid", "tid", &thread, .usage = USED_AS_SPAN_KEY },
	};
	const struct specification *result = parser->result;

	for (size_t i = 1; i < result->point_count; i++)
		if (i != result->start_count && points[i].key_count != points[i - 1].key_count)
			return mistake(
				parser, parser->at,
				"'%s' and '%s' differ in their number of keys; give each point its own [KEY,...]",
				points[i - 1].text, points[i].text);
	for (size_t i = 0; i < result->point_count; i++) {
		points[i].keys = points[i].keys ?: &keys[has_keys];
		points[i].key_count = points[i].key_count ?: 1;
	}
	if (points->key_count == points[result->start_count].key_count)
		return 0;
	return mistake(parser, parser->at, "the span starts with %zu keys, but ends with %zu",
		       points->key_count, points[result->start_count].key_count);
}

/* Appends points, each with any keys, for as long as commas separate them. */
static int parse_list(struct parser *parser, struct point *points, bool *has_keys)
{
	do {
		struct point *point = &points[parser->result->point_count];

		if (parser->result->point_count++ == POINT_LIMIT)
			return mistake(parser, parser->at, "more than %d points; use a pattern",
				       POINT_LIMIT);
		if (parse_point(parser, point) ||
		    (*parser->at == '[' && take_token(parser, "[") && parse_keys(parser, point)))
			return parser->diag->code;
		*has_keys |= point->keys != NULL;
	} while (take_token(parser, ","));
	return 0;
}

int parse_where(struct parser *parser)
{
	struct specification *result = parser->result;
	struct point *points =
		arena_new(parser->arena, struct point, strchr(parser->at, ',') ? POINT_LIMIT : 2);
	const char *start = parser->at;
	bool has_keys = false;

	if (!points)
		return diag_no_memory(parser->diag);
	result->points = points;
	if (parse_list(parser, points, &has_keys))
		return parser->diag->code;
	result->is_span = take_token(parser, "=>");
	result->start_count = result->is_span ? result->point_count : 0;
	if (result->is_span && parse_list(parser, points, &has_keys))
		return parser->diag->code;
	if (take_token(parser, "=>") || (has_keys && !result->is_span))
		return mistake(parser, parser->at, "a span is POINT[KEY,...] => POINT[KEY,...]");
	if (result->is_span && complete_span(parser, points, has_keys))
		return parser->diag->code;
	result->point = points[0];
	result->point_text = arena_copy(parser->arena, start, parser->at - start);
	return result->point_text ? 0 : diag_no_memory(parser->diag);
}

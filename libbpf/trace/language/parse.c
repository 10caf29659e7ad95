/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The parser's entry point. It parses a specification's settings, its values or aggregates, and its
 * condition, and leaves the points to points.c. tree.h shows the grammar.
 */
#include <limits.h>

#include "base/suggest.h"
#include "trace/language/parser.h"

enum setting_type { SETTING_TEXT, SETTING_PID, SETTING_CHOICE };

static const struct setting {
	const char *name;
	enum setting_type type;
	size_t field;
	const char *on, *off;
} settings[] = {
	{ "exec", SETTING_TEXT, offsetof(struct specification, exec), NULL, NULL },
	{ "module", SETTING_TEXT, offsetof(struct specification, module), NULL, NULL },
	{ "vmlinux", SETTING_TEXT, offsetof(struct specification, vmlinux), NULL, NULL },
	{ "pid", SETTING_PID, offsetof(struct specification, pid), NULL, NULL },
	{ "inlines", SETTING_CHOICE, offsetof(struct specification, inlines), "yes", "no" },
	{ "count", SETTING_CHOICE, offsetof(struct specification, count), "yes", "no" },
	{ "args", SETTING_CHOICE, offsetof(struct specification, array), "array", "registers" },
	{ "unfinished", SETTING_CHOICE, offsetof(struct specification, unfinished), "yes", "no" },
};

static const struct cast casts[] = {
	{ "u8", GRAFT_FORMAT_UNSIGNED, 1, false },     { "u16", GRAFT_FORMAT_UNSIGNED, 2, false },
	{ "u32", GRAFT_FORMAT_UNSIGNED, 4, false },    { "u64", GRAFT_FORMAT_UNSIGNED, 8, false },
	{ "s8", GRAFT_FORMAT_SIGNED, 1, false },       { "s16", GRAFT_FORMAT_SIGNED, 2, false },
	{ "s32", GRAFT_FORMAT_SIGNED, 4, false },      { "s64", GRAFT_FORMAT_SIGNED, 8, false },
	{ "x8", GRAFT_FORMAT_HEX, 1, false },	       { "x16", GRAFT_FORMAT_HEX, 2, false },
	{ "x32", GRAFT_FORMAT_HEX, 4, false },	       { "x64", GRAFT_FORMAT_HEX, 8, false },
	{ "string", GRAFT_FORMAT_STRING, 0, false },   { "ustring", GRAFT_FORMAT_STRING, 0, true },
	{ "errno", GRAFT_FORMAT_ENUM, 8, false },      { "signal", GRAFT_FORMAT_ENUM, 8, false },
	{ "syscall", GRAFT_FORMAT_ENUM, 8, false },    { "symbol", GRAFT_FORMAT_SYMBOL, 8, false },
	{ "ustrings", GRAFT_FORMAT_STRINGS, 0, true }, { "bytes", GRAFT_FORMAT_BYTES, 0, false },
};

static const char aggregate_names[][6] = {
	[GRAFT_AGGREGATE_COUNT] = "count", [GRAFT_AGGREGATE_SUM] = "sum",
	[GRAFT_AGGREGATE_MIN] = "min",	   [GRAFT_AGGREGATE_MAX] = "max",
	[GRAFT_AGGREGATE_AVG] = "avg",	   [GRAFT_AGGREGATE_HIST] = "hist",
};

/* count() is treated as an aggregate of the constant 1. */
static const struct node one = { NODE_NUMBER, .number = 1, .size = sizeof(uint64_t) };

/* Cuts any of `characters` off the end. */
static void trim_end(char *text, const char *characters)
{
	for (size_t length = strlen(text); length && strchr(characters, text[length - 1]);)
		text[--length] = '\0';
}

/* If "NAME =" comes next, takes it and stores the name in `*label`. "=>" is not a label. */
static int take_label(struct parser *parser, const char **label)
{
	size_t length = strspn(parser->at, NAME_CHARACTERS);
	const char *sign = parser->at + length + strspn(parser->at + length, SPACES);

	if (!length || sign[0] != '=' || sign[1] == '>' ||
	    text_starts_with(parser->at, "operator=="))
		return 0;
	*label = take_text(parser, length);
	parser->at = sign + 1;
	skip_spaces(parser);
	return *label ? 0 : -ENOMEM;
}

static int apply_setting(struct parser *parser, const struct setting *setting, const char *end)
{
	void *field = (char *)parser->result + setting->field;
	unsigned int bit = 1U << (setting - settings);
	const char *start = parser->at;
	char *value = take_text(parser, end - start);
	uint64_t pid;

	if (!value)
		return -ENOMEM;
	trim_end(value, SPACES);
	if (parser->settings_seen & bit)
		return mistake(parser, start, "'%s' is set twice", setting->name);
	parser->settings_seen |= bit;
	if (!*value)
		return mistake(parser, start, "'%s' needs a value", setting->name);
	if (setting->type == SETTING_TEXT) {
		*(const char **)field = value;
	} else if (setting->type == SETTING_PID) {
		if (!is_whole_number(value, INT_MAX, &pid) || !pid)
			return mistake(parser, start, "'%s' is not a process ID", value);
		*(pid_t *)field = (pid_t)pid;
	} else {
		if (!text_equal(value, setting->on) && !text_equal(value, setting->off))
			return mistake(parser, start, "'%s' is '%s' or '%s', not '%s'",
				       setting->name, setting->on, setting->off, value);
		*(bool *)field = text_equal(value, setting->on);
	}
	return 0;
}

/*
 * Parses the setting that ends at the ';' at `end`. Returns 1, a negative errno, or 0 if this is no
 * setting because that ';' is inside a quoted literal.
 */
static int parse_setting(struct parser *parser, const char *end)
{
	const char *start = parser->at, *name = NULL;
	bool is_quoted = start + strcspn(start, "\"'") < end;
	struct suggestion suggestion;

	if (take_label(parser, &name))
		return -ENOMEM;
	suggestion = suggestion_for(name ?: "");
	for (size_t i = 0; name && i < ARRAY_SIZE(settings); i++) {
		if (text_equal(name, settings[i].name) &&
		    (!is_quoted || settings[i].type == SETTING_TEXT))
			return apply_setting(parser, &settings[i], end) ?: 1;
		suggestion_consider(&suggestion, settings[i].name);
	}
	parser->at = start;
	if (is_quoted)
		return 0;
	if (!name)
		return mistake(parser, start, "expected a setting, NAME=VALUE, before ';'");
	mistake(parser, start,
		"'%s' is not a setting; those are exec, pid, module, inlines, vmlinux, count, args and unfinished",
		name);
	return diag_suggest(parser->diag, &suggestion);
}

static int parse_settings(struct parser *parser)
{
	for (const char *end; skip_spaces(parser), end = strchr(parser->at, ';');) {
		int taken = end == parser->at ? 1 : parse_setting(parser, end);

		if (taken <= 0)
			return taken;
		parser->at = end + 1;
	}
	return 0;
}

static int parse_cast(struct parser *parser, struct value_request *value)
{
	const char *start = parser->at, *name = take_text(parser, strspn(start, NAME_CHARACTERS));

	if (!name)
		return -ENOMEM;
	for (size_t i = 0; i < ARRAY_SIZE(casts); i++)
		if (text_equal(name, casts[i].name))
			value->cast = &casts[i];
	if (!value->cast)
		return mistake(
			parser, start,
			"'%s' is not a type; those are u8 to u64, s8 to s64, x8 to x64, string, "
			"ustring, ustrings, bytes(N), errno, signal, syscall and symbol",
			name);
	if (value->cast->format != GRAFT_FORMAT_BYTES)
		return 0;
	if (expect_token(parser, "(") || !(value->length = parse_expression(parser)))
		return parser->diag->code;
	return expect_token(parser, ")");
}

/*
 * Parses any ":TYPE" after a value, and records the value's text. A value without NAME= is named
 * after its last field or its variable, and any other expression after its text.
 */
static int finish_request(struct parser *parser, struct value_request *value, const char *start,
			  bool takes_type)
{
	const struct node *named = value->operand;

	if (!named || (takes_type && *parser->at == ':' && take_token(parser, ":") &&
		       parse_cast(parser, value)))
		return parser->diag->code;
	while (named->kind == NODE_ELEMENT || named->kind == NODE_TARGET)
		named = named->operands[0];
	value->text = arena_copy(parser->arena, start, parser->at - start);
	if (!value->name)
		value->name =
			named->name && named->kind != NODE_STRING && named->kind <= NODE_MEMBER
				? named->name
				: value->text;
	return value->text ? 0 : diag_no_memory(parser->diag);
}

int parse_request(struct parser *parser, struct value_request *value, bool takes_type)
{
	const char *start = parser->at + strspn(parser->at, SPACES);

	value->operand = parse_expression(parser);
	return finish_request(parser, value, start, takes_type);
}

static int parse_value(struct parser *parser, struct value_request *value)
{
	const char *start = parser->at;
	bool is_target = *start == '*' && !text_starts_with(start, "*$params");
	struct node *target = is_target ? new_node(parser, NODE_TARGET) : NULL;

	if (is_target && !target)
		return parser->diag->code;
	parser->at += target != NULL;
	value->operand = parse_operand(parser);
	if (target && value->operand) {
		target->operands[0] = value->operand;
		value->operand = target;
	}
	if (value->operand && value->operand->kind == NODE_PARAMETERS &&
	    (value->is_named || strcspn(parser->at, SPACES)))
		return mistake(parser, value->is_named ? start : parser->at,
			       "$params takes no name, field or type");
	if (value->operand && value->operand->kind == NODE_PARAMETERS &&
	    (parser->result->aggregate_count || parser->result->unfinished))
		return mistake(parser, start, "$params cannot be a key; name each parameter");
	if (finish_request(parser, value, start, true))
		return parser->diag->code;
	if (!strcspn(parser->at, SPACES))
		return 0;
	return mistake(
		parser, parser->at,
		"expected '->', '.', '[', ':' or a space, not '%c'; an expression takes parentheses",
		*parser->at);
}

static int parse_bound(struct parser *parser, int64_t *bound)
{
	struct node number = { .kind = NODE_NUMBER };
	const char *start;
	bool is_negative;
	int found;

	if (expect_token(parser, ","))
		return parser->diag->code;
	is_negative = take_token(parser, "-");
	skip_spaces(parser);
	start = parser->at;
	found = parse_literal(parser, &number);
	if (found < 0)
		return found;
	if (!found || number.kind != NODE_NUMBER || number.number > INT64_MAX / 4)
		return mistake(parser, start,
			       "expected a number, as in hist(VALUE, FROM, TO, STEP)");
	*bound = is_negative ? -(int64_t)number.number : (int64_t)number.number;
	return 0;
}

static int parse_buckets(struct parser *parser, struct aggregate *histogram)
{
	const char *start = parser->at;

	if (parse_bound(parser, &histogram->from) || parse_bound(parser, &histogram->to) ||
	    parse_bound(parser, &histogram->step))
		return parser->diag->code;
	if (histogram->step <= 0 || histogram->to <= histogram->from)
		return mistake(parser, start,
			       "a histogram needs FROM below TO, and a STEP above 0");
	if ((histogram->to - histogram->from - 1) / histogram->step >= BUCKET_LIMIT)
		return mistake(parser, start, "more than %d buckets; take a larger STEP",
			       BUCKET_LIMIT);
	return 0;
}

static int parse_aggregate(struct parser *parser, struct aggregate *aggregate, const char *label)
{
	const char *start = parser->at, *name = take_text(parser, strcspn(start, "("));

	if (!name)
		return -ENOMEM;
	while (!text_equal(name, aggregate_names[aggregate->kind]))
		if (++aggregate->kind == ARRAY_SIZE(aggregate_names))
			return mistake(
				parser, start,
				"'%s' is not an aggregate; those are count, sum, min, max, avg and hist",
				name);
	parser->at++;
	aggregate->value =
		(struct value_request){ name, label ?: name, &one, .usage = USED_IN_AGGREGATE };
	if (aggregate->kind != GRAFT_AGGREGATE_COUNT &&
	    parse_request(parser, &aggregate->value, true))
		return parser->diag->code;
	skip_spaces(parser);
	if (aggregate->kind == GRAFT_AGGREGATE_HIST && *parser->at == ',' &&
	    parse_buckets(parser, aggregate))
		return parser->diag->code;
	return expect_token(parser, ")");
}

static bool take_keyword(struct parser *parser, const char *keyword)
{
	return strspn(parser->at, NAME_CHARACTERS) == strlen(keyword) &&
	       take_token(parser, keyword);
}

/* The values and aggregates that have been parsed so far. `has_keys` is set after "by". */
struct items {
	struct value_request values[GRAFT_MAX_VALUES];
	struct aggregate aggregates[AGGREGATE_LIMIT];
	bool has_keys;
};

static int parse_item(struct parser *parser, struct items *items)
{
	struct specification *result = parser->result;
	size_t limit = items->has_keys || result->unfinished ? KEY_LIMIT : GRAFT_MAX_VALUES, length;
	const char *start = parser->at, *label = NULL;

	if (take_label(parser, &label))
		return -ENOMEM;
	length = strspn(parser->at, NAME_CHARACTERS);
	if (length && parser->at[length] == '(') {
		if (result->value_count || items->has_keys)
			return mistake(parser, start,
				       "aggregates come first, and values after 'by'");
		if (result->aggregate_count == AGGREGATE_LIMIT)
			return mistake(parser, start, "more than %d aggregates", AGGREGATE_LIMIT);
		return parse_aggregate(parser, &items->aggregates[result->aggregate_count++],
				       label);
	}
	if (result->aggregate_count && !items->has_keys)
		return mistake(parser, start, "expected an aggregate, 'by' or 'if'");
	if (result->value_count == limit)
		return mistake(parser, start, "more than %zu %s", limit,
			       limit == KEY_LIMIT ? "keys" : "values");
	items->values[result->value_count] =
		(struct value_request){ .name = label, .is_named = label };
	return parse_value(parser, &items->values[result->value_count++]);
}

static int parse_condition(struct parser *parser)
{
	struct value_request *condition = arena_new(parser->arena, struct value_request, 1);

	if (!condition)
		return diag_no_memory(parser->diag);
	*condition = (struct value_request){ .name = "if", .usage = USED_AS_CONDITION };
	parser->result->condition = condition;
	parser->in_condition = true;
	if (parse_request(parser, condition, false))
		return parser->diag->code;
	skip_spaces(parser);
	if (*parser->at == '=')
		return mistake(parser, parser->at, "expected '==' to compare, not '='");
	return *parser->at ? mistake(parser, parser->at, "expected an operator, or the end") : 0;
}

static int parse_items(struct parser *parser)
{
	struct specification *result = parser->result;
	struct items items = {};
	bool has_condition;

	for (; skip_spaces(parser), !(has_condition = take_keyword(parser, "if")) && *parser->at;) {
		if (result->aggregate_count && !items.has_keys && take_keyword(parser, "by"))
			items.has_keys = true;
		else if (parse_item(parser, &items))
			return parser->diag->code;
	}
	if (items.has_keys && !result->value_count)
		return mistake(parser, parser->at, "expected a value after 'by'");
	if (result->unfinished && !result->aggregate_count)
		items.aggregates[result->aggregate_count++].value =
			(struct value_request){ "count", "count", &one,
						.usage = USED_IN_AGGREGATE };
	result->values = arena_copy(parser->arena, items.values,
				    result->value_count * sizeof(*items.values));
	result->aggregates = arena_copy(parser->arena, items.aggregates,
					result->aggregate_count * sizeof(*items.aggregates));
	if (!result->values || !result->aggregates)
		return diag_no_memory(parser->diag);
	return has_condition ? parse_condition(parser) : 0;
}

static int check_settings(const struct specification *specification, struct diag *diag)
{
	if (specification->exec && (specification->module || specification->vmlinux))
		return diag_fail(
			diag, -EINVAL,
			"settings conflict: exec= names a user program, but %s= is for the "
			"kernel",
			specification->module ? "module" : "vmlinux");
	if (specification->unfinished && !specification->is_span)
		return diag_fail(diag, -EINVAL,
				 "settings conflict: unfinished=yes is for a span, POINT => POINT");
	return 0;
}

int specification_parse(struct specification *specification, const char *text, struct arena *arena,
			struct diag *diag)
{
	struct parser parser = { specification, arena, .diag = diag };
	char *copy;

	*specification = (struct specification){ .inlines = true };
	if (strnlen(text, TEXT_LIMIT + 1) > TEXT_LIMIT)
		return diag_fail(diag, -E2BIG, "too long: the limit is %d bytes", TEXT_LIMIT);
	parser.start = parser.at = copy = arena_strdup(arena, text);
	if (!copy)
		return diag_no_memory(diag);
	trim_end(copy, SPACES ";");
	if (parse_settings(&parser) || take_label(&parser, &specification->event) ||
	    parse_where(&parser))
		return diag->code;
	if (specification->is_span && !specification->unfinished) {
		specification->saved = parser.saved =
			arena_new(arena, struct value_request, SAVED_LIMIT);
		if (!parser.saved)
			return diag_no_memory(diag);
	}
	if (parse_items(&parser))
		return diag->code;
	if (!specification->event)
		specification->event = specification->point.kind == POINT_PROFILE ? "profile" : specification->point.function ?: specification->point.text;
	return check_settings(specification, diag);
}

bool section_is_specification(const char *section_name)
{
	return strchr(section_name, '=') || strstr(section_name, "%return");
}

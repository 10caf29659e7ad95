/* SPDX-License-Identifier: BSD-2-Clause */
/* Parses probe specifications. */
#include "trace/language/tree.h"

#include <limits.h>
#include <stdlib.h>

#include "base/suggest.h"
#include "base/text.h"

#define SPACES " \t\r\n"
#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME_CHARACTERS LETTERS DIGITS "_"

/* Of fields and indices in one value. It keeps a tree shallow enough for a walk to recurse. */
enum { STEP_LIMIT = 256 };

/* The parser cuts a copy of the text into terminated pieces, so positions remain columns. */
struct parser {
	struct specification *result;
	struct arena *arena;
	struct diag *diag;
	const char *start;
	char *at;
	unsigned int settings_seen;
};

static int at_column(const struct parser *parser, const char *where, int code)
{
	parser->diag->column = where - parser->start + 1;
	return code;
}

#define mistake(parser, where, format, ...)                                                        \
	at_column(parser, where,                                                                   \
		  diag_fail((parser)->diag, -EINVAL, "syntax error: " format, ##__VA_ARGS__))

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
};

static const struct cast casts[] = {
	{ "u8", GRAFT_FORMAT_UNSIGNED, 1, false },   { "u16", GRAFT_FORMAT_UNSIGNED, 2, false },
	{ "u32", GRAFT_FORMAT_UNSIGNED, 4, false },  { "u64", GRAFT_FORMAT_UNSIGNED, 8, false },
	{ "s8", GRAFT_FORMAT_SIGNED, 1, false },     { "s16", GRAFT_FORMAT_SIGNED, 2, false },
	{ "s32", GRAFT_FORMAT_SIGNED, 4, false },    { "s64", GRAFT_FORMAT_SIGNED, 8, false },
	{ "x8", GRAFT_FORMAT_HEX, 1, false },	     { "x16", GRAFT_FORMAT_HEX, 2, false },
	{ "x32", GRAFT_FORMAT_HEX, 4, false },	     { "x64", GRAFT_FORMAT_HEX, 8, false },
	{ "string", GRAFT_FORMAT_STRING, 0, false }, { "ustring", GRAFT_FORMAT_STRING, 0, true },
};

static char *skip_spaces(char *text)
{
	return text + strspn(text, SPACES);
}

/* Cuts any of `characters` off the end. */
static void trim_end(char *text, const char *characters)
{
	for (size_t length = strlen(text); length && strchr(characters, text[length - 1]);)
		text[--length] = '\0';
}

/* Takes "NAME =" if that comes next, and returns the name. */
static char *take_label(struct parser *parser)
{
	char *name = parser->at, *end = name + strspn(name, NAME_CHARACTERS);
	char *sign = skip_spaces(end);

	if (end == name || *sign != '=')
		return NULL;
	parser->at = skip_spaces(sign + 1);
	*end = '\0';
	return name;
}

/* Takes everything up to the next space, and the spaces. */
static char *take_word(struct parser *parser)
{
	char *word = parser->at, *end = word + strcspn(word, SPACES);

	parser->at = skip_spaces(end);
	*end = '\0';
	return word;
}

/* Reads a decimal or 0x number, and moves `*text` past it. */
static bool read_number(char **text, uint64_t limit, uint64_t *number)
{
	bool is_hex = (*text)[0] == '0' && ((*text)[1] == 'x' || (*text)[1] == 'X');

	if (!strspn(*text, DIGITS))
		return false;
	errno = 0;
	*number = strtoull(*text, text, is_hex ? 16 : 10);
	return !errno && *number <= limit;
}

static bool is_number(char *text, uint64_t limit, uint64_t *number)
{
	return read_number(&text, limit, number) && !*text;
}

static int apply_setting(struct parser *parser, const struct setting *setting, char *value)
{
	void *field = (char *)parser->result + setting->field;
	unsigned int bit = 1U << (setting - settings);
	uint64_t pid;

	trim_end(value, SPACES);
	if (parser->settings_seen & bit)
		return mistake(parser, value, "'%s' is set twice", setting->name);
	parser->settings_seen |= bit;
	if (!*value)
		return mistake(parser, value, "'%s' needs a value", setting->name);
	if (setting->type == SETTING_TEXT) {
		*(const char **)field = value;
	} else if (setting->type == SETTING_PID) {
		if (!is_number(value, INT_MAX, &pid) || !pid)
			return mistake(parser, value, "'%s' is not a process ID", value);
		*(pid_t *)field = (pid_t)pid;
	} else {
		if (!text_equal(value, setting->on) && !text_equal(value, setting->off))
			return mistake(parser, value, "'%s' is '%s' or '%s', not '%s'",
				       setting->name, setting->on, setting->off, value);
		*(bool *)field = text_equal(value, setting->on);
	}
	return 0;
}

static int parse_setting(struct parser *parser)
{
	const char *name = take_label(parser);
	struct suggestion suggestion;

	if (!name)
		return mistake(parser, parser->at, "expected a setting, NAME=VALUE, before ';'");
	suggestion = suggestion_for(name);
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		if (text_equal(name, settings[i].name))
			return apply_setting(parser, &settings[i], parser->at);
		suggestion_consider(&suggestion, settings[i].name);
	}
	mistake(parser, name,
		"'%s' is not a setting; those are exec, pid, module, inlines, vmlinux, count and args",
		name);
	return diag_suggest(parser->diag, &suggestion);
}

/* Leaves the parser at what follows the last ';'. */
static int parse_settings(struct parser *parser)
{
	char *end;

	while ((end = strchr(parser->at, ';'))) {
		*end = '\0';
		if (*parser->at && parse_setting(parser))
			return parser->diag->code;
		parser->at = skip_spaces(end + 1);
	}
	return 0;
}

/* A clone's name has dots too, but ends in a number. */
static bool looks_like_file(const char *name)
{
	const char *dot = strrchr(name, '.');

	return strchr(name, '/') || (dot && strspn(dot + 1, LETTERS));
}

/* Cuts off %return, +OFFSET, :LINE or :TRACEPOINT. */
static int parse_point_suffix(struct parser *parser, char *word, struct point *point)
{
	char *mark = word + strcspn(word, "%:");
	uint64_t line;

	if (!*mark && strchr(word, '+') && !strchr(strrchr(word, '+'), '.'))
		mark = strrchr(word, '+');
	if (*mark == '%') {
		if (!text_equal(mark, "%return"))
			return mistake(parser, mark, "expected '%%return', not '%s'", mark);
		point->kind = POINT_RETURN;
	} else if (*mark == '+') {
		if (!is_number(mark + 1, UINT32_MAX, &point->offset))
			return mistake(parser, mark + 1, "expected an offset in bytes after '+'");
		point->kind = point->offset ? POINT_OFFSET : POINT_ENTRY;
	} else if (*mark && is_number(mark + 1, INT_MAX, &line)) {
		point->kind = POINT_LINE;
		point->line = line;
	} else if (*mark) {
		if (!mark[1] || mark[1 + strspn(mark + 1, NAME_CHARACTERS)] ||
		    strpbrk(word, "./@*?"))
			return mistake(parser, mark + 1,
				       "expected a line number or a tracepoint's name after ':'");
		*point = (struct point){ POINT_TRACEPOINT, .group = word, .function = mark + 1 };
	}
	*mark = '\0';
	return 0;
}

static int parse_point(struct parser *parser, char *word, struct point *point)
{
	char *end;

	if (parse_point_suffix(parser, word, point))
		return parser->diag->code;
	if (!*word || *word == '@')
		return mistake(parser, word, "expected a function, FILE:LINE or GROUP:TRACEPOINT");
	if (point->kind == POINT_TRACEPOINT)
		return 0;
	if (point->kind == POINT_LINE && !strchr(word, '@') && looks_like_file(word)) {
		point->file = word;
		return 0;
	}
	point->function = word;
	end = word + strspn(word, NAME_CHARACTERS ".$*?");
	if (*end == '@' && end[1]) {
		*end = '\0';
		point->file = end + 1;
	} else if (*end == '@') {
		return mistake(parser, end + 1, "expected a source file after '@'");
	} else if (*end) {
		return mistake(parser, end, "a function's name cannot hold '%c'", *end);
	}
	/* No lines after its own is the function's entry. */
	if (point->kind == POINT_LINE && !point->line)
		point->kind = POINT_ENTRY;
	return 0;
}

static int read_name(struct parser *parser, char **at, const char *what, const char **name)
{
	size_t length = strspn(*at, NAME_CHARACTERS);

	if (!length || strspn(*at, DIGITS))
		return mistake(parser, *at, "expected %s", what);
	*name = arena_copy(parser->arena, *at, length);
	*at += length;
	return *name ? 0 : diag_no_memory(parser->diag);
}

/* Makes a node of what the value has been so far. NULL after a failure. */
static struct node *wrap(struct parser *parser, const char *at, enum node_kind kind,
			 struct value_request *value)
{
	struct node node = { kind, at - parser->start + 1, .operand = value->operand };
	struct node *copy = arena_copy(parser->arena, &node, sizeof(node));

	if (!copy)
		diag_no_memory(parser->diag);
	value->operand = copy;
	return copy;
}

static int parse_member(struct parser *parser, char **at, struct value_request *value)
{
	struct node *member;

	if (**at != '.' && !wrap(parser, *at, NODE_TARGET, value))
		return -ENOMEM;
	*at += **at == '.' ? 1 : 2;
	member = wrap(parser, *at, NODE_MEMBER, value);
	if (!member || read_name(parser, at, "a field's name", &member->name))
		return parser->diag->code;
	value->name = member->name;
	return 0;
}

static int parse_element(struct parser *parser, char **at, struct value_request *value)
{
	struct node *element = wrap(parser, *at, NODE_ELEMENT, value);
	bool negative = (*at)[1] == '-';
	uint64_t index;

	if (!element)
		return -ENOMEM;
	*at += 1 + negative;
	if (!read_number(at, INT_MAX, &index))
		return mistake(parser, *at, "expected a number as the index");
	if (**at != ']')
		return mistake(parser, *at, "expected ']'");
	++*at;
	element->index = negative ? -(int64_t)index : (int64_t)index;
	return 0;
}

static int parse_origin(struct parser *parser, char **at, struct value_request *value)
{
	const char *start = *at;
	struct node *node =
		wrap(parser, start, *start == '%' ? NODE_REGISTER : NODE_VARIABLE, value);

	if (!node)
		return -ENOMEM;
	*at += *start == '$' || *start == '%';
	if (read_name(parser, at, "a variable, $retval, $params or %REGISTER", &node->name))
		return parser->diag->code;
	value->name = node->name;
	if (*start != '$')
		return 0;
	if (text_equal(node->name, "params"))
		node->kind = NODE_PARAMETERS;
	else if (!text_equal(node->name, "retval"))
		return mistake(parser, start, "expected $retval or $params, not $%s", node->name);
	else if (parser->result->point.kind != POINT_RETURN)
		return mistake(parser, start, "$retval exists only at FUNCTION%%return");
	else
		node->kind = NODE_RESULT;
	return 0;
}

static int parse_cast(struct parser *parser, const char *name, struct value_request *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(casts); i++) {
		if (text_equal(name, casts[i].name)) {
			value->cast = &casts[i];
			return 0;
		}
	}
	return mistake(parser, name,
		       "'%s' is not a type; those are u8 to u64, s8 to s64, x8 to x64, string and "
		       "ustring",
		       name);
}

static int parse_value(struct parser *parser, struct value_request *value)
{
	const char *label = take_label(parser);
	char *at = take_word(parser);
	int err;

	value->text = at;
	err = parse_origin(parser, &at, value);
	if (err)
		return err;
	if (value->operand->kind == NODE_PARAMETERS && (label || *at))
		return mistake(parser, label ?: at, "$params takes no name, field or type");
	for (int steps = 0; *at == '.' || *at == '[' || text_starts_with(at, "->"); steps++) {
		if (steps == STEP_LIMIT)
			return mistake(parser, at, "more than %d fields and indices", STEP_LIMIT);
		if (*at == '[' ? parse_element(parser, &at, value)
			       : parse_member(parser, &at, value))
			return parser->diag->code;
	}
	value->name = label ?: value->name;
	if (*at == ':')
		return parse_cast(parser, at + 1, value);
	return *at ? mistake(parser, at, "expected '->', '.', '[', ':' or a space, not '%c'", *at)
		   : 0;
}

static int parse_values(struct parser *parser)
{
	struct value_request values[GRAFT_MAX_VALUES] = {};
	struct specification *result = parser->result;

	for (; *parser->at; result->value_count++) {
		if (result->value_count == GRAFT_MAX_VALUES)
			return mistake(parser, parser->at, "more than %d values", GRAFT_MAX_VALUES);
		if (parse_value(parser, &values[result->value_count]))
			return parser->diag->code;
	}
	result->values = arena_copy(parser->arena, values, result->value_count * sizeof(*values));
	return result->values ? 0 : diag_no_memory(parser->diag);
}

static int check_settings(const struct specification *specification, struct diag *diag)
{
	if (specification->exec && (specification->module || specification->vmlinux))
		return diag_fail(
			diag, -EINVAL,
			"settings conflict: exec= names a user program, but %s= is for the "
			"kernel",
			specification->module ? "module" : "vmlinux");
	if (specification->exec && specification->point.kind == POINT_TRACEPOINT)
		return diag_fail(
			diag, -EINVAL,
			"settings conflict: exec= names a user program, but '%s' would be a "
			"kernel tracepoint",
			specification->point_text);
	return 0;
}

int specification_parse(struct specification *specification, const char *text, struct arena *arena,
			struct diag *diag)
{
	char *copy = arena_strdup(arena, text), *word;
	struct parser parser = { specification, arena, diag, .start = copy };

	*specification = (struct specification){ .inlines = true };
	if (!copy)
		return diag_no_memory(diag);
	trim_end(copy, SPACES ";");
	parser.at = skip_spaces(copy);
	if (parse_settings(&parser))
		return diag->code;
	specification->event = take_label(&parser);
	word = take_word(&parser);
	specification->point_text = arena_strdup(arena, word);
	if (!specification->point_text)
		return diag_no_memory(diag);
	if (parse_point(&parser, word, &specification->point) || parse_values(&parser))
		return diag->code;
	if (!specification->event)
		specification->event = specification->point.function ?: specification->point_text;
	return check_settings(specification, diag);
}

bool section_is_specification(const char *section_name)
{
	return strchr(section_name, '=') || strstr(section_name, "%return");
}

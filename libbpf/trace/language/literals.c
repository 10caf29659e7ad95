/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Parses the literals of an expression: integers, quantities with units, characters, strings and IP
 * addresses. Each parser returns 1 if it took a literal, 0 if its kind does not come next, or a
 * negative errno.
 */
#include <arpa/inet.h>
#include <stdlib.h>

#include "trace/language/parser.h"

static const struct {
	char name[4];
	uint64_t factor;
} units[] = {
	{ "ns", 1 },	    { "us", 1000 },	{ "ms", 1000000 },  { "s", 1000000000 },
	{ "KiB", 1 << 10 }, { "MiB", 1 << 20 }, { "GiB", 1 << 30 }, { "TiB", 1ULL << 40 },
};

/*
 * An IPv4 address becomes a number. An IPv6 address stays text, which resolve/strings.c converts
 * when it is compared.
 */
static int parse_address(struct parser *parser, struct node *node)
{
	size_t length = strspn(parser->at, DIGITS ".");
	char text[INET6_ADDRSTRLEN];
	struct in6_addr address;

	text_copy_n(text, sizeof(text), parser->at, length);
	if (inet_pton(AF_INET, text, &address) > 0) {
		node->number = ntohl(address.s6_addr32[0]);
		node->size = sizeof(uint32_t);
		parser->at += length;
		return 1;
	}
	length = strspn(parser->at, DIGITS "abcdefABCDEF:.");
	text_copy_n(text, sizeof(text), parser->at, length);
	if (inet_pton(AF_INET6, text, &address) <= 0)
		return 0;
	node->kind = NODE_STRING;
	node->name = take_text(parser, length);
	return node->name ? 1 : -ENOMEM;
}

/* Parses a number with a unit, such as "10ms" or "1.5KiB", into nanoseconds or bytes. */
static int parse_quantity(struct parser *parser, struct node *node)
{
	const char *point = parser->at + strspn(parser->at, DIGITS);
	const char *unit = *point == '.' ? point + 1 + strspn(point + 1, DIGITS) : point;
	size_t length = strspn(unit, NAME_CHARACTERS);

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		long double fraction = 0;

		if (!is_word(unit, length, units[i].name))
			continue;
		for (const char *digit = unit - 1; digit > point; digit--)
			fraction = (fraction + *digit - '0') / 10;
		if (__builtin_mul_overflow(strtoull(parser->at, NULL, 10), units[i].factor,
					   &node->number) ||
		    node->number > INT64_MAX - units[i].factor)
			return mistake(parser, parser->at, "the number is too large");
		node->number += (uint64_t)(fraction * units[i].factor + 0.5);
		node->size = sizeof(int64_t);
		node->is_signed = true;
		parser->at = unit + length;
		return 1;
	}
	return 0;
}

/*
 * As in C, an integer has the first type that can hold it, and a decimal one is signed unless it
 * has the suffix U.
 */
static int parse_integer(struct parser *parser, struct node *node)
{
	bool is_decimal = *parser->at != '0', is_unsigned, is_long;
	size_t suffix;
	char *end;

	errno = 0;
	node->number = strtoull(parser->at, &end, 0);
	if (errno)
		return mistake(parser, parser->at, "the number is too large");
	suffix = strspn(end, "uUlL");
	if (strspn(end + suffix, NAME_CHARACTERS "."))
		return mistake(
			parser, end,
			"expected a whole number, or a unit: ns, us, ms, s, KiB, MiB, GiB or TiB");
	is_unsigned = strcspn(end, "uU") < suffix;
	is_long = strcspn(end, "lL") < suffix ||
		  node->number > (is_decimal && !is_unsigned ? INT32_MAX : UINT32_MAX);
	node->size = is_long ? sizeof(int64_t) : sizeof(int32_t);
	node->is_signed = !is_unsigned && node->number <= (is_long ? INT64_MAX : INT32_MAX);
	parser->at = end + suffix;
	return 1;
}

/* Parses one character or escape sequence. Returns its code, or a negative errno. */
static int parse_character(struct parser *parser)
{
	static const char letters[] = "abfnrtv\\'\"?", codes[] = "\a\b\f\n\r\t\v\\'\"?";
	const char *at = parser->at, *letter;
	size_t is_hex, length;
	char digits[4];

	if (!*at)
		return mistake(parser, at, "the closing quote is missing");
	parser->at++;
	if (*at != '\\')
		return (unsigned char)*at;
	letter = at[1] ? strchr(letters, at[1]) : NULL;
	if (letter) {
		parser->at++;
		return codes[letter - letters];
	}
	is_hex = at[1] == 'x';
	length = MIN(strspn(at + 1 + is_hex, is_hex ? DIGITS "abcdefABCDEF" : "01234567"),
		     3 - is_hex);
	if (!length)
		return mistake(parser, at, "C has no such escape; write '\\\\' for a backslash");
	text_copy_n(digits, sizeof(digits), at + 1 + is_hex, length);
	parser->at += is_hex + length;
	return (unsigned char)strtoul(digits, NULL, is_hex ? 16 : 8);
}

static int parse_string(struct parser *parser, struct node *node)
{
	char text[STRING_LIMIT];
	size_t length = 0;

	for (parser->at++; *parser->at != '"';) {
		const char *at = parser->at;
		int code = parse_character(parser);

		if (code < 0)
			return code;
		if (!code)
			return mistake(parser, at, "a string cannot hold a zero");
		if (length == STRING_LIMIT)
			return mistake(parser, at, "a string of more than %d bytes", STRING_LIMIT);
		text[length++] = (char)code;
	}
	parser->at++;
	node->kind = NODE_STRING;
	node->name = arena_copy(parser->arena, text, length);
	return node->name ? 1 : diag_no_memory(parser->diag);
}

int parse_literal(struct parser *parser, struct node *node)
{
	int code;

	if (*parser->at == '"')
		return parse_string(parser, node);
	if (*parser->at != '\'') {
		code = parse_address(parser, node);
		if (code || !strspn(parser->at, DIGITS))
			return code;
		return parse_quantity(parser, node) ?: parse_integer(parser, node);
	}
	parser->at++;
	code = parse_character(parser);
	if (code < 0)
		return code;
	if (*parser->at != '\'')
		return mistake(parser, parser->at,
			       "expected one character; a string takes double quotes");
	parser->at++;
	*node = (struct node){ NODE_NUMBER, node->column, .number = code, .size = sizeof(int),
			       .is_signed = true };
	return 1;
}

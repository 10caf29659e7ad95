/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Demangles Rust's two kinds of symbol to paths without hashes. No library with a stable name does
 * this: libstdc++ knows neither the older kind's escapes nor the newer kind. The older one has no
 * generic arguments, so a function's are left out of the newer as well.
 */
#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"
#include "symbols/names/demangle.h"

enum { HASH_LENGTH = 17, DEPTH_LIMIT = 256, STEP_LIMIT = 8192 };

struct reader {
	const char *start, *at, *end;
	struct text_writer text;
	unsigned int depth, steps, muted;
	bool has_failed;
};

struct word {
	const char *text;
	size_t length;
};

static void put_n(struct reader *reader, const char *text, size_t length)
{
	if (!reader->muted)
		text_put(&reader->text, "%.*s", (int)length, text);
}

static void put(struct reader *reader, const char *text)
{
	put_n(reader, text, strlen(text));
}

static char next(struct reader *reader)
{
	reader->has_failed |= !*reader->at;
	return reader->has_failed ? '\0' : *reader->at++;
}

static bool takes(struct reader *reader, char wanted)
{
	return *reader->at == wanted && next(reader);
}

/* Whether a list goes on. Each ends in 'E'. */
static bool has_more(struct reader *reader)
{
	return !reader->has_failed && !takes(reader, 'E');
}

/* A length in decimal, and so many characters. */
static struct word take_word(struct reader *reader, bool has_separator)
{
	size_t length = 0;

	reader->has_failed |= !isdigit((unsigned char)*reader->at);
	if (!takes(reader, '0'))
		while (!reader->has_failed && isdigit((unsigned char)*reader->at) &&
		       length < SOURCE_NAME_SIZE)
			length = 10 * length + (next(reader) - '0');
	if (has_separator)
		takes(reader, '_');
	reader->has_failed |= (ptrdiff_t)length > reader->end - reader->at;
	length = reader->has_failed ? 0 : length;
	reader->at += length;
	return (struct word){ reader->at - length, length };
}

/*
 * The older kind: _ZN, words in which signs are escaped, a hash, and E.
 */

/* Puts the sign or character that `text` starts with, and returns how many it took. */
static size_t put_unescaped(struct reader *reader, const char *text)
{
	static const char escapes[][2][5] = {
		{ "..", "::" },	 { "$LT$", "<" }, { "$GT$", ">" }, { "$LP$", "(" }, { "$RP$", ")" },
		{ "$RF$", "&" }, { "$BP$", "*" }, { "$SP$", "@" }, { "$C$", "," },
	};
	char *end = NULL;
	unsigned long code = text_starts_with(text, "$u") ? strtoul(text + 2, &end, 16) : 0;

	for (size_t i = 0; i < ARRAY_SIZE(escapes); i++) {
		if (text_starts_with(text, escapes[i][0])) {
			put(reader, escapes[i][1]);
			return strlen(escapes[i][0]);
		}
	}
	if (code < ' ' || code > '~' || *end != '$') {
		put_n(reader, text, 1);
		return 1;
	}
	put_n(reader, &(char){ (char)code }, 1);
	return end + 1 - text;
}

static void put_legacy_path(struct reader *reader)
{
	while (!reader->has_failed && reader->at < reader->end) {
		struct word word = take_word(reader, false);

		for (size_t i = text_starts_with(word.text, "_$"); i < word.length;)
			i += put_unescaped(reader, word.text + i);
		if (reader->at < reader->end)
			put(reader, "::");
	}
}

/* Where "17h", sixteen digits and "E" end the symbol; or NULL. */
static const char *legacy_hash(const char *symbol)
{
	size_t length = strlen(symbol), size = sizeof("17E") - 1 + HASH_LENGTH;
	const char *hash = symbol + length - MIN(size, length);

	return text_starts_with(symbol, "_ZN") && text_starts_with(hash, "17h") &&
			       text_equal(hash + 3 + strspn(hash + 3, "0123456789abcdef"), "E")
		       ? hash
		       : NULL;
}

/*
 * The newer kind, "v0": _R, and a path in a grammar of one-letter tags.
 */

typedef void production(struct reader *reader);
static production path, type, constant;

/* Back references could make the work endless or exponential, so every step is counted. */
static void put_one(struct reader *reader, production *what)
{
	reader->has_failed |= ++reader->steps > STEP_LIMIT || reader->depth == DEPTH_LIMIT;
	if (reader->has_failed)
		return;
	reader->depth++;
	what(reader);
	reader->depth--;
}

static void skip_one(struct reader *reader, production *what)
{
	reader->muted++;
	put_one(reader, what);
	reader->muted--;
}

/* Returns the number of items. */
static size_t put_list(struct reader *reader, const char *open, production *what,
		       const char *separator, const char *close)
{
	size_t count = 0;

	put(reader, open);
	for (; has_more(reader); count++) {
		put(reader, count ? separator : "");
		put_one(reader, what);
	}
	put(reader, close);
	return count;
}

/* In base 62, less one, and closed by '_'. */
static size_t take_number(struct reader *reader)
{
	size_t number = 0;

	if (takes(reader, '_'))
		return 0;
	for (char digit; (digit = next(reader)) && digit != '_';)
		number = 62 * number + (digit <= '9'   ? digit - '0'
					: digit >= 'a' ? digit - 'a' + 10
						       : digit - 'A' + 36);
	return number + 1;
}

/* A disambiguator, a lifetime or a binder: none of them is shown. */
static void skip_tagged_number(struct reader *reader, char tag)
{
	if (takes(reader, tag))
		take_number(reader);
}

/* One that is not ASCII stays in Punycode. */
static struct word take_identifier(struct reader *reader)
{
	skip_tagged_number(reader, 's');
	takes(reader, 'u');
	return take_word(reader, true);
}

static void put_earlier(struct reader *reader, production *what)
{
	size_t offset = take_number(reader);
	const char *rest = reader->at;

	reader->has_failed |= offset >= (size_t)(rest - reader->start);
	if (reader->has_failed || reader->muted)
		return;
	reader->at = reader->start + offset;
	put_one(reader, what);
	reader->at = rest;
}

static void argument(struct reader *reader)
{
	if (takes(reader, 'L')) {
		take_number(reader);
		put(reader, "'_");
	} else {
		put_one(reader, takes(reader, 'K') ? constant : type);
	}
}

static void arguments(struct reader *reader)
{
	put_list(reader, "<", argument, ", ", ">");
}

static void put_nested(struct reader *reader)
{
	char space = next(reader);
	struct word word;

	put_one(reader, path);
	word = take_identifier(reader);
	if (isupper((unsigned char)space)) {
		put(reader, space == 'C' ? "::{{closure}}" : "::{{shim}}");
	} else if (word.length) {
		put(reader, "::");
		put_n(reader, word.text, word.length);
	}
}

static void path(struct reader *reader)
{
	char tag = next(reader);
	struct word crate;

	if (tag == 'M' || tag == 'X') {
		skip_tagged_number(reader, 's');
		skip_one(reader, path); /* where the impl is written */
	}
	switch (tag) {
	case 'C':
		crate = take_identifier(reader);
		return put_n(reader, crate.text, crate.length);
	case 'N':
		return put_nested(reader);
	case 'M':
		return put_one(reader, type);
	case 'X':
	case 'Y':
		put(reader, "<");
		put_one(reader, type);
		put(reader, " as ");
		put_one(reader, path);
		return put(reader, ">");
	case 'I':
		put_one(reader, path);
		return (reader->depth == 1 ? skip_one : put_one)(reader, arguments);
	case 'B':
		return put_earlier(reader, path);
	default:
		reader->has_failed = true;
	}
}

/* `tag` is that of the constant's type. */
static void put_number(struct text_writer *text, char tag, struct word digits)
{
	unsigned long long number = digits.length ? strtoull(digits.text, NULL, 16) : 0;

	if (digits.length > 2 * sizeof(number))
		text_put(text, "0x%.*s", (int)digits.length, digits.text);
	else if (tag == 'b')
		text_put(text, "%s", number ? "true" : "false");
	else if (tag == 'c' && number <= 'z' && isalnum((int)number))
		text_put(text, "'%c'", (int)number);
	else if (tag == 'c')
		text_put(text, "'\\u{%llx}'", number);
	else
		text_put(text, "%llu", number);
}

/* A type's tag, and a number in hexadecimal. */
static void constant(struct reader *reader)
{
	char tag = next(reader);
	struct word digits;

	if (tag == 'B')
		return put_earlier(reader, constant);
	if (tag == 'p')
		return put(reader, "_");
	put(reader, takes(reader, 'n') ? "-" : "");
	digits = (struct word){ reader->at, strspn(reader->at, "0123456789abcdef") };
	reader->at += digits.length;
	reader->has_failed |= !takes(reader, '_');
	if (!reader->muted)
		put_number(&reader->text, tag, digits);
}

/* A trait, whose associated types are not shown. */
static void bound(struct reader *reader)
{
	put_one(reader, path);
	while (takes(reader, 'p')) {
		take_identifier(reader);
		skip_one(reader, type);
	}
}

static void put_function_type(struct reader *reader)
{
	skip_tagged_number(reader, 'G');
	takes(reader, 'U');
	if (takes(reader, 'K') && !takes(reader, 'C'))
		take_identifier(reader);
	put_list(reader, "fn(", type, ", ", ")");
	if (takes(reader, 'u'))
		return;
	put(reader, " -> ");
	put_one(reader, type);
}

static void type(struct reader *reader)
{
	static const char basic[26][6] = {
		"i8",	 "bool", "char", "f64", "str",	"f32",	"",    "u8", "isize",
		"usize", "",	 "i32",	 "u32", "i128", "u128", "_",   "",   "",
		"i16",	 "u16",	 "()",	 "...", "",	"i64",	"u64", "!",
	};
	char tag = *reader->at;

	if (strchr("CNMXYI", tag))
		return put_one(reader, path);
	switch (next(reader)) {
	case 'a' ... 'z':
		return put(reader, basic[tag - 'a']);
	case 'A':
	case 'S':
		put(reader, "[");
		put_one(reader, type);
		if (tag == 'A') {
			put(reader, "; ");
			put_one(reader, constant);
		}
		return put(reader, "]");
	case 'R':
	case 'Q':
		skip_tagged_number(reader, 'L');
		put(reader, tag == 'R' ? "&" : "&mut ");
		return put_one(reader, type);
	case 'P':
	case 'O':
		put(reader, tag == 'P' ? "*const " : "*mut ");
		return put_one(reader, type);
	case 'T':
		return put(reader, put_list(reader, "(", type, ", ", "") == 1 ? ",)" : ")");
	case 'F':
		return put_function_type(reader);
	case 'D':
		skip_tagged_number(reader, 'G');
		put_list(reader, "dyn ", bound, " + ", "");
		return skip_tagged_number(reader, 'L');
	case 'B':
		return put_earlier(reader, type);
	default:
		reader->has_failed = true;
	}
}

int demangle_rust(const char *symbol, struct source_name *name)
{
	const char *hash = legacy_hash(symbol);
	struct reader reader = { symbol + 2, symbol + 2, hash ?: symbol + strlen(symbol),
				 .text = { name->text, sizeof(name->text) } };

	if (symbol[1] == 'R')
		put_one(&reader, path);
	else if (hash && next(&reader))
		put_legacy_path(&reader);
	name->length = reader.text.at - name->text;
	return !reader.has_failed && name->length && reader.text.room > 1;
}

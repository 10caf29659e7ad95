/* SPDX-License-Identifier: BSD-2-Clause */
/* Parses the text of a --set by the BTF type of its target, and stores it there. */
#include "types/assign.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <math.h>

#include "support/choices.h"
#include "support/messages.h"
#include "support/text.h"

/* The most anonymous members to search, since a damaged type can be cyclic. */
enum { ANONYMOUS_LIMIT = 256 };

const char *find_outside_brackets(const char *text, char wanted)
{
	for (int depth = 0; *text && (depth || *text != wanted); text++)
		depth += (*text == '[' || *text == '{') - (depth && (*text == ']' || *text == '}'));
	return text;
}

static void store_number(struct typed value, uint64_t number)
{
	unsigned char *bytes = value.bytes;
	bool big_endian = typed_is_big_endian(value);

	for (size_t i = 0; i < value.size; i++, number >>= 8)
		bytes[big_endian ? value.size - 1 - i : i] = (unsigned char)number;
}

/* Decimal, or hexadecimal after 0x. A leading zero does not mean octal. */
static bool parse_integer(const char *text, bool *negative, uint64_t *magnitude)
{
	char *end;

	*negative = *text == '-';
	text += *negative;
	errno = 0;
	*magnitude = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
	return *text >= '0' && *text <= '9' && !*end && !errno;
}

static uint64_t largest_of(size_t bits)
{
	return bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
}

static int parse_enumerator_or_integer(struct typed value, const char *text, const char *subject,
				       bool *negative, uint64_t *magnitude)
{
	struct choices names = { .wanted = text };
	const char *name;
	uint64_t number;

	for (size_t i = 0; (name = typed_enumerator(value, i, &number)); i++) {
		if (text_equal(name, text)) {
			*negative = typed_is_signed(value) && (int64_t)number < 0;
			*magnitude = *negative ? -number : number;
			return 0;
		}
		choices_offer(&names, name);
	}
	if (text_equal(text, "true") || text_equal(text, "false"))
		text = text_equal(text, "true") ? "1" : "0";
	if (parse_integer(text, negative, magnitude))
		return 0;
	return fail("%s: '%s' is no number%s", subject, text,
		    names.count ? choices_hint(&names) : "");
}

/* Parses a value for an integer, enum or pointer that is `bits` wide, and checks its range. */
static int parse_number(struct typed value, size_t bits, const char *text, const char *subject,
			uint64_t *number)
{
	const struct btf_type *type = typed_type(value);
	bool is_bool = btf_is_int(type) && (btf_int_encoding(type) & BTF_INT_BOOL), negative;
	uint64_t most = is_bool ? 1 : largest_of(bits - typed_is_signed(value));

	if (parse_enumerator_or_integer(value, text, subject, &negative, number))
		return -1;
	if (negative ? *number > (typed_is_signed(value) ? most + 1 : 0) : *number > most)
		return fail("%s: %s does not fit; the range is %" PRId64 " to %" PRIu64, subject,
			    text, typed_is_signed(value) ? -(int64_t)most - 1 : 0, most);
	*number = negative ? -*number : *number;
	return 0;
}

static int assign_number(struct typed value, const char *text, const char *subject)
{
	uint64_t number = 0;

	if (parse_number(value, 8 * value.size, text, subject, &number))
		return -1;
	store_number(value, number);
	return 0;
}

static int assign_floating(struct typed value, const char *text, const char *subject)
{
	bool is_narrow = value.size == sizeof(float);
	union floating parsed;
	char *end;

	errno = 0;
	if (is_narrow)
		parsed.narrow = strtof(text, &end);
	else
		parsed.wide = strtod(text, &end);
	if (end == text || *end)
		return fail("%s: '%s' is no number", subject, text);
	if (errno && isinf(is_narrow ? parsed.narrow : parsed.wide))
		return fail("%s: %s is too large for a %s", subject, text,
			    is_narrow ? "float" : "double");
	store_number(value, is_narrow ? parsed.narrow_bits : parsed.wide_bits);
	return 0;
}

static char *unquoted(char *text)
{
	size_t length = strlen(text);

	if (length < 2 || text[0] != '"' || text[length - 1] != '"')
		return text;
	text[length - 1] = '\0';
	return text + 1;
}

/*
 * Parses "MEMBER=VALUE, ...", the form in which a struct is printed. Members that are not listed
 * keep their values.
 */
static int assign_members(struct typed value, const char *list, const char *subject)
{
	while (*(list += strspn(list, ", "))) {
		const char *end = find_outside_brackets(list, ',');
		auto_free char *path = format_text(".%.*s", (int)(end - list), list);
		char *equals = strchr(path, '=');

		if (!equals)
			return fail("%s: expected MEMBER=VALUE at '%s'", subject, list);
		*equals = '\0';
		if (assign(value, path, unquoted(equals + 1), subject))
			return -1;
		list = end;
	}
	return 0;
}

static int assign_whole(struct typed value, const char *text, const char *subject)
{
	if (typed_is_text(value) && value.size) {
		if (strlen(text) >= value.size)
			return fail("%s: the text is too long; it may have %zu bytes", subject,
				    value.size - 1);
		strncpy(value.bytes, text, value.size);
		return 0;
	}
	if ((value.size == sizeof(struct in_addr) && inet_pton(AF_INET, text, value.bytes) == 1) ||
	    (value.size == sizeof(struct in6_addr) && inet_pton(AF_INET6, text, value.bytes) == 1))
		return 0;
	if (typed_is_number(value))
		return assign_number(value, text, subject);
	if (typed_is_floating(value))
		return assign_floating(value, text, subject);
	if (btf_is_composite(typed_type(value))) {
		auto_free char *list = NULL;

		if (*text != '{' || !text_ends_with(text, "}"))
			return fail("%s: it has several parts; write {MEMBER=VALUE, ...}", subject);
		list = checked(strndup(text + 1, strlen(text) - 2));
		return assign_members(value, list, subject);
	}
	if (btf_is_array(typed_type(value)))
		return fail("%s: it has several parts; set one at a time, with [INDEX]", subject);
	return fail("%s: only numbers of up to 64 bits, IP addresses and text can be set", subject);
}

struct member_search {
	struct choices names;
	int anonymous_count;
	struct member found;
	struct typed holder; /* the struct or union that has the member */
};

/* As in C, the members of an anonymous struct or union count as the outer one's. */
static bool find_member(struct typed value, struct member_search *search)
{
	for (size_t i = 0; typed_member(value, i, &search->found); i++) {
		const char *name = search->found.name;

		search->holder = value;
		if (*name && text_equal(name, search->names.wanted))
			return true;
		if (*name)
			choices_offer(&search->names, name);
		else if (search->anonymous_count++ < ANONYMOUS_LIMIT &&
			 find_member(search->found.value, search))
			return true;
	}
	return false;
}

/* The target that a path has led to, which is either a whole value or one of its bit-fields. */
struct place {
	struct typed value;
	struct member bit_field;
};

static int enter_member(struct place *place, const char *name, const char *subject)
{
	struct member_search search = { .names.wanted = name };

	if (!find_member(place->value, &search))
		return fail("%s: there is no member '%s'%s", subject, name,
			    choices_hint(&search.names));
	*place = search.found.bit_count ? (struct place){ search.holder, search.found }
					: (struct place){ .value = search.found.value };
	return 0;
}

static int assign_bit_field(const struct place *place, const char *text, const char *subject)
{
	const struct member *field = &place->bit_field;
	uint64_t number;

	if (!typed_bit_field(place->value, field, &number))
		return fail("%s: bit-field '%s' lies outside its struct", subject, field->name);
	if (parse_number(field->value, field->bit_count, text, subject, &number))
		return -1;
	typed_set_bit_field(place->value, field, number);
	return 0;
}

static int enter_element(struct typed *value, const char *digits, const char *subject)
{
	uint64_t index;
	bool negative;

	if (!typed_length(*value))
		return fail("%s: it is no array", subject);
	if (!parse_integer(digits, &negative, &index) || negative || index >= typed_length(*value))
		return fail("%s: the index must be from 0 to %zu", subject,
			    typed_length(*value) - 1);
	*value = typed_element(*value, index);
	return 0;
}

int assign(struct typed value, const char *path, const char *text, const char *subject)
{
	struct place place = { .value = value };

	while (*path) {
		auto_free char *step = text_before(path + 1, ".[]");
		size_t length = strlen(step);
		bool is_index = *path == '[';

		if (place.bit_field.bit_count)
			return fail("%s: '%s' is a bit-field, which has no parts", subject,
				    place.bit_field.name);
		if (is_index ? path[1 + length] != ']' : *path != '.')
			return fail("%s: expected .MEMBER or [INDEX] at '%s'", subject, path);
		if (is_index ? enter_element(&place.value, step, subject)
			     : enter_member(&place, step, subject))
			return -1;
		path += 1 + length + is_index;
	}
	return place.bit_field.bit_count ? assign_bit_field(&place, text, subject)
					 : assign_whole(place.value, text, subject);
}

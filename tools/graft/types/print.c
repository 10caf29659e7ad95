/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints a value by its BTF type, walking through its members and elements. */
#include "types/print.h"

#include <arpa/inet.h>

#include "support/output.h"
#include "types/value.h"

/*
 * Unions and cyclic types can give a few bytes any number of members, so limit how many are
 * printed.
 */
enum { MEMBERS_PER_VALUE = 4096, MEMBERS_PER_BYTE = 64 };

struct walk {
	int depth;
	uint64_t members_left;
};

static enum graft_format number_format(struct typed value)
{
	const struct btf_type *type = typed_type(value);

	if (btf_is_ptr(type))
		return GRAFT_FORMAT_HEX;
	if (btf_is_int(type) && btf_int_encoding(type) & BTF_INT_BOOL)
		return GRAFT_FORMAT_BOOL;
	return typed_is_signed(value) ? GRAFT_FORMAT_SIGNED : GRAFT_FORMAT_UNSIGNED;
}

/*
 * Returns GRAFT_FORMAT_BYTES for anything without a format of its own, including structs and
 * arrays.
 */
static enum graft_format format_of(struct typed value)
{
	if (typed_is_text(value))
		return GRAFT_FORMAT_STRING;
	if (value.size == sizeof(struct in_addr) && typed_is_called(value, "in_addr"))
		return GRAFT_FORMAT_IPV4;
	if (value.size == sizeof(struct in6_addr) && typed_is_called(value, "in6_addr"))
		return GRAFT_FORMAT_IPV6;
	if (!typed_is_number(value))
		return typed_is_floating(value) ? GRAFT_FORMAT_FLOAT : GRAFT_FORMAT_BYTES;
	return number_format(value);
}

static void put_number(struct typed value, enum graft_format format, uint64_t number)
{
	struct plain_value plain = { format, value.size, .number = number };
	uint64_t candidate;

	for (size_t i = 0; (plain.name = typed_enumerator(value, i, &candidate)); i++)
		if (candidate == number)
			break;
	put_value(plain);
}

static bool is_cut_short(struct typed value)
{
	return !value.size || (value.btf && value.type_id &&
			       (__s64)value.size < btf__resolve_size(value.btf, value.type_id));
}

static void put_nested(struct typed value, struct walk *walk);

static void put_members(struct typed value, struct walk *walk)
{
	struct member member;
	uint64_t number;

	walk->depth++;
	for (size_t i = 0;
	     walk->depth <= DEPTH_LIMIT && walk->members_left && typed_member(value, i, &member);
	     i++) {
		walk->members_left--;
		if (!*member.name) {
			put_members(member.value, walk);
			continue;
		}
		field(member.name);
		if (!member.bit_count)
			put_nested(member.value, walk);
		else if (typed_bit_field(value, &member, &number))
			put_number(member.value, number_format(member.value), number);
		else
			put_null();
	}
	walk->depth--;
}

static void put_elements(struct typed value, struct walk *walk)
{
	walk->depth++;
	for (size_t i = 0, length = typed_length(value); i < length; i++) {
		element();
		put_nested(typed_element(value, i), walk);
	}
	walk->depth--;
}

static void put_group(struct typed value, struct walk *walk)
{
	bool is_array = btf_is_array(typed_type(value));

	group_begin(is_array ? GROUP_ARRAY : GROUP_STRUCT);
	(is_array ? put_elements : put_members)(value, walk);
	group_end();
}

static void put_nested(struct typed value, struct walk *walk)
{
	const struct btf_type *type = typed_type(value);
	bool is_group = btf_is_array(type) || btf_is_composite(type);
	enum graft_format format = format_of(value);

	if (walk->depth >= DEPTH_LIMIT || (is_group ? !walk->members_left : is_cut_short(value)))
		put_null();
	else if (is_group && format == GRAFT_FORMAT_BYTES)
		put_group(value, walk);
	else if (!is_group && (typed_is_number(value) || format == GRAFT_FORMAT_FLOAT))
		put_number(value, format, typed_number(value));
	else
		put_value((struct plain_value){ format, value.size, .data = value.bytes });
}

static struct walk walk_of(struct typed value)
{
	return (struct walk){ .members_left =
				      MEMBERS_PER_VALUE + (uint64_t)value.size * MEMBERS_PER_BYTE };
}

void put_typed(struct typed value)
{
	struct walk walk = walk_of(value);

	put_nested(value, &walk);
}

void put_typed_fields(struct typed value, const char *name_if_single)
{
	struct walk walk = walk_of(value);

	if (btf_is_composite(typed_type(value))) {
		put_members(value, &walk);
		return;
	}
	field(name_if_single);
	put_typed(value);
}

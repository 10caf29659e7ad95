/* SPDX-License-Identifier: BSD-2-Clause */
/* Walks a value, member by member. */
#include "types/print.h"

#include <arpa/inet.h>

#include "support/output.h"

/* Unions and cyclic types can give a few bytes any number of members, so those are rationed. */
enum { MEMBERS_PER_VALUE = 4096, MEMBERS_PER_BYTE = 64 };

struct walk {
	int depth;
	uint64_t members_left;
};

static void put_number(struct typed value, uint64_t number)
{
	const struct btf_type *type = typed_type(value);
	uint64_t candidate;
	const char *name;

	for (size_t i = 0; (name = typed_enumerator(value, i, &candidate)); i++) {
		if (candidate == number) {
			put_word(name);
			return;
		}
	}
	if (btf_is_ptr(type))
		put_hex(number);
	else if (btf_is_int(type) && btf_int_encoding(type) & BTF_INT_BOOL)
		put_bool(number);
	else if (typed_is_signed(value))
		put_signed((int64_t)number);
	else
		put_unsigned(number);
}

static void put_floating(struct typed value)
{
	uint64_t bits = typed_number(value);

	put_float(value.size == sizeof(float) ? (union floating){ .narrow_bits = bits }.narrow
					      : (union floating){ .wide_bits = bits }.wide,
		  value.size);
}

/* AF_INET or AF_INET6 for a type that holds such an address, else 0. */
static int address_family(struct typed value)
{
	if (value.size == sizeof(struct in_addr) && typed_is_called(value, "in_addr"))
		return AF_INET;
	return value.size == sizeof(struct in6_addr) && typed_is_called(value, "in6_addr")
		       ? AF_INET6
		       : 0;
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
			put_number(member.value, number);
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
	char address[INET6_ADDRSTRLEN];

	if (walk->depth >= DEPTH_LIMIT || (is_group ? !walk->members_left : is_cut_short(value)))
		put_null();
	else if (typed_is_text(value))
		put_string(value.bytes, value.size);
	else if (address_family(value))
		put_word(inet_ntop(address_family(value), value.bytes, address, sizeof(address)));
	else if (is_group)
		put_group(value, walk);
	else if (typed_is_number(value))
		put_number(value, typed_number(value));
	else if (typed_is_floating(value))
		put_floating(value);
	else
		put_bytes(value.bytes, value.size);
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

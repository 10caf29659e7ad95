/* SPDX-License-Identifier: BSD-2-Clause */
/* Walks a value by its type. The bytes have the byte order of the BTF, and any alignment. */
#include "typed.h"

#include <arpa/inet.h>

#include "output.h"

enum { DEPTH_LIMIT = 32 };

/* Unions and cyclic types can give a few bytes any number of members, so those are rationed. */
enum { MEMBERS_PER_VALUE = 4096, MEMBERS_PER_BYTE = 64 };

struct walk {
	int depth;
	uint64_t members_left;
};

static const struct btf_type nothing;

static const struct btf_type *type_at(const struct btf *btf, __u32 id)
{
	return (btf ? btf__type_by_id(btf, id) : NULL) ?: &nothing;
}

static bool is_alias(const struct btf_type *type)
{
	return btf_is_mod(type) || btf_is_typedef(type);
}

const struct btf_type *typed_type(struct typed value)
{
	const struct btf_type *type = type_at(value.btf, value.type_id);

	for (int depth = 0; is_alias(type) && depth < DEPTH_LIMIT; depth++)
		type = type_at(value.btf, type->type);
	return is_alias(type) ? &nothing : type;
}

static const char *name_at(struct typed value, __u32 offset)
{
	return (value.btf ? btf__name_by_offset(value.btf, offset) : NULL) ?: "";
}

/* Whether the type, or a typedef on the way to it, has this name. */
static bool is_called(struct typed value, const char *name)
{
	const struct btf_type *type = type_at(value.btf, value.type_id);

	for (int depth = 0; depth < DEPTH_LIMIT; depth++, type = type_at(value.btf, type->type)) {
		if (text_equal(name_at(value, type->name_off), name))
			return true;
		if (!is_alias(type))
			break;
	}
	return false;
}

struct typed typed_part(struct typed whole, __u32 type_id, size_t offset)
{
	__s64 size = btf__resolve_size(whole.btf, type_id);

	offset = MIN(offset, whole.size);
	return (struct typed){ whole.btf, type_id, (char *)whole.bytes + offset,
			       MIN((size_t)MAX(size, 0), whole.size - offset) };
}

static size_t element_size(struct typed array)
{
	__s64 size = btf__resolve_size(array.btf, btf_array(typed_type(array))->type);

	return MAX(size, 0);
}

size_t typed_length(struct typed value)
{
	size_t size = btf_is_array(typed_type(value)) ? element_size(value) : 0;

	return size ? value.size / size : 0;
}

struct typed typed_element(struct typed array, size_t index)
{
	return typed_part(array, btf_array(typed_type(array))->type, index * element_size(array));
}

bool typed_is_number(struct typed value)
{
	const struct btf_type *type = typed_type(value);

	return (btf_is_void(type) || btf_is_int(type) || btf_is_any_enum(type) ||
		btf_is_ptr(type)) &&
	       value.size && value.size <= sizeof(uint64_t);
}

bool typed_is_signed(struct typed value)
{
	const struct btf_type *type = typed_type(value);

	return btf_is_int(type) ? btf_int_encoding(type) & BTF_INT_SIGNED
				: btf_is_any_enum(type) && btf_kflag(type);
}

bool typed_is_big_endian(struct typed value)
{
	if (is_called(value, "__be16") || is_called(value, "__be32") || is_called(value, "__be64"))
		return true;
	return value.btf ? btf__endianness(value.btf) == BTF_BIG_ENDIAN
			 : __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

/* Bits count from the least significant of a byte in little-endian data, and from the most in big.
 */
static uint64_t read_bits(const unsigned char *bytes, size_t first, size_t count, bool big_endian,
			  bool is_signed)
{
	uint64_t number = 0;

	for (size_t i = 0; i < count; i++) {
		size_t bit = first + (big_endian ? i : count - 1 - i);

		number = number << 1 | (bytes[bit / 8] >> (big_endian ? 7 - bit % 8 : bit % 8) & 1);
	}
	if (is_signed && count && count < 64 && number >> (count - 1))
		number |= UINT64_MAX << count;
	return number;
}

uint64_t typed_number(struct typed value)
{
	return read_bits(value.bytes, 0, 8 * MIN(value.size, sizeof(uint64_t)),
			 typed_is_big_endian(value), typed_is_signed(value));
}

bool typed_is_text(struct typed value)
{
	return typed_length(value) && is_called(typed_element(value, 0), "char");
}

const char *typed_enumerator(struct typed value, size_t index, uint64_t *number)
{
	const struct btf_type *type = typed_type(value);

	if (!btf_is_any_enum(type) || index >= btf_vlen(type))
		return NULL;
	if (btf_is_enum64(type)) {
		*number = btf_enum64_value(&btf_enum64(type)[index]);
		return name_at(value, btf_enum64(type)[index].name_off);
	}
	*number = btf_kflag(type) ? (uint64_t)btf_enum(type)[index].val
				  : (uint32_t)btf_enum(type)[index].val;
	return name_at(value, btf_enum(type)[index].name_off);
}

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
	union {
		uint32_t bits;
		float number;
	} narrow = { (uint32_t)bits };
	union {
		uint64_t bits;
		double number;
	} wide = { bits };

	put_float(value.size == sizeof(float) ? narrow.number : wide.number);
}

/* AF_INET or AF_INET6 for a type that holds such an address, else 0. */
static int address_family(struct typed value)
{
	if (value.size == sizeof(struct in_addr) && is_called(value, "in_addr"))
		return AF_INET;
	return value.size == sizeof(struct in6_addr) && is_called(value, "in6_addr") ? AF_INET6 : 0;
}

static bool is_cut_short(struct typed value)
{
	return !value.size || (value.btf && value.type_id &&
			       (__s64)value.size < btf__resolve_size(value.btf, value.type_id));
}

static void put_nested(struct typed value, struct walk *walk);

static void put_members(struct typed value, struct walk *walk)
{
	const struct btf_type *type = typed_type(value);

	walk->depth++;
	for (__u32 i = 0; i < btf_vlen(type) && walk->depth <= DEPTH_LIMIT && walk->members_left;
	     i++) {
		const char *name = name_at(value, btf_members(type)[i].name_off);
		size_t first = btf_member_bit_offset(type, i),
		       bits = btf_member_bitfield_size(type, i);
		struct typed member = typed_part(value, btf_members(type)[i].type, first / 8);

		walk->members_left--;
		if (!*name && btf_is_composite(typed_type(member)))
			put_members(member, walk);
		if (!*name)
			continue;
		field(name);
		if (!bits)
			put_nested(member, walk);
		else if (bits > 64 || (first + bits + 7) / 8 > value.size)
			put_null();
		else
			put_number(member,
				   read_bits(value.bytes, first, bits, typed_is_big_endian(value),
					     typed_is_signed(member)));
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
	else if (btf_is_float(type) &&
		 (value.size == sizeof(float) || value.size == sizeof(double)))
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

static void list_section(struct bpf_map *map, struct typed section, global_list *globals)
{
	const struct btf_type *datasec = type_at(section.btf, section.type_id);

	if (!btf_is_datasec(datasec) || text_equal(name_at(section, datasec->name_off), ".kconfig"))
		return;
	for (__u32 i = 0; i < btf_vlen(datasec); i++) {
		const struct btf_var_secinfo *entry = &btf_var_secinfos(datasec)[i];
		const struct btf_type *variable = type_at(section.btf, entry->type);
		struct global global = { name_at(section, variable->name_off),
					 map,
					 { section.btf, variable->type, NULL, entry->size },
					 entry->offset };

		if (strchr(global.name, '.') ||
		    (uint64_t)entry->offset + entry->size > section.size)
			continue;
		if (section.bytes)
			global.value.bytes = (char *)section.bytes + entry->offset;
		list_add(globals, global);
	}
}

void list_globals(const struct bpf_object *object, global_list *globals)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, object)
		if (bpf_map__is_internal(map))
			list_section(map,
				     (struct typed){ bpf_object__btf(object),
						     bpf_map__btf_value_type_id(map),
						     bpf_map__initial_value(map, NULL),
						     bpf_map__value_size(map) },
				     globals);
}

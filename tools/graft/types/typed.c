/* SPDX-License-Identifier: BSD-2-Clause */
/* Takes a value apart by its type. The bytes have the byte order of the BTF, and any alignment. */
#include "types/typed.h"

#include "support/text.h"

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

bool typed_is_called(struct typed value, const char *name)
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

static struct typed part_of(struct typed whole, __u32 type_id, size_t offset)
{
	__s64 size = btf__resolve_size(whole.btf, type_id);

	offset = MIN(offset, whole.size);
	return (struct typed){ whole.btf, type_id, (char *)whole.bytes + offset,
			       MIN((size_t)MAX(size, 0), whole.size - offset) };
}

/* Whether the type is a flexible array, or a struct that ends with one. */
static bool is_open_ended(struct typed value)
{
	const struct btf_type *type = typed_type(value);

	for (int depth = 0; btf_is_composite(type) && btf_vlen(type) && depth < DEPTH_LIMIT;
	     depth++) {
		value.type_id = btf_members(type)[btf_vlen(type) - 1].type;
		type = typed_type(value);
	}
	return btf_is_array(type) && !btf_array(type)->nelems;
}

struct typed typed_fitted(struct typed value)
{
	return is_open_ended(value) ? value : part_of(value, value.type_id, 0);
}

bool typed_member(struct typed whole, size_t index, struct member *member)
{
	const struct btf_type *type = typed_type(whole);
	size_t offset;

	if (!btf_is_composite(type) || index >= btf_vlen(type))
		return false;
	member->name = name_at(whole, btf_members(type)[index].name_off);
	member->first_bit = btf_member_bit_offset(type, index);
	member->bit_count = btf_member_bitfield_size(type, index);
	offset = MIN(member->first_bit / 8, whole.size);
	member->value = part_of(whole, btf_members(type)[index].type, offset);
	if (index + 1 == btf_vlen(type) && is_open_ended(member->value))
		member->value.size = whole.size - offset;
	return true;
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
	return part_of(array, btf_array(typed_type(array))->type, index * element_size(array));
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
	if (typed_is_called(value, "__be16") || typed_is_called(value, "__be32") ||
	    typed_is_called(value, "__be64"))
		return true;
	return value.btf ? btf__endianness(value.btf) == BTF_BIG_ENDIAN
			 : __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

/* Bits count from a byte's least significant in little-endian data, else from its most. */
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

bool typed_bit_field(struct typed whole, const struct member *member, uint64_t *number)
{
	if (member->bit_count > 64 || (member->first_bit + member->bit_count + 7) / 8 > whole.size)
		return false;
	*number = read_bits(whole.bytes, member->first_bit, member->bit_count,
			    typed_is_big_endian(whole), typed_is_signed(member->value));
	return true;
}

void typed_set_bit_field(struct typed whole, const struct member *member, uint64_t number)
{
	bool big_endian = typed_is_big_endian(whole);
	unsigned char *bytes = whole.bytes;

	for (size_t i = 0; i < member->bit_count; i++, number >>= 1) {
		size_t bit = member->first_bit + (big_endian ? member->bit_count - 1 - i : i);
		unsigned int mask = 1U << (big_endian ? 7 - bit % 8 : bit % 8);

		bytes[bit / 8] = number & 1 ? bytes[bit / 8] | mask : bytes[bit / 8] & ~mask;
	}
}

bool typed_is_floating(struct typed value)
{
	return btf_is_float(typed_type(value)) &&
	       (value.size == sizeof(float) || value.size == sizeof(double));
}

bool typed_is_text(struct typed value)
{
	return btf_is_array(typed_type(value)) && typed_is_called(typed_element(value, 0), "char");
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

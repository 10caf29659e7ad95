/* SPDX-License-Identifier: BSD-2-Clause */
/* Implements the interface of source_type.h for BTF. dwarf/types.c does the same for DWARF. */
#include "btf/kinds.h"
#include "btf/types.h"
#include "symbols/types.h"

static const struct type_reader reader;

static const uint8_t classes[BTF_KIND_SLOTS] = {
	[BTF_KIND_INT] = TYPE_INTEGER,	       [BTF_KIND_PTR] = TYPE_POINTER,
	[BTF_KIND_ARRAY] = TYPE_ARRAY,	       [BTF_KIND_STRUCT] = TYPE_STRUCT,
	[BTF_KIND_UNION] = TYPE_UNION,	       [BTF_KIND_ENUM] = TYPE_ENUM,
	[BTF_KIND_ENUM64] = TYPE_ENUM,	       [BTF_KIND_TYPEDEF] = TYPE_TYPEDEF,
	[BTF_KIND_VOLATILE] = TYPE_QUALIFIER,  [BTF_KIND_CONST] = TYPE_QUALIFIER,
	[BTF_KIND_RESTRICT] = TYPE_QUALIFIER,  [BTF_KIND_TYPE_TAG] = TYPE_QUALIFIER,
	[BTF_KIND_FUNC_PROTO] = TYPE_FUNCTION, [BTF_KIND_FLOAT] = TYPE_FLOAT,
};

struct source_type type_from_btf(const struct btf *btf, uint32_t id)
{
	return (struct source_type){ .reader = &reader, .btf = btf, .id = id };
}

/*
 * Older BTF encoders never set the flag for a signed enum, so a small negative value counts as a
 * sign too.
 */
static bool enum_is_signed(const struct btf_type *type)
{
	for (uint32_t i = 0; btf_is_enum(type) && i < btf_vlen(type); i++)
		if (btf_enum(type)[i].val < 0 && btf_enum(type)[i].val > INT16_MIN)
			return true;
	return btf_kflag(type);
}

static void describe(const struct source_type *source, struct type_facts *facts)
{
	const struct btf_type *type = btf_type_at(source->btf, source->id) ?: &btf_void;

	facts->class = classes[btf_declared_kind(type)];
	facts->name = btf_name(source->btf, type->name_off);
	if (btf_is_array(type)) {
		facts->length = btf_array(type)->nelems;
		facts->target = type_from_btf(source->btf, btf_array(type)->type);
	} else if (btf_is_fwd(type)) {
		facts->is_incomplete = true;
	} else if (btf_shapes[btf_kind(type)].head_ids) {
		facts->target = type_from_btf(source->btf, type->type);
		facts->size = btf_is_ptr(type) ? sizeof(void *) : 0;
	} else {
		facts->size = type->size;
	}
	if (facts->class == TYPE_QUALIFIER)
		facts->name = btf_is_const(type)      ? "const"
			      : btf_is_volatile(type) ? "volatile"
						      : "";
	if (btf_is_int(type) && (btf_int_encoding(type) & BTF_INT_BOOL))
		facts->class = TYPE_BOOL;
	facts->is_signed = btf_is_int(type) ? btf_int_encoding(type) & BTF_INT_SIGNED
					    : facts->class == TYPE_ENUM && enum_is_signed(type);
}

static struct type_part part_of(const struct btf *btf, const struct btf_type *type, int index)
{
	if (btf_is_composite(type))
		return (struct type_part){ btf_name(btf, btf_members(type)[index].name_off),
					   type_from_btf(btf, btf_members(type)[index].type),
					   .bit_offset = btf_member_bit_offset(type, index),
					   .bit_size = btf_member_bitfield_size(type, index) };
	if (btf_is_any_enum(type))
		return (struct type_part){ btf_name(btf, btf_enumerator_name_off(type, index)),
					   .value = btf_enumerator_value(type, index) };
	return (struct type_part){ btf_name(btf, btf_params(type)[index].name_off),
				   .type = type_from_btf(btf, btf_params(type)[index].type) };
}

static int for_each_part(const struct source_type *source, type_part_visitor visit, void *context)
{
	const struct btf_type *type = btf_type_at(source->btf, source->id) ?: &btf_void;
	int result = 0;

	if (!btf_is_composite(type) && !btf_is_any_enum(type) && !btf_is_func_proto(type))
		return 0;
	for (uint32_t i = 0; !result && i < btf_vlen(type); i++) {
		struct type_part part = part_of(source->btf, type, i);

		/* A last parameter of type void stands for "...". */
		if (!btf_is_func_proto(type) || part.type.id)
			result = visit(&part, context);
	}
	return result;
}

static const struct type_reader reader = { describe, for_each_part };

bool type_is_from_btf(struct source_type type)
{
	return type.reader == &reader;
}

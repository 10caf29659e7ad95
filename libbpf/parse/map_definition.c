/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads a map's definition from its BTF. The macros __uint(), __type() and __array() encode each
 * attribute in the type of a struct member, since the variable itself holds no data.
 */
#include "parse/map_definition.h"

#include <linux/bpf.h>
#include <unistd.h>

#include "base/log.h"
#include "base/suggest.h"
#include "base/text.h"
#include "btf/kinds.h"
#include "btf/types.h"

enum field_form {
	FORM_NUMBER, /* __uint(): a pointer to an array of that length */
	FORM_SIZE, /* the same, but it has to agree with a type */
	FORM_TYPE, /* __type(): a pointer to that type */
	FORM_WIDE_NUMBER, /* __uint(), or __ulong(): an enum with that one value */
	FORM_VALUES, /* __array(): an open array of pointers */
};

#define AT(member) offsetof(struct map_definition, member)

static const struct field {
	char name[12];
	enum field_form form;
	/* The offsets in `struct map_definition` of the number or size, and of the type ID. */
	uint8_t number_at, type_id_at;
} fields[] = {
	{ "type", FORM_NUMBER, AT(type), 0 },
	{ "max_entries", FORM_NUMBER, AT(max_entries), 0 },
	{ "key", FORM_TYPE, AT(key_size), AT(key_type_id) },
	{ "value", FORM_TYPE, AT(value_size), AT(value_type_id) },
	{ "key_size", FORM_SIZE, AT(key_size), 0 },
	{ "value_size", FORM_SIZE, AT(value_size), 0 },
	{ "map_flags", FORM_NUMBER, AT(map_flags), 0 },
	{ "numa_node", FORM_NUMBER, AT(numa_node), 0 },
	{ "pinning", FORM_NUMBER, AT(pinning), 0 },
	{ "map_extra", FORM_WIDE_NUMBER, 0, 0 },
	{ "values", FORM_VALUES, 0, 0 },
};

struct reader {
	const struct btf *btf;
	bool relaxed;
	struct diag *diag;
	struct map_definition *definition;
	const struct btf_member *values; /* if there is that field */
};

static uint32_t *word_at(const struct reader *reader, size_t offset)
{
	return (uint32_t *)((char *)reader->definition + offset);
}

static int read_number(const struct reader *reader, const struct field *field, uint32_t type_id,
		       uint32_t *number)
{
	const struct btf_type *pointer = btf_skip(reader->btf, type_id, NULL);
	const struct btf_type *array =
		btf_is_ptr(pointer) ? btf_type_at(reader->btf, pointer->type) : NULL;

	if (!array || !btf_is_array(array))
		return diag_fail(reader->diag, -EINVAL,
				 "field '%s' is no number: write __uint(%s, NUMBER), or put a "
				 "definition made of plain integers in SEC(\"maps\")",
				 field->name, field->name);
	*number = btf_array(array)->nelems;
	return 0;
}

static int read_wide_number(const struct reader *reader, const struct field *field,
			    uint32_t type_id)
{
	const struct btf_type *type = btf_skip(reader->btf, type_id, NULL);
	uint64_t *number = &reader->definition->map_extra;
	uint32_t narrow = 0;

	if (btf_is_any_enum(type) && btf_vlen(type) == 1) {
		*number = btf_is_enum(type) ? (uint32_t)btf_enum(type)->val
					    : btf_enum64_value(btf_enum64(type));
		return 0;
	}
	if (read_number(reader, field, type_id, &narrow))
		return reader->diag->code;
	*number = narrow;
	return 0;
}

static int set_size(const struct reader *reader, const char *field_name, uint32_t *size,
		    uint32_t wanted)
{
	if (*size && *size != wanted)
		return diag_fail(reader->diag, -EINVAL,
				 "field '%s' makes the size %u: an earlier field made it %u; keep "
				 "either the type or the size",
				 field_name, wanted, *size);
	*size = wanted;
	return 0;
}

static int read_type(const struct reader *reader, const struct field *field, uint32_t type_id)
{
	const struct btf_type *pointer = btf_type_at(reader->btf, type_id);
	int64_t size;

	if (!pointer || !btf_is_ptr(pointer))
		return diag_fail(reader->diag, -EINVAL,
				 "field '%s' is no type: write __type(%s, TYPE)", field->name,
				 field->name);
	size = btf_size_of(reader->btf, pointer->type, reader->diag);
	if (size < 0)
		return diag_within(reader->diag, "%s", field->name);
	*word_at(reader, field->type_id_at) = pointer->type;
	return set_size(reader, field->name, word_at(reader, field->number_at), size);
}

static int read_field(struct reader *reader, const struct field *field,
		      const struct btf_member *member)
{
	uint32_t size = 0;

	switch (field->form) {
	case FORM_NUMBER:
		return read_number(reader, field, member->type, word_at(reader, field->number_at));
	case FORM_SIZE:
		return read_number(reader, field, member->type, &size)
			       ?: set_size(reader, field->name, word_at(reader, field->number_at),
					   size);
	case FORM_TYPE:
		return read_type(reader, field, member->type);
	case FORM_WIDE_NUMBER:
		return read_wide_number(reader, field, member->type);
	default:
		reader->values = member;
		return set_size(reader, field->name, &reader->definition->value_size,
				sizeof(uint32_t));
	}
}

static int read_member(struct reader *reader, const struct btf_member *member)
{
	const char *name = btf_name(reader->btf, member->name_off);
	struct suggestion suggestion;

	if (reader->values)
		return diag_fail(reader->diag, -EINVAL,
				 "field '%s' follows 'values': that one comes last", name);
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (text_equal(name, fields[i].name))
			return read_field(reader, &fields[i], member);
	if (reader->relaxed) {
		log_debug("ignoring field '%s' of a map definition", name);
		return 0;
	}
	suggestion = suggestion_for(name);
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		suggestion_consider(&suggestion, fields[i].name);
	diag_fail(reader->diag, -ENOTSUP, "unknown field '%s'", name);
	return diag_suggest(reader->diag, &suggestion);
}

static int read_struct(struct reader *reader, uint32_t type_id)
{
	const struct btf_type *type = btf_skip(reader->btf, type_id, NULL);
	struct map_definition *definition = reader->definition;

	if (btf_is_fwd(type))
		return (int)btf_size_of(reader->btf, type_id, reader->diag);
	if (!btf_is_struct(type))
		return diag_fail(reader->diag, -EINVAL,
				 "its definition is no struct: it is of kind %s",
				 btf_kind_name(btf_kind(type)));
	for (uint32_t i = 0; i < btf_vlen(type); i++)
		if (read_member(reader, &btf_members(type)[i]))
			return reader->diag->code;
	if (definition->type == BPF_MAP_TYPE_UNSPEC)
		return diag_fail(reader->diag, -EINVAL,
				 "no type: add __uint(type, BPF_MAP_TYPE_...)");
	if (definition->pinning > PINNING_BY_NAME)
		return diag_fail(reader->diag, -EINVAL,
				 "pinning is %u: it must be LIBBPF_PIN_NONE or LIBBPF_PIN_BY_NAME",
				 definition->pinning);
	definition->max_entries = map_fitting_entries(definition->type, definition->max_entries);
	return 0;
}

static int read_template(const struct reader *outer, uint32_t type_id,
			 struct map_declaration *declaration)
{
	struct reader inner = { outer->btf, outer->relaxed, outer->diag, &declaration->inner,
				NULL };

	declaration->has_inner = true;
	if (read_struct(&inner, type_id))
		return outer->diag->code;
	if (inner.values)
		return diag_fail(outer->diag, -ENOTSUP, "it has 'values' too: maps nest only once");
	if (declaration->inner.pinning)
		return diag_fail(outer->diag, -EINVAL,
				 "it cannot be pinned: it is only a template");
	return 0;
}

static int read_values(const struct reader *reader, struct map_declaration *declaration)
{
	const struct btf_type *array = btf_type_at(reader->btf, reader->values->type), *pointer;
	uint32_t map_type = reader->definition->type;

	if (!map_type_holds_maps(map_type) && map_type != BPF_MAP_TYPE_PROG_ARRAY)
		return diag_fail(reader->diag, -ENOTSUP,
				 "field 'values' suits only maps of maps and program arrays: write "
				 "__type(value, TYPE)");
	pointer = array && btf_is_array(array) && !btf_array(array)->nelems
			  ? btf_skip(reader->btf, btf_array(array)->type, NULL)
			  : NULL;
	if (!pointer || !btf_is_ptr(pointer))
		return diag_fail(
			reader->diag, -EINVAL,
			"field 'values' is no open array of pointers: write __array(values, TYPE)");
	declaration->has_values = true;
	declaration->values_offset = reader->values->offset / 8;
	if (map_type != BPF_MAP_TYPE_PROG_ARRAY)
		return read_template(reader, pointer->type, declaration)
			       ? diag_within(reader->diag, "inner map")
			       : 0;
	if (!btf_is_func_proto(btf_skip(reader->btf, pointer->type, NULL)))
		return diag_fail(
			reader->diag, -EINVAL,
			"field 'values' holds no functions: write __array(values, int (void *))");
	return 0;
}

int map_declaration_read(struct map_declaration *declaration, const struct btf *btf,
			 uint32_t type_id, bool relaxed, struct diag *diag)
{
	struct reader reader = { btf, relaxed, diag, &declaration->definition, NULL };

	*declaration = (struct map_declaration){};
	if (read_struct(&reader, type_id))
		return diag->code;
	return reader.values ? read_values(&reader, declaration) : 0;
}

bool map_type_holds_maps(uint32_t type)
{
	return type == BPF_MAP_TYPE_ARRAY_OF_MAPS || type == BPF_MAP_TYPE_HASH_OF_MAPS;
}

uint32_t map_fitting_entries(uint32_t type, uint32_t wanted)
{
	uint64_t size = getpagesize();

	if (!wanted || (type != BPF_MAP_TYPE_RINGBUF && type != BPF_MAP_TYPE_USER_RINGBUF))
		return wanted;
	while (size < wanted)
		size *= 2;
	/* What cannot be rounded is left for the kernel to refuse. */
	return size <= UINT32_MAX ? size : wanted;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Compares the types that two objects give to one symbol. The rules are as loose as C's for
 * declarations: typedefs, qualifiers, signs, array lengths and enumerators are ignored, and behind
 * a pointer only a struct's name is compared. In messages, "here" is the new input.
 */
#include "linker/agreement.h"

#include <inttypes.h>
#include <stdio.h>

#include "btf/kinds.h"
#include "parse/map_definition.h"

enum { DEPTH_LIMIT = 256, STEP_LIMIT = 1 << 22, DESCRIPTION_SIZE = 160 };

struct comparison {
	const struct btf *here, *there;
	const char *other_name; /* of the object "there" */
	bool defined_here, defined_there; /* as opposed to declared extern */
	unsigned int depth, steps;
	struct diag *diag;
};

#define differ(comparison, format, ...)                                                            \
	diag_fail((comparison)->diag, -EINVAL, "does not agree with '%s': " format,                \
		  (comparison)->other_name, ##__VA_ARGS__)

static int compare_types(struct comparison *comparison, uint32_t here, uint32_t there,
			 bool pointed_to);

/* The kind as C sees it. */
static uint32_t class_of(const struct btf_type *type)
{
	return btf_is_enum64(type) ? BTF_KIND_ENUM : btf_declared_kind(type);
}

static const char *describe(const struct btf *btf, const struct btf_type *type,
			    char text[DESCRIPTION_SIZE])
{
	const char *name = btf_name(btf, type->name_off);

	switch (btf_kind(type)) {
	case BTF_KIND_PTR:
		return "a pointer";
	case BTF_KIND_ARRAY:
		return "an array";
	case BTF_KIND_FUNC_PROTO:
		return "a function";
	case BTF_KIND_INT:
	case BTF_KIND_FLOAT:
		snprintf(text, DESCRIPTION_SIZE, "'%s'", name);
		return text;
	default:
		snprintf(text, DESCRIPTION_SIZE, "'%s%s%s'", btf_kind_name(class_of(type)),
			 *name ? " " : "", name);
		return text;
	}
}

static int differ_in_type(struct comparison *comparison, const struct btf_type *here,
			  const struct btf_type *there)
{
	char texts[2][DESCRIPTION_SIZE];

	return differ(comparison, "it is %s here and %s there",
		      describe(comparison->here, here, texts[0]),
		      describe(comparison->there, there, texts[1]));
}

static bool same_name(const struct comparison *comparison, uint32_t here, uint32_t there)
{
	return text_equal(btf_name(comparison->here, here), btf_name(comparison->there, there));
}

static int compare_members(struct comparison *comparison, const struct btf_type *here,
			   const struct btf_type *there)
{
	const char *name = btf_name(comparison->here, here->name_off);

	if (btf_is_fwd(here) != btf_is_fwd(there))
		return differ(comparison, "'%s' is only declared %s; include its definition", name,
			      btf_is_fwd(here) ? "here" : "there");
	if (btf_is_fwd(here))
		return 0;
	if (btf_vlen(here) != btf_vlen(there))
		return differ(comparison, "the number of members is %u here and %u there",
			      btf_vlen(here), btf_vlen(there));
	for (uint32_t i = 0; i < btf_vlen(here); i++) {
		const struct btf_member *ours = &btf_members(here)[i],
					*theirs = &btf_members(there)[i];

		name = btf_name(comparison->here, ours->name_off);
		if (!same_name(comparison, ours->name_off, theirs->name_off))
			return differ(comparison, "member %u is '%s' here and '%s' there", i + 1,
				      name, btf_name(comparison->there, theirs->name_off));
		if (compare_types(comparison, ours->type, theirs->type, false))
			return diag_within(comparison->diag, "member '%s'", name);
		if (btf_member_bit_offset(here, i) != btf_member_bit_offset(there, i) ||
		    btf_member_bitfield_size(here, i) != btf_member_bitfield_size(there, i))
			return differ(comparison, "member '%s' has another offset or width", name);
	}
	return 0;
}

static int compare_prototypes(struct comparison *comparison, const struct btf_type *here,
			      const struct btf_type *there, bool pointed_to)
{
	if (btf_vlen(here) != btf_vlen(there))
		return differ(comparison, "the number of parameters is %u here and %u there",
			      btf_vlen(here), btf_vlen(there));
	for (uint32_t i = 0; i < btf_vlen(here); i++)
		if (compare_types(comparison, btf_params(here)[i].type, btf_params(there)[i].type,
				  pointed_to))
			return diag_within(comparison->diag, "parameter %u", i + 1);
	if (compare_types(comparison, here->type, there->type, pointed_to))
		return diag_within(comparison->diag, "its result");
	return 0;
}

static int compare_by_kind(struct comparison *comparison, const struct btf_type *here,
			   const struct btf_type *there, bool pointed_to)
{
	bool named_alike = same_name(comparison, here->name_off, there->name_off);

	if (class_of(here) != class_of(there))
		return differ_in_type(comparison, here, there);
	switch (class_of(here)) {
	case BTF_KIND_INT:
	case BTF_KIND_FLOAT:
		return here->size == there->size ? 0 : differ_in_type(comparison, here, there);
	case BTF_KIND_ENUM:
		if (!named_alike)
			return differ_in_type(comparison, here, there);
		if (here->size != there->size)
			return differ(comparison, "the enum's size is %u here and %u there",
				      here->size, there->size);
		return 0;
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		if (!named_alike)
			return differ_in_type(comparison, here, there);
		return pointed_to ? 0 : compare_members(comparison, here, there);
	case BTF_KIND_PTR:
		if (compare_types(comparison, here->type, there->type, true))
			return diag_within(comparison->diag, "what it points to");
		return 0;
	case BTF_KIND_ARRAY:
		if (compare_types(comparison, btf_array(here)->type, btf_array(there)->type,
				  pointed_to))
			return diag_within(comparison->diag, "its element");
		return 0;
	case BTF_KIND_FUNC_PROTO:
		return compare_prototypes(comparison, here, there, pointed_to);
	default:
		return 0;
	}
}

static int compare_types(struct comparison *comparison, uint32_t here, uint32_t there,
			 bool pointed_to)
{
	int err;

	if (comparison->depth == DEPTH_LIMIT || ++comparison->steps > STEP_LIMIT)
		return diag_fail(comparison->diag, -EINVAL,
				 "cannot be compared: its type is cyclic, or nests too deeply");
	comparison->depth++;
	err = compare_by_kind(comparison, btf_skip(comparison->here, here, NULL),
			      btf_skip(comparison->there, there, NULL), pointed_to);
	comparison->depth--;
	return err;
}

/* Compares the types of a map's key or value. Either may have only a size, and the type ID 0. */
static int compare_content(struct comparison *comparison, const char *field, uint32_t here,
			   uint32_t there)
{
	if (!here != !there)
		return differ(comparison, "its %s has a type only %s; use __type(%s, ...) in both",
			      field, here ? "here" : "there", field);
	if (compare_types(comparison, here, there, false))
		return diag_within(comparison->diag, "its %s", field);
	return 0;
}

/* An extern declaration may leave map_extra out, as the definition's is the one that counts. */
static bool extras_agree(const struct comparison *comparison, uint64_t here, uint64_t there)
{
	return here == there || (!here && !comparison->defined_here) ||
	       (!there && !comparison->defined_there);
}

static int compare_definitions(struct comparison *comparison, const struct map_definition *here,
			       const struct map_definition *there)
{
	const struct {
		const char *name;
		uint32_t here, there;
	} fields[] = {
		{ "type", here->type, there->type },
		{ "key size", here->key_size, there->key_size },
		{ "value size", here->value_size, there->value_size },
		{ "max_entries", here->max_entries, there->max_entries },
		{ "map_flags", here->map_flags, there->map_flags },
		{ "numa_node", here->numa_node, there->numa_node },
		{ "pinning", here->pinning, there->pinning },
	};

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (fields[i].here != fields[i].there)
			return differ(comparison, "the map's %s is %u here and %u there",
				      fields[i].name, fields[i].here, fields[i].there);
	if (!extras_agree(comparison, here->map_extra, there->map_extra))
		return differ(comparison,
			      "the map's map_extra is %" PRIu64 " here and %" PRIu64 " there",
			      here->map_extra, there->map_extra);
	return compare_content(comparison, "key", here->key_type_id, there->key_type_id)
		       ?: compare_content(comparison, "value", here->value_type_id,
					  there->value_type_id);
}

static int compare_maps(struct comparison *comparison, uint32_t here_id, uint32_t there_id)
{
	struct map_declaration here = {}, there = {};
	struct diag *diag = comparison->diag;

	if (map_declaration_read(&here, comparison->here, here_id, false, diag))
		return diag_recode(diag, -EINVAL);
	if (map_declaration_read(&there, comparison->there, there_id, false, diag)) {
		diag_within(diag, "as '%s' has it", comparison->other_name);
		return diag_recode(diag, -EINVAL);
	}
	if (compare_definitions(comparison, &here.definition, &there.definition))
		return diag->code;
	if (here.has_inner != there.has_inner)
		return differ(comparison, "it has an inner map only %s",
			      here.has_inner ? "here" : "there");
	if (here.has_inner && compare_definitions(comparison, &here.inner, &there.inner))
		return diag_within(diag, "its inner map");
	return 0;
}

int linker_check_agreement(const struct linker_global *global, const struct linker_input *input,
			   const struct input_symbol *symbol, struct diag *diag)
{
	const struct input_symbol *other = global->source;
	const struct btf_type *here = btf_type_at(input->btf, symbol->type_id);
	const struct btf_type *there = btf_type_at(global->input->btf, other->type_id);
	struct comparison comparison = { .here = input->btf,
					 .there = global->input->btf,
					 .other_name = global->input->name,
					 .defined_here = symbol_is_defined(symbol),
					 .defined_there = symbol_is_defined(other),
					 .diag = diag };

	if (btf_kind(here) != btf_kind(there))
		return differ(&comparison, "it is a function %s and a variable %s",
			      btf_is_func(here) ? "here" : "there",
			      btf_is_func(here) ? "there" : "here");
	if (!comparison.defined_here && !comparison.defined_there && *symbol->home &&
	    *other->home && !text_equal(symbol->home, other->home))
		return differ(&comparison, "it is an extern of section '%s' here and of '%s' there",
			      symbol->home, other->home);
	if (text_equal(symbol->home, ".maps") || text_equal(other->home, ".maps"))
		return compare_maps(&comparison, here->type, there->type);
	return compare_types(&comparison, here->type, there->type, false);
}

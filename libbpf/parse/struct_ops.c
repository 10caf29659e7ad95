/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes a map of each variable in the struct_ops sections, and notes the programs that it holds. */
#include "base/cursor.h"
#include "base/text.h"
#include "btf/types.h"
#include "parse/parser.h"
#include "parse/sections.h"

static int add_map(struct parser *parser, const struct elf_section *section,
		   const struct btf_var_secinfo *entry)
{
	const struct btf *btf = parser->description->btf;
	const struct btf_type *variable = btf_type_at(btf, entry->type), *type;
	struct map_description *map;
	uint32_t type_id;

	if (!variable || !btf_is_var(variable))
		return diag_fail(parser->diag, -EINVAL, "it is not a variable");
	type = btf_skip(btf, variable->type, &type_id);
	if (!*btf_name(btf, type->name_off) || !btf_is_struct(type))
		return diag_fail(
			parser->diag, *btf_name(btf, type->name_off) ? -EINVAL : -ENOTSUP,
			"its type is unsuitable: section '%s' holds structs that are named "
			"as the kernel's, such as struct tcp_congestion_ops",
			section->name);
	if (!section->data || !range_within(entry->offset, type->size, section->size))
		return diag_fail(parser->diag, -EINVAL, "it lies outside section '%s'",
				 section->name);

	map = parser_add_map(parser, MAP_STRUCT_OPS, btf_name(btf, variable->name_off),
			     section->index);
	if (!map)
		return diag_no_memory(parser->diag);
	map->offset = entry->offset;
	map->size = map->contents_size = type->size;
	map->on_request = section->name[0] == '?';
	map->definition = (struct map_definition){
		.type = BPF_MAP_TYPE_STRUCT_OPS,
		.key_size = sizeof(uint32_t),
		.value_size = type->size,
		.max_entries = 1,
		.map_flags = text_ends_with(section->name, ".link") ? BPF_F_LINK : 0,
		.value_type_id = type_id,
	};
	map->contents = arena_copy(&parser->description->arena,
				   (const char *)section->data + entry->offset, type->size);
	return map->contents ? 0 : diag_no_memory(parser->diag);
}

static int add_maps(struct parser *parser, const struct elf_section *section)
{
	const struct btf *btf = parser->description->btf;
	uint32_t datasec_id = parser->sections[section->index].datasec_id;
	const struct btf_type *datasec;
	uint64_t end = 0;

	if (!btf)
		return parser_needs_btf(parser, "a struct_ops variable");
	if (!datasec_id)
		return diag_fail(parser->diag, -EINVAL,
				 "malformed object: its BTF does not describe section '%s'",
				 section->name);
	datasec = btf_type_at(btf, datasec_id);
	for (uint32_t i = 0; i < btf_vlen(datasec); i++) {
		const struct btf_var_secinfo *entry = &btf_var_secinfos(datasec)[i];
		int err = entry->offset < end
				  ? diag_fail(parser->diag, -EINVAL, "it overlaps the one before")
				  : add_map(parser, section, entry);

		if (err)
			return diag_within(parser->diag, "map '%s'", btf_name_of(btf, entry->type));
		end = (uint64_t)entry->offset +
		      parser->description->maps.items[parser->description->maps.count - 1].size;
	}
	return 0;
}

/* Returns the member at this offset if it is a function pointer within the map, or else NULL. */
static const struct btf_member *operation_at(const struct btf *btf,
					     const struct map_description *map, uint64_t offset)
{
	const struct btf_type *type = btf_type_at(btf, map->definition.value_type_id);

	for (uint32_t i = 0; i < btf_vlen(type); i++) {
		const struct btf_member *member = &btf_members(type)[i];
		const struct btf_type *pointer;

		if (btf_member_bit_offset(type, i) != offset * 8)
			continue;
		pointer = btf_skip(btf, member->type, NULL);
		if (btf_is_ptr(pointer) && btf_is_func_proto(btf_skip(btf, pointer->type, NULL)))
			return range_within(offset, sizeof(uint64_t), map->size) ? member : NULL;
	}
	return NULL;
}

static int add_slot(struct parser *parser, struct map_description *map,
		    const struct elf_relocation *relocation)
{
	const struct btf *btf = parser->description->btf;
	const struct elf_symbol *symbol = parser_symbol(parser, relocation->symbol);
	struct map_slot slot = { .index = relocation->offset - map->offset };
	const struct btf_member *member = operation_at(btf, map, slot.index);
	const struct section_kind *kind = NULL;

	if (!symbol)
		return diag_negative(parser->diag->code);
	if (!member)
		return diag_fail(
			parser->diag, -EINVAL,
			"cannot store the address of '%s' at offset %u: only a member that "
			"is a function pointer can hold one",
			symbol->name, slot.index);
	slot.target = parser_program_at(parser, symbol);
	if (slot.target != NO_INDEX)
		kind = section_kind_of(
			parser->description->functions.items[slot.target].section_name);
	/* The type of a program in a section that is not built in is known only at load. */
	if (slot.target == NO_INDEX || (kind && kind->program_type != BPF_PROG_TYPE_STRUCT_OPS)) {
		diag_fail(parser->diag, -EINVAL,
			  "member '%s' does not point to a struct_ops program",
			  btf_name(btf, member->name_off));
		return diag_hint(parser->diag,
				 "its function needs SEC(\"struct_ops\"), and cannot be static");
	}
	return vector_push(&map->slots, slot) ? diag_no_memory(parser->diag) : 0;
}

static int add_slots(struct parser *parser, uint32_t section)
{
	const struct elf_section *table = parser->sections[section].relocations;
	size_t count = table ? elf_relocation_count(table) : 0;

	for (size_t i = 0; i < count; i++) {
		struct elf_relocation relocation = elf_relocation_at(parser->file, table, i);
		uint32_t index = parser_map_at(parser, section, relocation.offset);
		struct map_description *map;

		if (index == NO_INDEX)
			return diag_fail(
				parser->diag, -EINVAL,
				"malformed object: relocation %zu of '%s' is in no variable", i,
				table->name);
		map = &parser->description->maps.items[index];
		if (add_slot(parser, map, &relocation))
			return diag_within(parser->diag, "map '%s'", map->name);
	}
	return 0;
}

int parse_struct_ops(struct parser *parser)
{
	int err = 0;

	for (uint32_t i = 0; !err && i < parser->file->section_count; i++)
		if (parser_role(parser, i) == ROLE_STRUCT_OPS)
			err = add_maps(parser, &parser->file->sections[i]) ?: add_slots(parser, i);
	return err;
}

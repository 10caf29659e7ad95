/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the maps that an object declares, in .maps (described by BTF) or in the legacy section
 * "maps" (plain integers), and the initial values of maps of maps and program arrays.
 */
#include "parse/parser.h"

#include "base/bytes.h"
#include "base/cursor.h"
#include "base/log.h"
#include "btf/types.h"

/* Each slot of `values` is a BPF pointer, which has 8 bytes on any host. */
enum { SLOT_SIZE = 8 };

struct map_description *parser_add_map(struct parser *parser, enum map_origin origin,
				       const char *name, uint32_t section)
{
	struct description *description = parser->description;
	struct parsed_section *home = &parser->sections[section];
	const char *copy = arena_strdup(&description->arena, name);
	struct map_description *map = copy ? vector_extend(&description->maps, 1) : NULL;

	if (!map)
		return NULL;
	*map = (struct map_description){ .name = copy, .origin = origin, .section = section };
	if (!home->map_count++)
		home->first_map = map - description->maps.items;
	return map;
}

uint32_t parser_map_at(const struct parser *parser, uint32_t section, uint64_t offset)
{
	const struct parsed_section *home = &parser->sections[section];
	const struct map_description *maps;
	size_t after;

	if (!home->map_count)
		return NO_INDEX;
	maps = &parser->description->maps.items[home->first_map];
	after = PARTITION_POINT(i, home->map_count, maps[i].offset <= offset);
	if (!after || offset - maps[after - 1].offset >= maps[after - 1].size)
		return NO_INDEX;
	return home->first_map + after - 1;
}

static int read_declared(struct parser *parser, struct map_description *map,
			 const struct btf_type *variable, uint32_t *values_offset)
{
	struct description *description = parser->description;
	struct map_declaration declaration;

	if (btf_var(variable)->linkage == BTF_VAR_GLOBAL_EXTERN)
		return diag_fail(parser->diag, -EOPNOTSUPP,
				 "it is extern: link in the object that defines it, with 'bpftool "
				 "gen object'");
	if (!range_within(map->offset, map->size, parser->file->sections[map->section].size))
		return diag_fail(parser->diag, -EINVAL, "damaged BTF: it lies outside its section");
	if (map_declaration_read(&declaration, description->btf, variable->type,
				 parser->relaxed_maps, parser->diag))
		return parser->diag->code;
	map->definition = declaration.definition;
	*values_offset = declaration.has_values ? declaration.values_offset : UINT32_MAX;
	if (!declaration.has_inner)
		return 0;
	map->inner = arena_copy(&description->arena, &declaration.inner, sizeof(declaration.inner));
	return map->inner ? 0 : diag_no_memory(parser->diag);
}

/* Finds the map or program that a slot is initialised with. `addend` is the slot's own contents. */
static int find_slot_target(struct parser *parser, const struct map_description *map,
			    const struct elf_symbol *symbol, uint64_t addend, uint32_t *target)
{
	enum section_role role = parser_role(parser, symbol->section);

	*target = NO_INDEX;
	if (map->definition.type == BPF_MAP_TYPE_PROG_ARRAY) {
		*target = parser_program_at(parser, symbol);
		if (*target == NO_INDEX)
			return diag_fail(
				parser->diag, -ESRCH,
				"'%s' in its values is no program: give that function a SEC()",
				symbol->name);
		return 0;
	}
	if (role == ROLE_MAPS)
		*target = parser_map_at(parser, symbol->section, symbol->value + addend);
	if (*target == NO_INDEX)
		return diag_fail(parser->diag, -LIBBPF_ERRNO__RELOC,
				 "'%s' in its values is no map of section '.maps'", symbol->name);
	if (map->definition.type == BPF_MAP_TYPE_HASH_OF_MAPS &&
	    map->definition.key_size != sizeof(uint32_t))
		return diag_fail(
			parser->diag, -EINVAL,
			"cannot initialise its values: that takes a key of 4 bytes, not %u",
			map->definition.key_size);
	return 0;
}

static int read_slot(struct parser *parser, struct map_description *map, uint32_t values_offset,
		     struct elf_relocation relocation)
{
	const struct elf_section *section = &parser->file->sections[map->section];
	struct cursor contents = elf_section_cursor(parser->file, section, relocation.offset);
	const struct elf_symbol *symbol = parser_symbol(parser, relocation.symbol);
	uint64_t offset = relocation.offset - map->offset;
	struct map_slot slot = { .index = (offset - values_offset) / SLOT_SIZE };

	if (!symbol)
		return parser->diag->code;
	if (offset < values_offset || (offset - values_offset) % SLOT_SIZE)
		return diag_fail(parser->diag, -EINVAL,
				 "a field is initialised with '%s': only 'values' can be",
				 symbol->name);
	if (find_slot_target(parser, map, symbol, cursor_u64(&contents), &slot.target))
		return parser->diag->code;
	return vector_push(&map->slots, slot) ? diag_no_memory(parser->diag) : 0;
}

static int read_slots(struct parser *parser, uint32_t section, const uint32_t *values_offsets)
{
	const struct parsed_section *home = &parser->sections[section];
	size_t count = home->relocations ? elf_relocation_count(home->relocations) : 0;

	for (size_t i = 0; i < count; i++) {
		struct elf_relocation relocation =
			elf_relocation_at(parser->file, home->relocations, i);
		uint32_t index = parser_map_at(parser, section, relocation.offset);
		struct map_description *map;

		if (index == NO_INDEX)
			return diag_fail(parser->diag, -EINVAL,
					 "a relocation of section '.maps' lies in no map");
		map = &parser->description->maps.items[index];
		if (read_slot(parser, map, values_offsets[index - home->first_map], relocation))
			return diag_within(parser->diag, "map '%s'", map->name);
	}
	return 0;
}

static int read_maps_section(struct parser *parser, uint32_t section)
{
	const struct btf *btf = parser->description->btf;
	const struct btf_type *datasec;
	uint32_t *values_offsets;

	if (!parser->sections[section].datasec_id)
		return parser_needs_btf(parser, "the maps in section '.maps'");
	datasec = btf_type_at(btf, parser->sections[section].datasec_id);
	values_offsets = arena_new(&parser->scratch, uint32_t, btf_vlen(datasec));
	if (!values_offsets)
		return diag_no_memory(parser->diag);
	for (uint32_t i = 0; i < btf_vlen(datasec); i++) {
		const struct btf_var_secinfo *entry = &btf_var_secinfos(datasec)[i];
		const char *name = btf_name_of(btf, entry->type);
		struct map_description *map = parser_add_map(parser, MAP_DECLARED, name, section);

		if (!map)
			return diag_no_memory(parser->diag);
		map->offset = entry->offset;
		map->size = entry->size;
		if (read_declared(parser, map, btf_type_at(btf, entry->type), &values_offsets[i]))
			return diag_within(parser->diag, "map '%s'", name);
	}
	return read_slots(parser, section, values_offsets);
}

int parse_declared_maps(struct parser *parser)
{
	for (uint32_t i = 0; i < parser->file->section_count; i++)
		if (parser_role(parser, i) == ROLE_MAPS && read_maps_section(parser, i))
			return parser->diag->code;
	return 0;
}

static int read_legacy(struct parser *parser, struct map_description *map)
{
	const struct elf_section *section = &parser->file->sections[map->section];
	struct map_definition *definition = &map->definition;
	struct cursor cursor;

	if (map->size < 4 * sizeof(uint32_t) || map->size % sizeof(uint32_t))
		return diag_fail(
			parser->diag, -EINVAL,
			"its definition has %u bytes: section 'maps' takes four or more 32-bit "
			"fields (type, key size, value size, entries, flags)",
			map->size);
	if (!section->data || all_zero((const char *)section->data + map->offset, map->size))
		return diag_fail(
			parser->diag, -EINVAL,
			"its definition is all zeros: one that is written with __uint() and "
			"__type() belongs in SEC(\".maps\"), with the dot");
	cursor = cursor_over((const char *)section->data + map->offset, map->size,
			     parser->file->swapped);
	definition->type = cursor_u32(&cursor);
	definition->key_size = cursor_u32(&cursor);
	definition->value_size = cursor_u32(&cursor);
	definition->max_entries = map_fitting_entries(definition->type, cursor_u32(&cursor));
	definition->map_flags = cursor_u32(&cursor);
	/* Older loaders each gave the fields after the fifth a different meaning. */
	if (!all_zero(cursor.at, cursor.left))
		return diag_fail(
			parser->diag, -EOPNOTSUPP,
			"its definition sets fields after the fifth, which mean something else to each loader; define it in .maps to pin it or give it an inner map");
	return 0;
}

int parse_legacy_maps(struct parser *parser)
{
	vector_for_each(variable, &parser->variables) {
		const struct elf_symbol *symbol = *variable;
		struct map_description *map;

		if (parser_role(parser, symbol->section) != ROLE_LEGACY_MAPS)
			continue;
		if (!range_within(symbol->value, symbol->size,
				  parser->file->sections[symbol->section].size))
			return malformed(parser, "map '%s' lies outside its section", symbol->name);
		map = parser_add_map(parser, MAP_DECLARED, symbol->name, symbol->section);
		if (!map)
			return diag_no_memory(parser->diag);
		map->offset = symbol->value;
		map->size = symbol->size;
		if (read_legacy(parser, map))
			return diag_within(parser->diag, "map '%s'", map->name);
	}
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Makes the maps that hold global variables: a one-element array for each data section and for
 * .kconfig. The variables of an arena go into the arena map that the object declares.
 */
#include "parse/parser.h"

#include <unistd.h>

#include "base/text.h"
#include "btf/types.h"

/* Limits the length of a name that is kept only for an error message. */
enum { NAME_LIMIT = 128 };

/*
 * A map is made mmapable only if a skeleton can name one of its variables, because an mmapable map
 * takes whole pages.
 */
static bool has_visible_variable(const struct btf *btf, uint32_t datasec_id)
{
	const struct btf_type *datasec = datasec_id ? btf_type_at(btf, datasec_id) : NULL;

	for (uint32_t i = 0; datasec && i < btf_vlen(datasec); i++) {
		const struct btf_type *variable =
			btf_type_at(btf, btf_var_secinfos(datasec)[i].type);

		if (variable && btf_is_var(variable) &&
		    btf_var(variable)->linkage != BTF_VAR_STATIC)
			return true;
	}
	return false;
}

/* The definition of an array whose only element holds a whole section. */
static struct map_definition one_value(const struct parser *parser, uint32_t size,
				       uint32_t datasec_id, bool constant)
{
	bool mappable = has_visible_variable(parser->description->btf, datasec_id);

	return (struct map_definition){
		.type = BPF_MAP_TYPE_ARRAY,
		.key_size = sizeof(uint32_t),
		.value_size = size,
		.max_entries = 1,
		.map_flags = (constant ? BPF_F_RDONLY_PROG : 0) | (mappable ? BPF_F_MMAPABLE : 0),
		.value_type_id = datasec_id,
	};
}

static int compare_pointers(const void *left, const void *right)
{
	const struct pointer_global *a = left, *b = right;

	return COMPARE(a->pointer_offset, b->pointer_offset);
}

/*
 * A relocation in a data section means a global that is initialised with an address, which no
 * loader can supply. Note each, so that the load can fail if a program uses one.
 */
static int note_pointer_globals(struct parser *parser, struct map_description *map,
				const struct elf_section *section)
{
	const struct elf_section *table = parser->sections[section->index].relocations;

	for (size_t i = 0; table && i < elf_relocation_count(table); i++) {
		uint64_t offset = elf_relocation_at(parser->file, table, i).offset;
		const struct elf_symbol *symbol =
			parser_variable_at(parser, section->index, offset);
		struct pointer_global global = {
			.name = symbol ? symbol->name : section->name,
			.offset = symbol ? symbol->value : offset,
			.size = symbol ? MIN(symbol->size, section->size) : sizeof(uint64_t),
			.pointer_offset = offset,
		};

		if (offset >= section->size)
			return malformed(parser, "a relocation lies outside '%s'", section->name);
		global.name = arena_copy(&parser->description->arena, global.name,
					 strnlen(global.name, NAME_LIMIT));
		if (!global.name || vector_push(&map->pointer_globals, global))
			return diag_no_memory(parser->diag);
	}
	vector_sort(&map->pointer_globals, compare_pointers);
	return 0;
}

static int read_contents(struct parser *parser, struct map_description *map,
			 const struct elf_section *section)
{
	map->contents_size = section->size;
	if (section->data) {
		map->contents =
			arena_copy(&parser->description->arena, section->data, section->size);
		if (!map->contents)
			return diag_no_memory(parser->diag);
	}
	return note_pointer_globals(parser, map, section);
}

static int add_data_map(struct parser *parser, const struct elf_section *section)
{
	struct map_description *map =
		parser_add_map(parser, MAP_DATA, section->name, section->index);

	if (!map)
		return diag_no_memory(parser->diag);
	map->definition =
		one_value(parser, section->size, parser->sections[section->index].datasec_id,
			  text_starts_with(section->name, ".rodata"));
	if (text_starts_with(section->name, ".percpu")) {
		map->definition.type = BPF_MAP_TYPE_PERCPU_ARRAY;
		map->definition.map_flags = 0;
	}
	return read_contents(parser, map, section);
}

static int add_kconfig_map(struct parser *parser)
{
	struct map_description *map;

	if (!parser->kconfig_size)
		return 0;
	parser->kconfig_map = parser->description->maps.count;
	map = parser_add_map(parser, MAP_KCONFIG, ".kconfig", SHN_UNDEF);
	if (!map)
		return diag_no_memory(parser->diag);
	map->definition = one_value(parser, parser->kconfig_size, parser->kconfig_datasec_id, true);
	map->contents_size = parser->kconfig_size;
	return 0;
}

static int find_arena(struct parser *parser, uint32_t *arena)
{
	const struct description *description = parser->description;

	*arena = NO_INDEX;
	vector_for_each(map, &description->maps) {
		if (map->definition.type != BPF_MAP_TYPE_ARENA)
			continue;
		if (*arena != NO_INDEX)
			return diag_fail(
				parser->diag, -EINVAL,
				"maps '%s' and '%s' are both arenas: an object can have one",
				description->maps.items[*arena].name, map->name);
		*arena = map - description->maps.items;
	}
	return 0;
}

static int give_arena_its_globals(struct parser *parser, uint32_t arena,
				  const struct elf_section *section)
{
	uint64_t pages = round_up(section->size, getpagesize()) / getpagesize();
	struct map_description *map;

	if (arena == NO_INDEX)
		return diag_fail(parser->diag, -ENOENT,
				 "there are __arena variables but no arena: declare a map of type "
				 "BPF_MAP_TYPE_ARENA");
	map = &parser->description->maps.items[arena];
	if (map->contents_size)
		return malformed(parser, "it has two sections '%s'", section->name);
	if (pages > map->definition.max_entries)
		return diag_fail(
			parser->diag, -E2BIG,
			"arena '%s' is too small for its variables: max_entries must be at "
			"least %llu",
			map->name, (unsigned long long)pages);
	parser->sections[section->index].first_map = arena;
	return read_contents(parser, map, section);
}

int parse_data_maps(struct parser *parser)
{
	uint32_t arena;
	int err = find_arena(parser, &arena);

	for (uint32_t i = 0; !err && i < parser->file->section_count; i++) {
		const struct elf_section *section = &parser->file->sections[i];

		if (parser_role(parser, i) == ROLE_DATA)
			err = add_data_map(parser, section);
		else if (parser_role(parser, i) == ROLE_ARENA_DATA)
			err = give_arena_its_globals(parser, arena, section);
	}
	return err ?: add_kconfig_map(parser);
}

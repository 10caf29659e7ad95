/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The entry point of parse/: runs the steps that turn an ELF file into a description. Each step is
 * in a file of its own, and may use what the earlier ones have made.
 */
#include "parse/description.h"

#include <bpf/btf.h>

#include "parse/parser.h"

static int (*const steps[])(struct parser *parser) = {
	parse_roles,
	parse_symbols,
	parse_functions,
	parse_btf,
	parse_externs,
	parse_datasecs,
	/* Maps are added in the order in which callers see them. */
	parse_declared_maps,
	parse_legacy_maps,
	parse_data_maps,
	parse_struct_ops,
	parse_references,
	parse_records,
};

static void parser_release(struct parser *parser)
{
	name_table_free(&parser->section_names);
	vector_free(&parser->variables);
	hash_table_free(&parser->jump_tables);
	arena_free(&parser->scratch);
}

int description_parse(struct description *description, const struct elf_file *file,
		      bool relaxed_maps, struct diag *diag)
{
	scoped(parser_release) struct parser parser = {
		.file = file,
		.description = description,
		.diag = diag,
		.relaxed_maps = relaxed_maps,
	};
	int err = elf_require_bpf_object(file, diag);

	description->big_endian = file->big_endian;
	for (size_t i = 0; !err && i < ARRAY_SIZE(steps); i++)
		err = steps[i](&parser);
	return err;
}

void description_free(struct description *description)
{
	vector_for_each(map, &description->maps) {
		vector_free(&map->slots);
		vector_free(&map->pointer_globals);
	}
	vector_free(&description->functions);
	vector_free(&description->maps);
	vector_free(&description->externs);
	vector_free(&description->co_re);
	vector_free(&description->jump_tables);
	btf_ext__free(description->btf_ext);
	btf__free(description->btf);
	arena_free(&description->arena);
}

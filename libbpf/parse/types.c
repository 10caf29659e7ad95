/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Parses the object's BTF, and fills in what the compiler leaves to the loader: the size of each
 * DATASEC and the offset of each variable in it.
 */
#include "parse/parser.h"

#include "base/log.h"
#include "base/text.h"
#include "btf/edit.h"
#include "btf/ext.h"
#include "btf/open.h"

int parser_needs_btf(struct parser *parser, const char *what)
{
	return diag_fail(parser->diag, -ENOENT,
			 "no types for %s: the object has no BTF; compile it with -g (-gbtf for "
			 "gcc), and strip it only with 'llvm-strip -g'",
			 what);
}

static bool depends_on_btf(const struct parser *parser)
{
	for (uint32_t i = 0; i < parser->file->section_count; i++)
		if (parser_role(parser, i) == ROLE_MAPS ||
		    parser_role(parser, i) == ROLE_STRUCT_OPS)
			return true;
	vector_for_each(symbol, &parser->symbols)
		if (symbol->section == SHN_UNDEF && symbol->binding != STB_LOCAL)
			return true;
	return false;
}

/* Damaged BTF is only a warning, unless the object has maps or externs that need it. */
static int settle_damage(struct parser *parser, const char *section_name)
{
	struct diag *diag = parser->diag;

	if (is_shortage(diag->code))
		return diag->code;
	diag_within(diag, "section '%s'", section_name);
	if (depends_on_btf(parser))
		return diag_recode(diag, -ENOENT);
	log_warn("%s; going on without it", diag_message(diag).text);
	return 0;
}

int parse_btf(struct parser *parser)
{
	const struct elf_section *types = elf_section_named(parser->file, BTF_ELF_SEC);
	const struct elf_section *ext = elf_section_named(parser->file, BTF_EXT_ELF_SEC);
	struct description *description = parser->description;

	if (!types || !types->data)
		return 0;
	if (btf_from_bytes(types->data, types->size, NULL, &description->btf, parser->diag))
		return settle_damage(parser, types->name);
	description->btf->pointer_size = sizeof(uint64_t);
	if (ext && ext->data &&
	    btf_ext_from_bytes(ext->data, ext->size, &description->btf_ext, parser->diag))
		return settle_damage(parser, ext->name);
	return 0;
}

static int index_variables(const struct parser *parser, struct hash_table *table)
{
	if (hash_table_reserve(table, parser->variables.count))
		return -ENOMEM;
	for (size_t i = 0; i < parser->variables.count; i++) {
		const struct elf_symbol *symbol = parser->variables.items[i];

		if (hash_table_add(table, hash_combine(hash_string(symbol->name), symbol->section),
				   i))
			return -ENOMEM;
	}
	return 0;
}

static const struct elf_symbol *find_variable(const struct parser *parser,
					      const struct hash_table *table, uint32_t section,
					      const char *name)
{
	hash_table_for_each(match, table, hash_combine(hash_string(name), section)) {
		const struct elf_symbol *symbol = parser->variables.items[match.value];

		if (symbol->section == section && text_equal(symbol->name, name))
			return symbol;
	}
	return NULL;
}

static int complete_variable(struct parser *parser, const struct hash_table *variables,
			     uint32_t section, struct btf_var_secinfo *entry, bool needs_offset)
{
	struct btf *btf = parser->description->btf;
	struct btf_type *variable = btf_edit(btf, entry->type);
	const struct elf_symbol *symbol;
	const char *name;

	if (!variable || !btf_is_var(variable))
		return diag_fail(parser->diag, -EINVAL,
				 "damaged BTF: a section lists type %u, which is no variable",
				 entry->type);
	if (btf_var(variable)->linkage == BTF_VAR_GLOBAL_EXTERN)
		return 0;
	name = btf_name(btf, variable->name_off);
	symbol = find_variable(parser, variables, section, name);
	if (!symbol && btf_var(variable)->linkage != BTF_VAR_STATIC)
		return diag_fail(
			parser->diag, -ENOENT,
			"variable '%s' has a type but no symbol: the file was stripped of it; "
			"'llvm-strip -g' keeps symbols",
			name);
	if (symbol && needs_offset)
		entry->offset = symbol->value;
	/* A hidden variable is global only for the linker, and skeletons must not expose it. */
	if (symbol && symbol_is_hidden(symbol))
		btf_var(variable)->linkage = BTF_VAR_STATIC;
	return 0;
}

/* Whether a DATASEC also lists variables from a second ELF section with the same name. */
static bool spans_namesakes(const struct parser *parser, const struct hash_table *variables,
			    const struct btf_type *datasec, uint32_t section)
{
	const struct btf_var_secinfo *entries = btf_var_secinfos(datasec);

	for (uint32_t i = 0; parser->sections[section].has_namesake && i < btf_vlen(datasec); i++)
		if (!find_variable(parser, variables, section,
				   btf_name_of(parser->description->btf, entries[i].type)))
			return true;
	return false;
}

/* Maps and struct_ops values cannot do without their types, but plain data can. */
static cold_path int settle_namesakes(struct parser *parser, uint32_t section)
{
	enum section_role role = parser_role(parser, section);
	int err = parser_refuse_namesakes(parser, parser->file->sections[section].name);

	if (role == ROLE_MAPS || role == ROLE_STRUCT_OPS)
		return err;
	log_warn("%s; going on without their types", diag_message(parser->diag).text);
	return 0;
}

/*
 * Completes a DATASEC from the ELF section of that name. A compiler leaves the size 0 and the
 * offsets unset; the static linker has already filled them in.
 */
static int complete_datasec(struct parser *parser, const struct hash_table *variables, uint32_t id)
{
	struct btf_type *datasec = btf_edit(parser->description->btf, id);
	const char *name = btf_name(parser->description->btf, datasec->name_off);
	const uint32_t *index = name_table_find(&parser->section_names, name);
	bool needs_offsets = datasec->size == 0;

	/* .kconfig and .ksyms exist only in BTF, and parse_externs() has laid them out. */
	if (!index &&
	    (!needs_offsets || text_equal(name, ".kconfig") || text_equal(name, ".ksyms")))
		return 0;
	if (!index)
		return diag_fail(
			parser->diag, -ENOENT,
			"BTF describes a section '%s' that the file lacks: its variables are "
			"only declared, or the section was removed",
			name);
	if (needs_offsets && !parser->file->sections[*index].size)
		return diag_fail(parser->diag, -ENOENT,
				 "section '%s' is empty: its variables have no size; give them one",
				 name);
	if (spans_namesakes(parser, variables, datasec, *index))
		return settle_namesakes(parser, *index);
	parser->sections[*index].datasec_id = id;
	if (needs_offsets)
		datasec->size = parser->file->sections[*index].size;
	for (uint32_t i = 0; i < btf_vlen(datasec); i++)
		if (complete_variable(parser, variables, *index, &btf_var_secinfos(datasec)[i],
				      needs_offsets))
			return parser->diag->code;
	return 0;
}

static int compare_offsets(const void *left, const void *right)
{
	const struct btf_var_secinfo *a = left, *b = right;

	return COMPARE(a->offset, b->offset);
}

int parse_datasecs(struct parser *parser)
{
	scoped(hash_table_free) struct hash_table variables = {};
	struct btf *btf = parser->description->btf;

	if (!btf)
		return 0;
	if (index_variables(parser, &variables))
		return diag_no_memory(parser->diag);
	for (uint32_t id = 1; id < btf_count(btf); id++) {
		const struct btf_type *type = btf_own_type(btf, id);

		if (!btf_is_datasec(type))
			continue;
		if (complete_datasec(parser, &variables, id))
			return parser->diag->code;
		sort_items(btf_var_secinfos(type), btf_vlen(type), sizeof(struct btf_var_secinfo),
			   compare_offsets);
	}
	return 0;
}

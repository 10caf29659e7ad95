/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the object's externs, by matching each undefined ELF symbol with its declaration in the BTF
 * of .kconfig or .ksyms. Then gives each __kconfig extern its offset in the .kconfig map.
 */
#include <stdio.h>

#include "base/text.h"
#include "btf/find.h"
#include "parse/externs_btf.h"

/* The declarations in .kconfig (`options`) and in .ksyms (`symbols`). */
struct declarations {
	struct name_table options, symbols; /* map names to type IDs */
};

static void declarations_free(struct declarations *declarations)
{
	name_table_free(&declarations->options);
	name_table_free(&declarations->symbols);
}

static bool is_extern(const struct elf_symbol *symbol)
{
	return symbol->section == SHN_UNDEF && symbol->type == STT_NOTYPE && *symbol->name &&
	       (symbol->binding == STB_GLOBAL || symbol->binding == STB_WEAK);
}

static int index_section(struct name_table *table, const struct btf *btf, uint32_t datasec_id)
{
	const struct btf_type *datasec = btf_type_at(btf, datasec_id);
	const struct btf_var_secinfo *entries = btf_var_secinfos(datasec);
	int err = 0;

	for (uint32_t i = 0; !err && i < btf_vlen(datasec); i++)
		err = name_table_add(table, btf_name_of(btf, entries[i].type), entries[i].type);
	return err;
}

/* Returns the name of the DATASEC that lists this declaration, or NULL. */
static const char *section_declaring(const struct btf *btf, uint32_t declaration)
{
	for (uint32_t id = 1; id < btf_count(btf); id++) {
		const struct btf_type *type = btf_type_at(btf, id);

		for (uint32_t i = 0; btf_is_datasec(type) && i < btf_vlen(type); i++)
			if (btf_var_secinfos(type)[i].type == declaration)
				return btf_name(btf, type->name_off);
	}
	return NULL;
}

/* Compilers emit calls to these for plain assignments, loops and arithmetic. */
static bool is_runtime_function(const char *name)
{
	static const char *const patterns[] = { "mem*", "str*", "bcmp", "bzero", "__*i3", "__*f3" };

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (glob_matches(patterns[i], name))
			return true;
	return false;
}

static cold_path int explain_undefined_function(struct parser *parser, const char *name)
{
	struct suggestion suggestion = suggestion_for(name);
	struct diag *diag = parser->diag;

	diag_fail(diag, -ENOENT, "function '%s' is undefined", name);
	if (text_starts_with(name, "bpf_")) {
		parser->description->undefined_helper = name;
		return diag_hint(diag, "include <bpf/bpf_helpers.h> for a helper, or declare a "
				       "kfunc with __ksym");
	}
	diag_hint(diag, "define it (an inline one as 'static inline'), link the object that does, "
			"or declare it __ksym if it is a kfunc");
	vector_for_each(function, &parser->description->functions)
		if (!function->is_program)
			suggestion_consider(&suggestion, function->name);
	return diag_suggest(diag, &suggestion);
}

static cold_path int explain_undefined(struct parser *parser, const char *name)
{
	const struct btf *btf = parser->description->btf;
	struct diag *diag = parser->diag;
	int id = btf_find(btf, name, BTF_KINDS(BTF_KIND_VAR) | BTF_KINDS(BTF_KIND_FUNC));
	const char *section = id > 0 ? section_declaring(btf, id) : NULL;

	if (section) {
		diag_fail(diag, -ENOTSUP,
			  "'%s' is undefined: it is an extern of section '%s', and the "
			  "kernel supplies only those of .kconfig and .ksyms",
			  name, section);
		return diag_hint(diag,
				 "link the object that defines it, with `bpftool gen object`");
	}
	if (is_runtime_function(name)) {
		diag_fail(diag, -ENOENT,
			  "function '%s' is undefined: BPF programs have no C library, and "
			  "the compiler inlines such a call only for a small, constant size",
			  name);
		return diag_hint(diag, "use a constant size or a loop, or define the function");
	}
	if (id > 0 && btf_is_var(btf_type_at(btf, id))) {
		diag_fail(diag, -ENOENT, "variable '%s' is undefined", name);
		return diag_hint(diag, "define it, link the object that does, or declare it %s",
				 text_starts_with(name, "CONFIG_") ||
						 text_starts_with(name, "LINUX_")
					 ? "__kconfig"
					 : "__ksym if it is the kernel's");
	}
	return explain_undefined_function(parser, name);
}

static bool is_byte(const struct btf_type *type)
{
	return btf_is_int(type) && type->size == 1 && !(btf_int_encoding(type) & BTF_INT_BOOL);
}

/* Sets the value type and size of a __kconfig extern. Returns false for an unsupported type. */
static bool classify_option(const struct btf *btf, struct extern_description *option)
{
	const struct btf_type *type = btf_skip(btf, option->type_id, NULL);

	if (btf_is_array(type)) {
		option->value_type = KCONFIG_STRING;
		option->size = btf_array(type)->nelems;
		return option->size && is_byte(btf_skip(btf, btf_array(type)->type, NULL));
	}
	option->size = type->size;
	if (btf_is_any_enum(type)) {
		option->value_type = KCONFIG_TRISTATE;
		return text_equal(btf_name(btf, type->name_off), "libbpf_tristate") &&
		       (type->size == 4 || (type->size == 8 && btf_is_enum64(type)));
	}
	if (!btf_is_int(type))
		return false;
	if (btf_int_encoding(type) & BTF_INT_BOOL) {
		option->value_type = KCONFIG_BOOL;
		return type->size == 1;
	}
	option->value_type = type->size == 1 ? KCONFIG_CHAR : KCONFIG_INTEGER;
	option->is_signed = btf_int_encoding(type) & BTF_INT_SIGNED;
	return type->size == 1 || type->size == 2 || type->size == 4 || type->size == 8;
}

static int describe_extern(struct parser *parser, const struct declarations *declarations,
			   struct extern_description *result)
{
	const struct btf *btf = parser->description->btf;
	const uint32_t *option = name_table_find(&declarations->options, result->name);
	const uint32_t *id = option ?: name_table_find(&declarations->symbols, result->name);
	const struct btf_type *declaration;

	if (!id)
		return explain_undefined(parser, result->name);
	declaration = btf_type_at(btf, *id);
	if (btf_is_func(declaration) ? btf_vlen(declaration) != BTF_FUNC_EXTERN
				     : !btf_is_var(declaration) || btf_var(declaration)->linkage !=
									   BTF_VAR_GLOBAL_EXTERN)
		return diag_fail(parser->diag, -EINVAL,
				 "'%s' is undefined: its BTF does not declare it extern either",
				 result->name);
	result->type_id = declaration->type;
	if (option) {
		result->kind = EXTERN_KCONFIG;
		if (btf_is_var(declaration) && classify_option(btf, result))
			return 0;
		diag_fail(parser->diag, -ENOTSUP,
			  "the __kconfig extern '%s' has an unsupported type", result->name);
		return diag_hint(parser->diag, "declare it as bool, an integer of up to 8 bytes, "
					       "enum libbpf_tristate, or a char array with a size");
	}
	if (btf_is_func(declaration))
		result->kind = EXTERN_FUNCTION;
	else if (btf_is_void(btf_skip(btf, result->type_id, NULL)))
		result->kind = EXTERN_ADDRESS;
	else
		result->kind = EXTERN_VARIABLE;
	return 0;
}

static int collect(struct parser *parser, const struct extern_sections *sections)
{
	struct description *description = parser->description;
	scoped(declarations_free) struct declarations declarations = {};

	if (index_section(&declarations.options, description->btf, sections->kconfig) ||
	    index_section(&declarations.symbols, description->btf, sections->ksyms))
		return diag_no_memory(parser->diag);
	vector_for_each(symbol, &parser->symbols) {
		struct extern_description found = { .weak = symbol->binding == STB_WEAK };
		int err;

		if (!is_extern(symbol))
			continue;
		found.name = arena_strdup(&description->arena, symbol->name);
		if (!found.name)
			return diag_no_memory(parser->diag);
		err = describe_extern(parser, &declarations, &found);
		if (err)
			return err;
		if (vector_push(&description->externs, found))
			return diag_no_memory(parser->diag);
	}
	return 0;
}

static uint32_t alignment_of(const struct extern_description *option)
{
	return option->value_type == KCONFIG_STRING ? 1 : option->size;
}

/*
 * This order is fixed. Skeletons have the resulting layout of .kconfig compiled in, and an extern's
 * index shows in the number of a poisoned call.
 */
static int compare_externs(const void *left, const void *right)
{
	const struct extern_description *a = left, *b = right;

	return COMPARE(a->kind != EXTERN_KCONFIG, b->kind != EXTERN_KCONFIG)
		       ?: COMPARE(alignment_of(b), alignment_of(a))
		       ?: COMPARE(a->size, b->size)
		       ?: strcmp(a->name, b->name);
}

/*
 * Sorts the externs, drops duplicates, and assigns offsets in .kconfig. They are sorted by falling
 * alignment, so no padding is needed.
 */
static int arrange(struct parser *parser, struct name_table *indices)
{
	__auto_type externs = &parser->description->externs;
	size_t kept = 0;

	vector_sort(externs, compare_externs);
	vector_for_each(item, externs) {
		if (kept && text_equal(item->name, externs->items[kept - 1].name))
			continue;
		if (item->size > INT32_MAX - parser->kconfig_size)
			return diag_fail(parser->diag, -E2BIG,
					 "the __kconfig extern '%s' is too large for a map",
					 item->name);
		if (item->kind == EXTERN_KCONFIG)
			item->offset = parser->kconfig_size;
		parser->kconfig_size += item->size;
		if (name_table_add(indices, item->name, kept))
			return diag_no_memory(parser->diag);
		externs->items[kept++] = *item;
	}
	externs->count = kept;
	return 0;
}

static cold_path int explain_missing_btf(struct parser *parser, const char *name)
{
	char what[128];

	snprintf(what, sizeof(what), "the undefined symbol '%s'", name);
	parser_needs_btf(parser, what);
	return diag_recode(parser->diag, -ESRCH);
}

static const struct elf_symbol *first_extern(const struct parser *parser)
{
	vector_for_each(symbol, &parser->symbols)
		if (is_extern(symbol))
			return symbol;
	return NULL;
}

int parse_externs(struct parser *parser)
{
	const struct elf_symbol *first = first_extern(parser);
	scoped(name_table_free) struct name_table indices = {};
	struct extern_sections sections;
	int err;

	parser->extern_of_symbol = arena_new(&parser->scratch, uint32_t, parser->symbols.count);
	if (!parser->extern_of_symbol)
		return diag_no_memory(parser->diag);
	for (size_t i = 0; i < parser->symbols.count; i++)
		parser->extern_of_symbol[i] = NO_INDEX;
	if (!first)
		return 0;
	if (!parser->description->btf)
		return explain_missing_btf(parser, first->name);

	sections = extern_sections_of(parser->description->btf);
	err = collect(parser, &sections) ?: arrange(parser, &indices);
	if (err)
		return err;
	for (size_t i = 0; i < parser->symbols.count; i++)
		if (is_extern(&parser->symbols.items[i]))
			parser->extern_of_symbol[i] =
				*name_table_find(&indices, parser->symbols.items[i].name);
	parser->kconfig_datasec_id = sections.kconfig;
	return extern_sections_define(parser, &sections, &indices);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The kernel rejects BTF that has extern variables or functions. This rewrites the declarations in
 * .kconfig and .ksyms so that they look like definitions.
 */
#include "parse/externs_btf.h"

#include "base/text.h"
#include "btf/edit.h"

/* Nothing is stored in .ksyms, but the kernel wants each entry to be a variable with a size. */
enum { KSYM_SIZE = 4 };

struct extern_sections extern_sections_of(const struct btf *btf)
{
	struct extern_sections sections = {};

	for (uint32_t id = 1; id < btf_count(btf); id++) {
		if (!btf_is_datasec(btf_type_at(btf, id)))
			continue;
		if (!sections.kconfig && text_equal(btf_name_of(btf, id), ".kconfig"))
			sections.kconfig = id;
		else if (!sections.ksyms && text_equal(btf_name_of(btf, id), ".ksyms"))
			sections.ksyms = id;
	}
	return sections;
}

/* The extern that an entry declares, or NULL after recording that there is none. */
static const struct extern_description *extern_of(struct parser *parser,
						  const struct name_table *indices,
						  const struct btf_var_secinfo *entry)
{
	const struct btf *btf = parser->description->btf;
	const struct btf_type *type = btf_type_at(btf, entry->type);
	const uint32_t *index = name_table_find(indices, btf_name_of(btf, entry->type));

	if (index && (btf_is_var(type) || btf_is_func(type)))
		return &parser->description->externs.items[*index];
	diag_fail(parser->diag, -ESRCH,
		  "malformed object: its BTF declares the extern '%s', which has no symbol",
		  btf_name_of(btf, entry->type));
	return NULL;
}

static int define_options(struct parser *parser, uint32_t id, const struct name_table *indices)
{
	struct btf *btf = parser->description->btf;
	struct btf_type *datasec = btf_edit(btf, id);

	for (uint32_t i = 0; i < btf_vlen(datasec); i++) {
		struct btf_var_secinfo *entry = &btf_var_secinfos(datasec)[i];
		const struct extern_description *option = extern_of(parser, indices, entry);
		struct btf_type *variable = btf_edit(btf, entry->type);

		if (!option)
			return diag_negative(parser->diag->code);
		if (btf_is_var(variable))
			btf_var(variable)->linkage = BTF_VAR_GLOBAL_ALLOCATED;
		entry->offset = option->offset;
		entry->size = option->size;
	}
	datasec->size = parser->kconfig_size;
	return 0;
}

static int find_or_add_integer(struct btf *btf, struct diag *diag)
{
	for (uint32_t id = 1; id < btf_count(btf); id++) {
		const struct btf_type *type = btf_type_at(btf, id);

		if (btf_is_int(type) && btf_int_bits(type) == KSYM_SIZE * 8)
			return (int)id;
	}
	return btf_add_int(btf, "int", KSYM_SIZE, BTF_INT_SIGNED, diag);
}

/*
 * A DATASEC may list only variables, so add one to list in place of each kfunc. Returns its ID, or
 * 0 if the section has no functions.
 */
static int add_stand_in(struct btf *btf, uint32_t id, uint32_t integer, struct diag *diag)
{
	const struct btf_type *datasec = btf_type_at(btf, id);

	for (uint32_t i = 0; i < btf_vlen(datasec); i++)
		if (btf_is_func(btf_type_at(btf, btf_var_secinfos(datasec)[i].type) ?: &btf_void))
			return btf_add_var(btf, "dummy_ksym", BTF_VAR_GLOBAL_ALLOCATED, integer,
					   diag);
	return 0;
}

/* Makes an extern function global. The kernel then wants a name for each parameter. */
static void define_function(struct btf *btf, struct btf_type *function, uint32_t parameter_name)
{
	struct btf_type *prototype = btf_edit(btf, function->type);

	function->info = btf_info(BTF_KIND_FUNC, BTF_FUNC_GLOBAL, false);
	if (!prototype || !btf_is_func_proto(prototype))
		return;
	for (uint32_t i = 0; i < btf_vlen(prototype); i++) {
		struct btf_param *parameter = &btf_params(prototype)[i];

		if (parameter->type && !parameter->name_off)
			parameter->name_off = parameter_name;
	}
}

static int define_symbols(struct parser *parser, uint32_t id, const struct name_table *indices)
{
	struct btf *btf = parser->description->btf;
	int integer = find_or_add_integer(btf, parser->diag);
	int stand_in = integer < 0 ? integer : add_stand_in(btf, id, integer, parser->diag);
	struct btf_type *datasec = btf_edit(btf, id);

	if (stand_in < 0)
		return stand_in;
	for (uint32_t i = 0; i < btf_vlen(datasec); i++) {
		struct btf_var_secinfo *entry = &btf_var_secinfos(datasec)[i];
		struct btf_type *declaration = btf_edit(btf, entry->type);

		if (!extern_of(parser, indices, entry))
			return diag_negative(parser->diag->code);
		if (btf_is_func(declaration)) {
			define_function(btf, declaration, btf_type_at(btf, stand_in)->name_off);
			entry->type = stand_in;
		} else {
			btf_var(declaration)->linkage = BTF_VAR_GLOBAL_ALLOCATED;
			declaration->type = integer;
		}
		entry->offset = i * KSYM_SIZE;
		entry->size = KSYM_SIZE;
	}
	datasec->size = btf_vlen(datasec) * KSYM_SIZE;
	return 0;
}

int extern_sections_define(struct parser *parser, const struct extern_sections *sections,
			   const struct name_table *indices)
{
	int err = sections->kconfig ? define_options(parser, sections->kconfig, indices) : 0;

	return err || !sections->ksyms ? err : define_symbols(parser, sections->ksyms, indices);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the .BTF and .BTF.ext of one input of the linker, and pairs each of its global symbols with
 * the VAR or FUNC that describes it.
 */
#include "linker/input.h"

#include "btf/open.h"

bool btf_is_shared(const struct btf_type *type)
{
	if (btf_is_var(type))
		return btf_var(type)->linkage != BTF_VAR_STATIC;
	return btf_is_func(type) && btf_vlen(type) != BTF_FUNC_STATIC;
}

static int read_records(struct linker_input *input, const struct elf_section *section,
			struct diag *diag)
{
	if (!input->btf)
		return diag_fail(diag, -EINVAL,
				 "cannot be read: the .BTF that it refers to is gone");
	if (btf_ext_from_bytes(section->data, section->size, &input->ext, diag))
		return diag->code;
	if (!btf_ext_suits(input->ext, input->btf))
		return diag_fail(diag, -EINVAL,
				 "damaged: it refers to types or names that .BTF lacks");
	for (int part = 0; part < BTF_EXT_PARTS; part++) {
		vector_for_each(block, &input->ext->tables[part]) {
			const char *name = btf_name(input->btf, block->section_name);

			if (!input_section_named(input, name))
				return diag_fail(
					diag, -ESRCH,
					"describes section '%s': the object has none; was it "
					"renamed or removed after compiling?",
					name);
		}
	}
	return 0;
}

static bool is_global(const struct linker_input *input, const struct elf_symbol *symbol)
{
	const struct input_section *section = input_section_of(input, symbol);

	return symbol->binding != STB_LOCAL && (!section || section_is_kept(section));
}

static struct input_symbol *symbol_of_type(const struct linker_input *input,
					   const struct name_table *globals, uint32_t id)
{
	const uint32_t *index;

	if (!btf_is_shared(btf_type_at(input->btf, id)))
		return NULL;
	index = name_table_find(globals, btf_name_of(input->btf, id));
	return index ? &input->symbols[*index] : NULL;
}

/* An extern has no section in the ELF file, but the DATASEC that lists it names one. */
static void find_homes(struct linker_input *input, const struct name_table *globals,
		       const struct btf_type *section)
{
	for (uint32_t i = 0; i < btf_vlen(section); i++) {
		struct input_symbol *symbol =
			symbol_of_type(input, globals, btf_var_secinfos(section)[i].type);

		if (symbol && !*symbol->home)
			symbol->home = btf_name(input->btf, section->name_off);
	}
}

static void pair(struct input_symbol *symbol, uint32_t id, const struct btf_type *type)
{
	symbol->type_id = id;
	/* Linked output keeps an unresolved extern in its section, with the type STT_NOTYPE. */
	if (symbol->elf.type == STT_NOTYPE && btf_is_var(type) &&
	    btf_var(type)->linkage == BTF_VAR_GLOBAL_EXTERN) {
		symbol->elf.section = SHN_UNDEF;
		symbol->elf.value = 0;
	}
}

static int pair_globals(struct linker_input *input, struct diag *diag)
{
	scoped(name_table_free) struct name_table globals = {};

	for (size_t i = 1; i < input->symbol_count; i++) {
		struct input_symbol *symbol = &input->symbols[i];
		const struct input_section *section = input_section_of(input, &symbol->elf);

		if (!is_global(input, &symbol->elf))
			continue;
		symbol->home = section ? section->header.name : "";
		if (name_table_add(&globals, symbol->elf.name, i))
			return diag_no_memory(diag);
	}
	for (uint32_t id = 1; input->btf && id < btf_count(input->btf); id++) {
		const struct btf_type *type = btf_type_at(input->btf, id);
		struct input_symbol *symbol = symbol_of_type(input, &globals, id);

		if (symbol && !symbol->type_id)
			pair(symbol, id, type);
		if (btf_is_datasec(type))
			find_homes(input, &globals, type);
	}
	return 0;
}

static int explain_untyped(const struct linker_input *input, const struct elf_symbol *symbol,
			   struct diag *diag)
{
	if (!input->btf)
		return diag_fail(diag, -EINVAL,
				 "no BTF: global symbols such as '%s' are linked by their types; "
				 "compile with -g",
				 symbol->name);
	diag_fail(diag, -ENOENT, "BTF does not describe the global symbol '%s'", symbol->name);
	if (symbol->section != SHN_UNDEF)
		return diag_hint(diag, "define it in C rather than by assembly or as an alias");
	if (text_starts_with(symbol->name, "mem"))
		return diag_hint(diag,
				 "if the compiler made this call, copy or clear less at once");
	return diag_hint(diag, "if only assembly refers to it, refer to it from C as well");
}

int linker_input_read_types(struct linker_input *input, const struct elf_file *file,
			    struct diag *diag)
{
	const struct elf_section *types = elf_section_named(file, ".BTF");
	const struct elf_section *records = elf_section_named(file, ".BTF.ext");

	if (types && types->data &&
	    btf_from_bytes(types->data, types->size, NULL, &input->btf, diag))
		return diag_within(diag, ".BTF");
	if (records && records->data && read_records(input, records, diag))
		return diag_within(diag, ".BTF.ext");
	if (pair_globals(input, diag))
		return diag->code;
	for (size_t i = 1; i < input->symbol_count; i++)
		if (is_global(input, &input->symbols[i].elf) && !input->symbols[i].type_id)
			return explain_untyped(input, &input->symbols[i].elf, diag);
	return 0;
}

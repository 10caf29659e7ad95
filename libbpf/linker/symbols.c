/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The part of planning that resolves an input's symbols against those of earlier inputs. A
 * definition replaces a weak one or a declaration, and all of them must agree in type.
 */
#include "linker/agreement.h"

/* Returns the symbol with the section and the offset that it has in the output. */
static struct elf_symbol placed(const struct linker_input *input, const struct input_symbol *symbol)
{
	const struct input_section *section = input_section_of(input, &symbol->elf);
	struct elf_symbol result = symbol->elf;

	if (section) {
		result.section = section->output;
		result.value += result.type == STT_SECTION ? 0 : section->offset;
	} else if (!symbol_is_defined(symbol) && text_equal(symbol->home, ".maps")) {
		/*
		 * Loaders expect every map's symbol in .maps, and recognise an extern by its BTF.
		 */
		section = input_section_named(input, symbol->home);
		result.section = section ? section->output : SHN_UNDEF;
	}
	return result;
}

static int add_symbol(struct linker_plan *plan, const struct linker_input *input,
		      struct input_symbol *symbol, struct diag *diag)
{
	symbol->output = plan->symbols.count;
	return vector_push(&plan->symbols, placed(input, symbol)) ? diag_no_memory(diag) : 0;
}

static int add_section_symbol(struct linker_plan *plan, const struct linker_input *input,
			      struct input_symbol *symbol, struct diag *diag)
{
	uint32_t index = input->sections[symbol->elf.section].output;
	uint32_t *shared = &plan->sections.items[index].symbol;

	if (*shared) {
		symbol->output = *shared;
		return 0;
	}
	*shared = plan->symbols.count;
	return add_symbol(plan, input, symbol, diag);
}

enum strength { DECLARED, WEAKLY_DEFINED, DEFINED };

static enum strength strength_of(const struct input_symbol *symbol)
{
	if (!symbol_is_defined(symbol))
		return DECLARED;
	return symbol->elf.binding == STB_WEAK ? WEAKLY_DEFINED : DEFINED;
}

/* Merges a global symbol with the one of the same name from earlier inputs. */
static int meet_global(struct linker_plan *plan, struct linker_global *global,
		       const struct linker_input *input, struct input_symbol *symbol,
		       struct diag *diag)
{
	struct elf_symbol *output = &plan->symbols.items[global->symbol];
	bool weak = output->binding == STB_WEAK && symbol->elf.binding == STB_WEAK;
	bool hidden = output->visibility == STV_HIDDEN || symbol->elf.visibility == STV_HIDDEN;

	if (strength_of(symbol) == DEFINED && strength_of(global->source) == DEFINED)
		return diag_fail(
			diag, -EINVAL,
			"defined twice: '%s' defines it too; make one static, weak or extern",
			global->input->name);
	if (linker_check_agreement(global, input, symbol, diag))
		return diag->code;
	if (strength_of(symbol) > strength_of(global->source)) {
		global->input = input;
		global->source = symbol;
		*output = placed(input, symbol);
	}
	output->binding = weak ? STB_WEAK : STB_GLOBAL;
	output->visibility = hidden ? STV_HIDDEN : STV_DEFAULT;
	symbol->output = global->symbol;
	return 0;
}

static int add_global(struct linker_plan *plan, const struct linker_input *input,
		      struct input_symbol *symbol, struct diag *diag)
{
	const uint32_t *known = name_table_find(&plan->global_names, symbol->elf.name);
	struct linker_global first = { .input = input,
				       .source = symbol,
				       .symbol = plan->symbols.count };

	if (known)
		return meet_global(plan, &plan->globals.items[*known], input, symbol, diag);
	if (name_table_add(&plan->global_names, symbol->elf.name, plan->globals.count) ||
	    vector_push(&plan->globals, first))
		return diag_no_memory(diag);
	return add_symbol(plan, input, symbol, diag);
}

static int resolve(struct linker_plan *plan, const struct linker_input *input,
		   struct input_symbol *symbol, struct diag *diag)
{
	const struct input_section *section = input_section_of(input, &symbol->elf);

	symbol->output = 0;
	if (section && (!section_is_kept(section) || section->repeated))
		return 0;
	if (section && symbol->elf.type == STT_SECTION)
		return add_section_symbol(plan, input, symbol, diag);
	if (symbol->elf.binding == STB_LOCAL)
		return add_symbol(plan, input, symbol, diag);
	return add_global(plan, input, symbol, diag);
}

static int check_references(const struct linker_input *input, const struct input_section *section,
			    struct diag *diag)
{
	for (size_t i = 0; i < section->relocation_count; i++) {
		const struct input_symbol *target = &input->symbols[section->relocations[i].symbol];

		if (!target->output)
			return diag_fail(
				diag, -EINVAL,
				"section '%s' refers to '%s': that is in a section which the "
				"output leaves out",
				section->header.name, target->elf.name);
	}
	return 0;
}

int linker_plan_symbols(struct linker_plan *plan, struct linker_input *input, struct diag *diag)
{
	for (size_t i = 1; i < input->symbol_count; i++)
		if (resolve(plan, input, &input->symbols[i], diag))
			return diag_within(diag, "symbol '%s'", input->symbols[i].elf.name);
	for (size_t i = 1; i < input->section_count; i++)
		if (check_references(input, &input->sections[i], diag))
			return diag->code;
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Builds the output's BTF: copies the types of all inputs, and deduplicates them. Each global
 * symbol gets one VAR or FUNC, with the type of its definition.
 */
#include "linker/output.h"

#include "btf/edit.h"
#include "btf/open.h"

struct merger {
	const struct linker_plan *plan;
	struct btf *btf;
	/*
	 * For each global of the plan, the ID of its VAR or FUNC in the output, or 0 until copied.
	 */
	uint32_t *global_ids;
	struct diag *diag;
};

const struct linker_global *linker_global_of(const struct linker_plan *plan,
					     const struct linker_input *input, uint32_t id)
{
	const struct btf_type *type = btf_type_at(input->btf, id);
	const struct linker_global *global;
	const uint32_t *index;

	if (!btf_is_shared(type))
		return NULL;
	index = name_table_find(&plan->global_names, btf_name(input->btf, type->name_off));
	if (!index)
		return NULL;
	/* BTF may describe what has no symbol, such as an extern that is never used. */
	global = &plan->globals.items[*index];
	if (btf_kind(type) != btf_kind(btf_type_at(global->input->btf, global->source->type_id)))
		return NULL;
	return global;
}

/* Copies type `id`, unless the output has it already, and returns its new ID. */
static int copy_type(struct merger *merger, const struct linker_input *input, uint32_t id)
{
	const struct linker_global *global = linker_global_of(merger->plan, input, id);
	uint32_t *known = global ? &merger->global_ids[global - merger->plan->globals.items] : NULL;
	int copy;

	if (known && *known)
		return (int)*known;
	copy = btf_add_copy(merger->btf, input->btf, btf_type_at(input->btf, id), merger->diag);
	if (known && copy > 0)
		*known = copy;
	return copy;
}

/*
 * Overwrites a global's record with its definition. The record may have been copied from a
 * declaration, or from a weak definition that was overridden.
 */
static void adopt_definition(struct btf_type *record, const struct btf_type *definition,
			     const uint32_t *ids)
{
	memcpy(&record->info, &definition->info,
	       btf_record_size(definition) - offsetof(struct btf_type, info));
	record->type = ids[definition->type];
}

static int merge(struct merger *merger, const struct linker_input *input, uint32_t *ids)
{
	uint32_t first = btf_count(merger->btf);

	for (uint32_t id = 1; id < btf_count(input->btf); id++) {
		int copy = btf_is_datasec(btf_type_at(input->btf, id))
				   ? 0
				   : copy_type(merger, input, id);

		if (copy < 0)
			return copy;
		ids[id] = copy;
	}
	for (uint32_t id = first; id < btf_count(merger->btf); id++)
		btf_for_each_id(field, btf_edit(merger->btf, id))
			*field = ids[*field];
	for (size_t i = 1; i < input->symbol_count; i++) {
		uint32_t id = input->symbols[i].type_id;
		const struct linker_global *global = linker_global_of(merger->plan, input, id);

		if (global && global->source == &input->symbols[i])
			adopt_definition(btf_edit(merger->btf, ids[id]),
					 btf_type_at(input->btf, id), ids);
	}
	return 0;
}

int linker_types(const struct linker_plan *plan, struct linker_types *types, struct diag *diag)
{
	scoped(arena_free) struct arena arena = {};
	uint32_t **ids = arena_new(&arena, uint32_t *, plan->inputs.count);
	struct merger merger = { .plan = plan,
				 .global_ids = arena_new(&arena, uint32_t, plan->globals.count),
				 .diag = diag };

	if (!ids || !merger.global_ids)
		return diag_no_memory(diag);
	for (size_t i = 0; i < plan->inputs.count; i++) {
		const struct linker_input *input = plan->inputs.items[i];

		if (!input->btf)
			continue;
		if (!types->btf && btf_create(NULL, &types->btf, diag))
			return diag->code;
		merger.btf = types->btf;
		ids[i] = arena_new(&arena, uint32_t, btf_count(input->btf));
		if (!ids[i])
			return diag_no_memory(diag);
		if (merge(&merger, input, ids[i]))
			return diag->code;
	}
	if (!types->btf)
		return 0;
	if (linker_data_sections(plan, ids, types->btf, diag) ||
	    linker_records(plan, ids, types, diag))
		return diag->code;
	return btf_deduplicate(types->btf, types->ext, diag);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Builds the output's .BTF.ext. For each output section, it joins the inputs' function, line and
 * CO-RE records, and adjusts their offsets, type IDs and strings.
 */
#include "linker/output.h"

#include "btf/edit.h"

struct recorder {
	const struct linker_plan *plan;
	enum btf_ext_part part;
	struct btf_ext_table *table; /* its blocks are indexed like the plan's sections */
	struct btf *btf;
	struct diag *diag;
};

static int move_string(struct recorder *recorder, const struct linker_input *input,
		       uint32_t *offset)
{
	int moved = btf_add_string(recorder->btf, btf_name(input->btf, *offset), recorder->diag);

	if (moved < 0)
		return moved;
	*offset = moved;
	return 0;
}

static int move_record(struct recorder *recorder, const struct linker_input *input,
		       const uint32_t *ids, void *record)
{
	struct bpf_func_info *function = record;
	struct bpf_line_info *line = record;
	struct bpf_core_relo *relocation = record;

	switch (recorder->part) {
	case BTF_EXT_FUNCTIONS:
		function->type_id = ids[function->type_id];
		return 0;
	case BTF_EXT_LINES:
		return move_string(recorder, input, &line->file_name_off)
			       ?: move_string(recorder, input, &line->line_off);
	default:
		relocation->type_id = ids[relocation->type_id];
		return move_string(recorder, input, &relocation->access_str_off);
	}
}

static const struct input_section *section_of(const struct linker_input *input,
					      const struct btf_ext_block *block)
{
	return input_section_named(input, btf_name(input->btf, block->section_name));
}

static int append_records(struct recorder *recorder, const struct linker_input *input,
			  const uint32_t *ids)
{
	const struct btf_ext_table *source = &input->ext->tables[recorder->part];

	vector_for_each(block, source) {
		const struct input_section *section = section_of(input, block);
		struct btf_ext_block *joined = &recorder->table->items[section->output];

		for (uint32_t i = 0; i < block->count; i++) {
			uint32_t *record = btf_ext_record(recorder->table, joined, joined->count++);

			memcpy(record, btf_ext_record(source, block, i), source->record_size);
			record[0] += section->offset;
			if (move_record(recorder, input, ids, record))
				return recorder->diag->code;
		}
	}
	return 0;
}

/* Gives each block its name and room for all of its records, and leaves it empty. */
static int make_blocks(struct recorder *recorder, struct arena *arena)
{
	const struct linker_plan *plan = recorder->plan;
	struct btf_ext_table *table = recorder->table;

	table->items = arena_new(arena, struct btf_ext_block, plan->sections.count);
	if (!table->items)
		return diag_no_memory(recorder->diag);
	table->count = plan->sections.count;
	table->record_size = plan->record_sizes[recorder->part];
	vector_for_each(input, &plan->inputs) {
		if (!(*input)->ext)
			continue;
		vector_for_each(block, &(*input)->ext->tables[recorder->part])
			table->items[section_of(*input, block)->output].count += block->count;
	}
	for (size_t i = 1; i < table->count; i++) {
		struct btf_ext_block *block = &table->items[i];
		int name;

		if (!block->count)
			continue;
		name = btf_add_string(recorder->btf, plan->sections.items[i].header.name,
				      recorder->diag);
		if (name < 0)
			return name;
		*block = (struct btf_ext_block){
			.section_name = name,
			.records = arena_alloc(arena, block->count, table->record_size),
		};
		if (!block->records)
			return diag_no_memory(recorder->diag);
	}
	return 0;
}

int linker_records(const struct linker_plan *plan, linker_id_maps ids, struct linker_types *types,
		   struct diag *diag)
{
	struct btf_ext_table tables[BTF_EXT_PARTS] = {};
	scoped(arena_free) struct arena arena = {};
	bool any = false;

	for (int part = 0; part < BTF_EXT_PARTS; part++) {
		struct recorder recorder = { plan, part, &tables[part], types->btf, diag };

		if (!plan->record_sizes[part])
			continue;
		any = true;
		if (make_blocks(&recorder, &arena))
			return diag->code;
		for (size_t i = 0; i < plan->inputs.count; i++)
			if (plan->inputs.items[i]->ext &&
			    append_records(&recorder, plan->inputs.items[i], ids[i]))
				return diag->code;
	}
	return any ? btf_ext_from_tables(tables, &types->ext, diag) : 0;
}

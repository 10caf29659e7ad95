/* SPDX-License-Identifier: BSD-2-Clause */
/* Links computed jumps to their cases, and tells what may be missing. */
#include "symbols/flow_switches.h"

#include "elf/data_marks.h"
#include "symbols/jump_tables.h"

/* How many tables of a function are read. */
enum { TABLE_LIMIT = 128 };

struct switches {
	struct jump_table tables[TABLE_LIMIT];
	uint32_t jumps[TABLE_LIMIT];
	size_t count;
};

/* A table of unknown length ends where another starts, or with an entry that leads nowhere. */
static int link_switch(struct flow_graph *graph, const struct binary *binary,
		       const struct switches *all, size_t index)
{
	const struct jump_table *table = &all->tables[index];
	struct flow_node *node = &graph->nodes.items[all->jumps[index]];
	uint64_t count = MIN(table->count ?: CASE_LIMIT, CASE_LIMIT);

	for (size_t i = 0; i < all->count; i++)
		if (all->tables[i].address > table->address)
			count = MIN(count,
				    (all->tables[i].address - table->address) / table->entry_size);
	node->first_case = graph->cases.count;
	node->leaves = false;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t target = flow_node_at(graph, jump_table_target(binary, table, i));

		if (target == NO_NODE && !table->count)
			break;
		node->leaves |= target == NO_NODE;
		if (target != NO_NODE && vector_push(&graph->cases, target))
			return -ENOMEM;
	}
	node->case_count = graph->cases.count - node->first_case;
	node->leaves |= !node->case_count;
	return 0;
}

/*
 * Any byte would pass for a short entry, so the number of those must be known. rustc mostly has no
 * test of the index, but it keeps each function's tables in a section of their own. Returns 1 if
 * the table can be read, 0 or an error.
 */
static int find_length(struct jump_table *table, struct image *image, const struct dwarf_site *site,
		       struct diag *diag)
{
	uint64_t end = 0, room;

	if (table->entry_size >= sizeof(uint32_t))
		return 1;
	if (image->kind == IMAGE_USER && debug_is_rust(site) &&
	    binary_next_data(&image->binary, table->address, &end, diag))
		return diag->code;
	room = (end - table->address) / table->entry_size;
	if (end && room <= (table->count ?: CASE_LIMIT))
		table->count = room;
	return table->count > 0;
}

int flow_link_switches(struct flow_graph *graph, struct image *image, const struct dwarf_site *site,
		       struct diag *diag)
{
	struct switches all;
	size_t tries = TABLE_LIMIT;

	all.count = graph->cases.count = 0;
	vector_for_each(step, &graph->code) {
		struct jump_table *table = &all.tables[all.count];
		int is_readable;

		if (!flow_is_computed(step->flow) || !tries)
			continue;
		tries--;
		if (!jump_table_find(&image->binary, &graph->code, step, table))
			continue;
		is_readable = find_length(table, image, site, diag);
		if (is_readable < 0)
			return is_readable;
		if (is_readable)
			all.jumps[all.count++] = step - graph->code.items;
	}
	for (size_t i = 0; i < all.count; i++)
		if (link_switch(graph, &image->binary, &all, i))
			return diag_no_memory(diag);
	return 0;
}

/* Go's runtime, the kernel's fixups and unusual exception tables lead where no known path does. */
static bool has_other_ways_in(const struct image *image)
{
	return image->kind != IMAGE_USER || image->is_go ||
	       binary_has_exception_handlers(&image->binary);
}

/*
 * A computed jump may be a tail call, and the code that no path reaches an exception's handler.
 * Then only the latter has a stack frame.
 */
static int look_for_hidden_cases(struct flow_graph *graph, struct image *image, struct diag *diag)
{
	bool trusts_tables = has_other_ways_in(image), has_jump[2] = {}, has_case[2] = {};

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct flow_node *node = &graph->nodes.items[i];
		const struct instruction *step = &graph->code.items[i];
		bool is_open = flow_is_indirect(step->flow) && !(trusts_tables && node->case_count);
		int has_frame;

		if (!is_open && !node->is_case)
			continue;
		has_frame = image_has_frame_at(image, step->address, diag);
		if (has_frame < 0)
			return has_frame;
		has_jump[has_frame] |= is_open;
		has_case[has_frame] |= node->is_case;
	}
	graph->has_hidden_cases = (has_jump[0] && has_case[0]) || (has_jump[1] && has_case[1]);
	return 0;
}

/* Code that no path reaches may also show that a table was misread. */
int flow_judge_switches(struct flow_graph *graph, struct image *image, struct diag *diag)
{
	bool has_strays = false, has_indirect = false;

	vector_for_each(node, &graph->nodes)
		has_strays |= node->is_case;
	graph->is_complete = true;
	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		has_indirect |= flow_is_indirect(graph->code.items[i].flow);
		if (flow_is_computed(graph->code.items[i].flow) &&
		    (has_strays || !graph->nodes.items[i].case_count))
			graph->is_complete = false;
	}
	return has_strays && has_indirect ? look_for_hidden_cases(graph, image, diag) : 0;
}

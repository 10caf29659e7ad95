/* SPDX-License-Identifier: BSD-2-Clause */
/* Links decoded instructions to their successors, and walks those links. */
#include "symbols/flow_graph.h"

#include "base/text.h"
#include "elf/landing_pads.h"
#include "elf/module_code.h"
#include "elf/unwind_entries.h"
#include "symbols/flow_switches.h"
#include "symbols/patch_sites.h"
#include "symbols/stubs.h"

/* In bytes. Each question costs a walk of the function, and there may be thousands of them. */
enum { LONGEST_FOLLOWED = 128 << 10 };

uint32_t flow_node_at(const struct flow_graph *graph, uint64_t address)
{
	const struct instruction *found = instruction_at(&graph->code, address);

	return found ? (uint32_t)(found - graph->code.items) : NO_NODE;
}

static uint32_t successor_count(const struct flow_node *node)
{
	return ARRAY_SIZE(node->next) + node->case_count;
}

/* It may be NO_NODE. */
static uint32_t successor(const struct flow_graph *graph, const struct flow_node *node,
			  uint32_t index)
{
	return index < ARRAY_SIZE(node->next)
		       ? node->next[index]
		       : graph->cases.items[node->first_case + index - ARRAY_SIZE(node->next)];
}

bool flow_leads_to(const struct flow_graph *graph, uint32_t from, uint32_t to)
{
	const struct flow_node *node = &graph->nodes.items[from];

	for (uint32_t i = 0; node->rank && i < successor_count(node); i++)
		if (successor(graph, node, i) == to)
			return true;
	return false;
}

/* The name of what an instruction calls directly, or "". */
static const char *callee_of(const struct image *image, const struct instruction *step)
{
	const struct code_symbol *symbol;

	if (step->flow != FLOW_CALL)
		return "";
	symbol = image_symbol_at(image, step->target);
	if (symbol && symbol->address == step->target)
		return symbol->name;
	return stub_callee(&image->binary, step->target) ?: "";
}

/*
 * Compilers call these by themselves, so DWARF does not say that they never return. After
 * morestack(), a Go function starts again, which is no new path.
 */
static bool is_dead_end(const char *callee)
{
	static const char *const prefixes[] = {
		"__stack_chk_fail",	"__cxa_throw",	      "__cxa_rethrow",
		"runtime.morestack",	"runtime.gopanic",    "runtime.panicBounds",
		"runtime.panicIndex",	"runtime.panicSlice", "runtime.panicdivide",
		"runtime.panicdottype", "runtime.panicshift", "runtime.panicwrap",
		"runtime.throw",
	};

	for (size_t i = 0; *callee && i < ARRAY_SIZE(prefixes); i++)
		if (text_starts_with(callee, prefixes[i]))
			return true;
	return false;
}

static void end_path_before(uint64_t return_address, void *context)
{
	struct flow_graph *graph = context;
	uint32_t next = flow_node_at(graph, return_address);

	if (next && next != NO_NODE && graph->code.items[next - 1].flow == FLOW_CALL)
		graph->nodes.items[next - 1].next[0] = NO_NODE;
}

/* In a module, that is a jump out of its section, or to a global function. */
static bool awaits_relocation(const struct binary *binary, const struct instruction *jump)
{
	return module_relocation_in(binary, (struct code_range){ jump->address, jump->size });
}

static struct flow_node link_node(const struct flow_graph *graph, const struct binary *binary,
				  uint32_t index)
{
	const struct instruction *step = &graph->code.items[index];
	bool jumps = flow_is_direct_jump(step->flow);
	bool goes_on =
		step->flow == FLOW_ONWARD || step->flow == FLOW_CALL || step->flow == FLOW_BRANCH;
	bool has_next =
		index + 1 < graph->code.count && step[1].address == step->address + step->size;
	uint32_t target = jumps && !awaits_relocation(binary, step)
				  ? flow_node_at(graph, step->target)
				  : NO_NODE;

	return (struct flow_node){
		{ goes_on && has_next ? index + 1 : NO_NODE, target },
		.leaves = jumps ? target == NO_NODE : !goes_on,
	};
}

/*
 * A row's range starts and ends with calls that may throw. Those between may be unable to, and lie
 * on other paths. The rows are in the order of their addresses. Returns 0 or -ENOMEM.
 */
static int link_landing_pads(struct flow_graph *graph, const struct binary *binary,
			     struct code_range part)
{
	const struct instruction *code = graph->code.items;
	struct landing_pads table = landing_pads_of(binary, part.start);
	struct landing_pad pad;

	for (uint32_t at = 0; landing_pads_next(&table, &pad);) {
		uint32_t target = flow_node_at(graph, pad.address);
		struct flow_node *first = NULL, *last = NULL;

		while (at < graph->code.count && code[at].address < pad.calls.start)
			at++;
		for (; at < graph->code.count && code_range_holds(pad.calls, code[at].address);
		     at++) {
			if (code[at].flow == FLOW_CALL)
				last = &graph->nodes.items[at];
			first = first ?: last;
		}
		/* Only an exception gets there, so a call right before it does not return. */
		end_path_before(pad.address, graph);
		if (!first || target == NO_NODE)
			continue;
		first->first_case = last->first_case = graph->cases.count;
		first->case_count = last->case_count = 1;
		if (vector_push(&graph->cases, target))
			return -ENOMEM;
	}
	return 0;
}

static uint32_t unreached_successor(const struct flow_graph *graph, const struct flow_node *node)
{
	for (uint32_t i = 0; i < successor_count(node); i++) {
		uint32_t next = successor(graph, node, i);

		if (next != NO_NODE && !graph->nodes.items[next].is_reached)
			return next;
	}
	return NO_NODE;
}

/*
 * Numbers the instructions in the order in which a depth-first search is done with them, going on
 * from `rank`. Returns the last number.
 */
static uint32_t rank_from(struct flow_graph *graph, uint32_t start, uint32_t rank)
{
	struct flow_node *nodes = graph->nodes.items;
	uint32_t *path = graph->pending.items, depth = 1;

	path[0] = start;
	nodes[start].is_reached = true;
	while (depth) {
		struct flow_node *node = &nodes[path[depth - 1]];
		uint32_t next = unreached_successor(graph, node);

		if (next == NO_NODE) {
			node->rank = ++rank;
			depth--;
		} else {
			nodes[next].is_reached = true;
			path[depth++] = next;
		}
	}
	return rank;
}

static void rank_nodes(struct flow_graph *graph, const struct binary *binary)
{
	struct flow_node *nodes = graph->nodes.items;
	uint32_t rank = rank_from(graph, graph->entry, 0);

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		if (nodes[i].rank || instruction_is_padding(binary, &graph->code.items[i]))
			continue;
		nodes[i].is_case = true;
		rank = rank_from(graph, i, rank);
	}
	/* What a case further down leads to is just a part of that one. */
	for (uint32_t i = 0; i < graph->nodes.count; i++)
		for (uint32_t j = 0; j < successor_count(&nodes[i]); j++) {
			uint32_t next = successor(graph, &nodes[i], j);

			if (next != NO_NODE && !flow_closes_loop(graph, i, next))
				nodes[next].is_case = false;
		}
}

/* Fills `graph->code` and finds the entry. Returns as code_decode() does. */
static int decode_parts(struct flow_graph *graph, const struct binary *binary, struct diag *diag)
{
	auto_vector instruction_list more = {};
	uint64_t room = LONGEST_FOLLOWED;

	vector_for_each(part, &graph->parts.ranges) {
		bool is_first = part == graph->parts.ranges.items;
		int is_code;

		graph->is_too_long = part->size > room;
		if (!part->size || graph->is_too_long)
			return 0;
		room -= part->size;
		is_code = code_decode(binary, *part, is_first ? &graph->code : &more, diag);
		if (is_code <= 0)
			return is_code;
		if (more.count && vector_append(&graph->code, more.items, more.count))
			return diag_no_memory(diag);
	}
	graph->entry = flow_node_at(graph, graph->parts.entry);
	return graph->entry != NO_NODE;
}

int flow_graph_build(struct flow_graph *graph, struct image *image, struct code_range range,
		     const struct dwarf_site *site, struct diag *diag)
{
	const struct binary *binary = &image->binary;
	int is_code = function_parts_find(&graph->parts, image, range, site)
			      ? diag_no_memory(diag)
			      : decode_parts(graph, binary, diag);

	graph->nodes.count = 0;
	graph->has_hidden_cases = false;
	if (is_code <= 0) {
		graph->code.count = 0;
		return is_code;
	}
	if (image->kind == IMAGE_USER ? binary_index_unwind_entries(&image->binary, diag)
				      : patch_sites_apply(image, &graph->code, diag))
		return diag->code;
	if (vector_reserve(&graph->nodes, graph->code.count) ||
	    vector_reserve(&graph->pending, 2 * graph->code.count))
		return diag_no_memory(diag);
	vector_for_each(step, &graph->code) {
		struct flow_node *node = &graph->nodes.items[graph->nodes.count++];
		const char *callee = callee_of(image, step);

		*node = link_node(graph, binary, step - graph->code.items);
		node->unwinds = text_starts_with(callee, "_Unwind_Resume");
		if (node->unwinds || is_dead_end(callee) ||
		    (step->is_trap && image->kind == IMAGE_USER))
			node->next[0] = NO_NODE;
	}
	if (flow_link_switches(graph, image, site, diag))
		return diag->code;
	vector_for_each(part, &graph->parts.ranges) {
		/* One part may lie right behind another, but nothing runs on into it. */
		end_path_before(part->start, graph);
		if (link_landing_pads(graph, binary, *part))
			return diag_no_memory(diag);
	}
	debug_for_each_dead_end(site, end_path_before, graph);
	rank_nodes(graph, binary);
	return flow_judge_switches(graph, image, diag);
}

void flow_graph_free(struct flow_graph *graph)
{
	vector_free(&graph->parts.ranges);
	vector_free(&graph->code);
	vector_free(&graph->nodes);
	vector_free(&graph->cases);
	vector_free(&graph->pending);
}

/* Follows the paths from the first `count` instructions of `graph->pending`. */
static void spread(struct flow_graph *graph, uint32_t count, uint16_t stops, enum flow_reach reach)
{
	struct flow_node *nodes = graph->nodes.items;
	uint32_t *pending = graph->pending.items;

	vector_for_each(node, &graph->nodes)
		node->is_reached = false;
	while (count) {
		uint32_t at = pending[--count];
		bool skips_pad = reach == WITHOUT_THROWS && graph->code.items[at].flow == FLOW_CALL;
		uint32_t ways = skips_pad ? 1 : successor_count(&nodes[at]);

		for (uint32_t i = 0; i < ways; i++) {
			uint32_t next = successor(graph, &nodes[at], i);

			if (next == NO_NODE || nodes[next].is_reached ||
			    (reach == ONWARD_ONLY && flow_closes_loop(graph, at, next)))
				continue;
			nodes[next].is_reached = true;
			if (!(nodes[next].marks & stops))
				pending[count++] = next;
		}
	}
}

void flow_spread(struct flow_graph *graph, uint32_t from, uint16_t stops, enum flow_reach reach)
{
	struct flow_node *entry = &graph->nodes.items[graph->entry];

	graph->pending.items[0] = from == NO_NODE ? graph->entry : from;
	spread(graph, from != NO_NODE || !(entry->marks & stops), stops, reach);
	entry->is_reached |= from == NO_NODE;
}

void flow_spread_from_marked(struct flow_graph *graph, uint16_t starts, uint16_t stops)
{
	uint32_t count = 0;

	vector_for_each(node, &graph->nodes)
		if (node->rank && node->marks & starts)
			graph->pending.items[count++] = node - graph->nodes.items;
	spread(graph, count, stops, AROUND_LOOPS);
}

bool flow_repeats(struct flow_graph *graph, uint32_t node, uint16_t stops)
{
	flow_spread(graph, node, stops, AROUND_LOOPS);
	return graph->nodes.items[node].is_reached;
}

bool flow_runs_once(struct flow_graph *graph, uint32_t node)
{
	if (node == NO_NODE || !graph->is_complete || flow_repeats(graph, node, 0))
		return false;
	vector_for_each(each, &graph->nodes)
		each->marks = each == &graph->nodes.items[node];
	flow_spread(graph, NO_NODE, 1, AROUND_LOOPS);
	vector_for_each(each, &graph->nodes)
		if (each->is_reached && each->leaves && !each->marks)
			return false;
	return graph->nodes.items[node].is_reached;
}

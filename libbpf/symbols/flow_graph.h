/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The paths through one function's machine code, which show how often one instruction runs compared
 * with another. A call is taken to return unless it is known not to. Instructions are numbered in
 * the order of their addresses. In a program, they include those of the function's cold parts.
 */
#pragma once

#include "symbols/cold_parts.h"
#include "symbols/machine_code.h"

#define NO_NODE UINT32_MAX

struct flow_node {
	uint32_t next[2]; /* the following instruction and the jump's target, or NO_NODE */
	uint32_t first_case,
		case_count; /* in `cases`: where a switch's table or an exception leads */
	/* Falls along every edge that does not close a loop. 0 if no path leads here. */
	uint32_t rank;
	bool leaves; /* it returns, or may jump out of the function */
	bool unwinds; /* it passes an exception on, and so ends a handler */
	/* No known path leads here, but a computed jump or other code may. */
	bool is_case;
	bool is_reached; /* by the latest flow_spread() */
	uint16_t marks; /* the caller's */
};

/* A zeroed graph is empty. One graph can be reused for many functions. */
struct flow_graph {
	struct function_parts parts;
	instruction_list code;
	VECTOR(struct flow_node) nodes; /* one for each instruction */
	uint32_t entry;
	VECTOR(uint32_t) cases;
	VECTOR(uint32_t) pending;
	bool is_too_long; /* which is why it is empty */
	bool is_complete; /* it is known where each computed jump leads */
	bool has_hidden_cases; /* a computed jump may lead to a node with `is_case` */
};

/*
 * `range` is any part of the function, and `site` any in it. Leaves the graph empty if the code
 * cannot be decoded, or is too long. Returns 0 or an error. It must be called inside debug_guard().
 */
int flow_graph_build(struct flow_graph *graph, struct image *image, struct code_range range,
		     const struct dwarf_site *site, struct diag *diag);
void flow_graph_free(struct flow_graph *graph);

/* The instruction that starts at an address, or NO_NODE. */
uint32_t flow_node_at(const struct flow_graph *graph, uint64_t address);

/* Whether one instruction can run right after another. */
bool flow_leads_to(const struct flow_graph *graph, uint32_t from, uint32_t to);

static inline bool flow_closes_loop(const struct flow_graph *graph, uint32_t from, uint32_t to)
{
	return graph->nodes.items[to].rank >= graph->nodes.items[from].rank;
}

/*
 * Sets `is_reached` in just the instructions that can run after `from`, or from the entry on if
 * that is NO_NODE. A path ends at the first instruction that has one of the marks in `stops`.
 */
enum flow_reach { AROUND_LOOPS, ONWARD_ONLY, WITHOUT_THROWS };
void flow_spread(struct flow_graph *graph, uint32_t from, uint16_t stops, enum flow_reach reach);

/* The same from every instruction that has one of the marks in `starts`, and around loops. */
void flow_spread_from_marked(struct flow_graph *graph, uint16_t starts, uint16_t stops);

/* Whether an instruction can run again before any other that has one of the marks in `stops`. */
bool flow_repeats(struct flow_graph *graph, uint32_t node, uint16_t stops);

/* Whether every call that returns runs the instruction exactly once. It changes the marks. */
bool flow_runs_once(struct flow_graph *graph, uint32_t node);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds instructions that run once for each call of an inlined copy, where its entry will not do:
 * because that runs for each round of a loop, or because the kernel cannot step over it.
 */
#include "trace/resolve/piece.h"

/* How many instructions from an entry another may be, to stand in for it. */
enum { REACH = 4 };

static bool takes_probe(const struct code_piece *piece, uint32_t node)
{
	return !code_obstacle(&piece->draft->image->binary, piece->code[node].address);
}

/* Go reloads the host's registers at the end of a loop, whoever's that is. */
static bool is_hosts_step(const struct code_piece *piece, uint32_t node)
{
	return !(piece->nodes[node].marks & IN_RANGE) &&
	       !(draft_is_go(piece->draft) && piece->code[node].flow == FLOW_ONWARD);
}

/* The earliest of the marked instructions that lead back to an entry. It clears the marks. */
static uint32_t start_of_loop(const struct code_piece *piece, uint32_t entry)
{
	uint32_t loop = entry, tries = ENTRY_LIMIT;

	for_each_marked(node, piece, START) {
		piece->nodes[node].marks &= ~START;
		if (piece->nodes[node].rank <= piece->nodes[loop].rank)
			continue;
		if (tries) {
			flow_spread(piece->graph, node, HOST_JUMP, AROUND_LOOPS);
			tries--;
		}
		if (!tries || piece->nodes[entry].is_reached)
			loop = node;
	}
	return loop;
}

/* Whether the piece can come to its end. An exception gets out of any loop, and does not count. */
static bool can_end(const struct code_piece *piece, uint32_t entry)
{
	flow_spread(piece->graph, entry, HOST_JUMP, WITHOUT_THROWS);
	vector_for_each(node, &piece->graph->nodes)
		if (node->is_reached && (node->leaves || node->unwinds || node->marks & HOST_JUMP))
			return true;
	return false;
}

/*
 * The start of the outermost loop of the piece itself that holds an entry, or NO_NODE. A loop that
 * the host closes too, or that never ends, may be the host's.
 */
static uint32_t own_loop_around(const struct code_piece *piece, uint32_t entry)
{
	struct flow_node *nodes = piece->nodes;
	uint32_t loop;

	if (!flow_repeats(piece->graph, entry, HOST_JUMP))
		return NO_NODE;
	for (uint32_t node = 0; node < piece->count; node++)
		if (nodes[node].is_reached && !(nodes[node].marks & HOST_JUMP))
			nodes[node].marks |= START;
	loop = start_of_loop(piece, entry);
	for (uint32_t node = 0; node < piece->count; node++)
		if (flow_leads_to(piece->graph, node, loop) &&
		    flow_closes_loop(piece->graph, node, loop) && is_hosts_step(piece, node))
			return NO_NODE;
	return can_end(piece, entry) ? loop : NO_NODE;
}

/*
 * Marks the instructions that lead into a loop. Returns false if one also leads elsewhere, or if
 * there is none. `*budget` bounds the steps back over instructions that take no probe.
 */
static bool mark_ways_into(struct code_piece *piece, uint32_t loop, uint32_t *budget)
{
	if (loop == piece->graph->entry || piece->nodes[loop].is_case || !--*budget)
		return false;
	for (uint32_t node = 0; node < piece->count; node++) {
		const struct instruction *way = &piece->code[node];

		if (!flow_leads_to(piece->graph, node, loop) ||
		    flow_closes_loop(piece->graph, node, loop))
			continue;
		if (way->flow != FLOW_ONWARD && way->flow != FLOW_JUMP)
			return false;
		if (takes_probe(piece, node))
			piece->nodes[node].marks |= STAND_IN;
		else if (!mark_ways_into(piece, node, budget))
			return false;
	}
	return true;
}

bool piece_leave_own_loops(struct code_piece *piece)
{
	for_each_marked(node, piece, ENTRY) {
		uint32_t loop = own_loop_around(piece, node), budget = ENTRY_LIMIT;

		if (loop == NO_NODE)
			continue;
		if (!mark_ways_into(piece, loop, &budget))
			return false;
		piece->nodes[node].marks &= ~ENTRY;
	}
	return true;
}

bool piece_starts_own_loop(const struct code_piece *piece, uint32_t entry)
{
	return own_loop_around(piece, entry) == entry;
}

/* Whether this instruction and the one before it always run together. */
static bool is_tied_to_previous(const struct code_piece *piece, uint32_t node)
{
	if (!node || node >= piece->count || piece->code[node - 1].flow != FLOW_ONWARD ||
	    !(piece->graph->is_complete || piece->nodes[node].marks & IN_RANGE))
		return false;
	for (uint32_t other = 0; other < piece->count; other++)
		if (other != node - 1 && flow_leads_to(piece->graph, other, node))
			return false;
	return true;
}

static uint32_t neighbour_that_takes_probe(const struct code_piece *piece, uint32_t entry)
{
	for (uint32_t node = entry + 1; node <= entry + REACH && is_tied_to_previous(piece, node);
	     node++)
		if (takes_probe(piece, node))
			return node;
	for (uint32_t node = entry;
	     piece->graph->is_complete && node + REACH > entry && is_tied_to_previous(piece, node);
	     node--)
		if (takes_probe(piece, node - 1))
			return node - 1;
	return NO_NODE;
}

void piece_avoid_obstacles(struct code_piece *piece)
{
	for_each_marked(node, piece, ENTRY) {
		uint32_t other = takes_probe(piece, node) ? NO_NODE
							  : neighbour_that_takes_probe(piece, node);

		if (other == NO_NODE || piece->nodes[other].marks & (ENTRY | STAND_IN))
			continue;
		piece->nodes[node].marks &= ~ENTRY;
		piece->nodes[other].marks |= STAND_IN;
	}
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells which loops of the machine code are a piece's own in the source. */
#include "base/text.h"
#include "trace/resolve/piece.h"

/*
 * A line's loop lies within its function, and the line comes before those of the body. Only jumps
 * and calls show that, as compilers move other instructions into loops.
 */
static void fence_outer_loops(struct code_piece *piece)
{
	for_each_marked(node, piece, HOST_JUMP)
		if (!(piece->nodes[node].marks & BESIDE) ||
		    debug_is_earlier_line(&piece->draft->dwarf, piece_position(piece, node)))
			piece->nodes[node].marks |= FENCE;
}

/* GCC makes a statement of a loop's condition, but not of an if's. */
static bool may_be_condition(const struct code_piece *piece, uint32_t branch)
{
	struct dwarf_site site = piece->draft->dwarf;

	site.position = piece_position(piece, branch);
	if (site.position.line != piece->draft->dwarf.position.line)
		return false;
	for (uint32_t node = 0; site.is_statement && node < piece->count; node++)
		if (debug_statement_at(piece->draft->image->debug, &site,
				       piece->code[node].address) >= 0)
			return true;
	return !site.is_statement;
}

static bool reaches(struct code_piece *piece, uint32_t from, uint32_t goal)
{
	if (from == goal || from == NO_NODE || piece->nodes[from].marks & FENCE)
		return from == goal;
	flow_spread(piece->graph, from, FENCE, AROUND_LOOPS);
	return piece->nodes[goal].is_reached;
}

static bool decides_on_round(struct code_piece *piece, uint32_t node)
{
	const uint32_t *next = piece->nodes[node].next;

	return reaches(piece, next[0], node) != reaches(piece, next[1], node);
}

bool piece_find_loop_tests(struct code_piece *piece)
{
	uint32_t tries = ENTRY_LIMIT;

	fence_outer_loops(piece);
	for_each_marked(node, piece, IN_RANGE) {
		if (piece->code[node].flow != FLOW_BRANCH)
			continue;
		if (decides_on_round(piece, node) && may_be_condition(piece, node))
			piece->nodes[node].marks |= LOOP_TEST;
		if (!--tries)
			break;
	}
	return piece_count(piece, LOOP_TEST);
}

bool piece_has_entry_in_loop(struct code_piece *piece)
{
	for_each_marked(entry, piece, ENTRY)
		for_each_marked(test, piece, LOOP_TEST)
			if (reaches(piece, test, entry) && reaches(piece, entry, test))
				return true;
	return false;
}

bool piece_has_inner_loop(struct code_piece *piece)
{
	uint32_t tries = ENTRY_LIMIT;

	vector_for_each(other, piece->neighbours) {
		uint32_t entry = flow_node_at(piece->graph, other->address);

		if (entry != NO_NODE && text_equal(other->function, piece->draft->function))
			piece->nodes[entry].marks |= FENCE;
	}
	for_each_marked(node, piece, IN_RANGE) {
		uint32_t target = piece->nodes[node].next[1];

		if (target == NO_NODE || target > node || piece->nodes[node].marks & FENCE)
			continue;
		if (flow_repeats(piece->graph, node, OF_HOST | FENCE))
			return true;
		if (!--tries)
			break;
	}
	return false;
}

uint32_t piece_sole_jump_back(struct code_piece *piece)
{
	uint32_t entry = piece->guess, jump = NO_NODE;

	flow_spread(piece->graph, entry, OF_HOST, AROUND_LOOPS);
	for_each_marked(node, piece, IN_RANGE) {
		const struct flow_node *from = &piece->nodes[node];

		if (!from->is_reached || !flow_leads_to(piece->graph, node, entry))
			continue;
		if (from->next[0] == entry || from->case_count || piece->code[node].is_patched ||
		    jump != NO_NODE)
			return NO_NODE;
		jump = node;
	}
	return jump;
}

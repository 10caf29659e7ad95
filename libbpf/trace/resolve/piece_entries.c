/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the instructions of which each pass through a piece runs exactly one. */
#include "trace/resolve/piece.h"

/* How many steps of a piece may come before a branch of the host. */
enum { HOIST_LIMIT = 16 };

/* Marks FIRST where the code that no path reaches leads. Returns false if that is nowhere. */
static bool meet_from_cases(struct code_piece *piece)
{
	bool has_met = false;

	for (uint32_t node = 0; node < piece->count; node++)
		if (piece->nodes[node].is_case && !(piece->nodes[node].marks & IN_PIECE))
			piece->nodes[node].marks |= START;
	piece_walk_from_starts(piece, IN_PIECE);
	for_each_marked(node, piece, IN_PIECE) {
		if (!piece->nodes[node].is_reached && !piece->nodes[node].is_case)
			continue;
		piece->nodes[node].marks |= FIRST;
		has_met = true;
	}
	return has_met;
}

/* The kernel has more ways into code that no path reaches: after a fault, and by x86's features. */
static bool has_unknown_paths(const struct code_piece *piece)
{
	return piece->graph->has_hidden_cases ||
	       (piece->draft->image->kind != IMAGE_USER && piece->draft->dwarf.is_guess);
}

/* Otherwise such code counts only if no known path leads to the piece. */
static void mark_first(struct code_piece *piece)
{
	bool is_unknown = has_unknown_paths(piece);

	flow_spread(piece->graph, NO_NODE, IN_PIECE, AROUND_LOOPS);
	piece_mark_reached(piece, FIRST);
	if ((!is_unknown && piece_count(piece, FIRST)) || !meet_from_cases(piece))
		return;
	piece->hangs_on_unknown_path = piece_count(piece, FIRST) > 1;
}

/* Within one loop everything follows everything, so there only one round counts. */
static void mark_later(struct code_piece *piece)
{
	uint32_t firsts[ENTRY_LIMIT], count = 0;
	uint64_t reaches[ENTRY_LIMIT] = {};

	for_each_marked(node, piece, FIRST)
		firsts[count++] = node;
	for (uint32_t i = 0; count > 1 && i < count; i++) {
		flow_spread(piece->graph, firsts[i], 0, ONWARD_ONLY);
		piece_mark_reached(piece, LATER);
		flow_spread(piece->graph, firsts[i], 0, AROUND_LOOPS);
		for (uint32_t j = 0; j < count; j++)
			reaches[i] |= (uint64_t)piece->nodes[firsts[j]].is_reached << j;
	}
	for (uint32_t i = 0; i < count; i++)
		for (uint32_t j = 0; j < count; j++)
			if (reaches[i] >> j & 1 && !(reaches[j] >> i & 1))
				piece->nodes[firsts[j]].marks |= LATER;
}

/* Whether `node` is of an earlier line than the step at `site`, or leads to a call on its line. */
static bool belongs_before(const struct code_piece *piece, const struct dwarf_site *site,
			   uint32_t node)
{
	uint32_t end = piece_end_of_run(piece, node);

	return debug_is_earlier_line(site, piece_position(piece, node)) ||
	       (piece->code[end].flow == FLOW_CALL && piece->nodes[end].marks & IN_PIECE &&
		piece_position(piece, end).line == site->position.line);
}

/*
 * A step of the piece may be done before a branch or a call of the host, if the host or another
 * copy needs its result too. What comes only after that shows it.
 */
static bool is_hoisted(struct code_piece *piece, uint32_t first)
{
	struct dwarf_site site = piece->draft->dwarf;
	uint32_t end = piece_end_of_run(piece, first);

	if (!(piece->nodes[end].marks & HOST_JUMP))
		return false;
	site.position = piece_position(piece, first);
	flow_spread(piece->graph, end, IN_PIECE, ONWARD_ONLY);
	for_each_marked(node, piece, IN_PIECE)
		if (piece->nodes[node].is_reached && belongs_before(piece, &site, node))
			return true;
	return false;
}

/* Takes such steps out of the piece. If there were any, FIRST must be marked anew. */
static bool drop_hoisted(struct code_piece *piece)
{
	bool has_dropped = false;

	if (piece->draft->kind != GRAFT_SITE_INLINED || !piece->draft->dwarf.is_guess ||
	    piece_count(piece, FIRST) > ENTRY_LIMIT)
		return false;
	for_each_marked(node, piece, FIRST) {
		if (!is_hoisted(piece, node))
			continue;
		piece->nodes[node].marks &= ~IN_PIECE;
		has_dropped = true;
	}
	for_each_marked(node, piece, has_dropped ? FIRST : 0)
		piece->nodes[node].marks &= ~FIRST;
	return has_dropped;
}

bool piece_find_entries(struct code_piece *piece)
{
	uint32_t count;

	mark_first(piece);
	for (uint32_t tries = HOIST_LIMIT; tries && drop_hoisted(piece); tries--)
		mark_first(piece);
	count = piece_count(piece, FIRST);
	if (!count || count > ENTRY_LIMIT)
		return false;
	/* A load is done only on those paths into the piece that do not have its value already. */
	for_each_marked(node, piece, FIRST)
		if (piece->draft->dwarf.is_guess && piece_runs_into(piece, node, FIRST))
			piece->nodes[node].marks &= ~(FIRST | IN_PIECE);
	mark_later(piece);
	for_each_marked(node, piece, FIRST)
		if (!(piece->nodes[node].marks & LATER))
			piece->nodes[node].marks |= ENTRY;
	return piece_count(piece, ENTRY);
}

/* GCC often lets the host's code end in a piece's, so there only a call counts. */
bool piece_has_side_door(struct code_piece *piece)
{
	bool is_from_gcc = debug_is_from_gcc(&piece->draft->dwarf);

	flow_spread(piece->graph, NO_NODE, IN_PIECE | MAY_END, AROUND_LOOPS);
	for_each_marked(node, piece, FIRST) {
		uint32_t end = piece_end_of_run(piece, node);

		if (piece->nodes[node].marks & ENTRY)
			continue;
		if (piece->code[node].flow == FLOW_CALL ||
		    (!is_from_gcc && piece->nodes[node].is_reached &&
		     piece->nodes[end].marks & IN_PIECE && piece->code[end].flow != FLOW_RETURN))
			return true;
	}
	return false;
}

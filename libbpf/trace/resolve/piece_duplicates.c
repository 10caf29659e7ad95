/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the further entries of a piece that the compiler has repeated, or shows that it cannot. */
#include "trace/resolve/piece.h"

static bool is_like_an_entry(const struct code_piece *piece, uint32_t node)
{
	for_each_marked(entry, piece, ENTRY)
		if (piece_are_alike(piece, entry, node))
			return true;
	return false;
}

/*
 * An entry's opening is its steps before the next jump or call. A duplicate may take those in
 * another order, or rely on some of the original's.
 */
static bool is_like_an_opening(const struct code_piece *piece, uint32_t node)
{
	for_each_marked(entry, piece, ENTRY)
		for (uint32_t step = entry + 1;
		     step < piece->count && piece->code[step - 1].flow == FLOW_ONWARD &&
		     piece->code[step].flow == FLOW_ONWARD;
		     step++)
			if (piece->nodes[step].marks & IN_PIECE && step != node &&
			    piece_are_alike(piece, step, node))
				return true;
	return false;
}

static bool decides_for_host(const struct code_piece *piece, uint32_t node)
{
	return piece->code[node].flow == FLOW_ONWARD && node + 1 < piece->count &&
	       piece->code[node + 1].flow == FLOW_BRANCH &&
	       piece->nodes[node + 1].marks & HOST_JUMP;
}

/* The compiler repeats a comparison, rather than keep its result until the host needs that. */
static bool is_repeated_comparison(const struct code_piece *piece, uint32_t node)
{
	for_each_marked(entry, piece, ENTRY)
		if (decides_for_host(piece, entry))
			return false;
	return decides_for_host(piece, node);
}

static bool is_later_step_of_opening(const struct code_piece *piece, uint32_t node)
{
	for (uint32_t step = node; step-- && piece->code[step].flow == FLOW_ONWARD;) {
		if (piece->nodes[step].marks & IN_PIECE && piece_are_alike(piece, step, node))
			return false;
		if (piece->nodes[step].marks & ENTRY)
			return true;
	}
	return false;
}

/* No duplicate may be left without an entry, and no entry be a mere preparation for another. */
static bool are_entries_whole(const struct code_piece *piece)
{
	for_each_marked(node, piece, IN_PIECE)
		if (piece->nodes[node].marks & ENTRY
			    ? piece_runs_into(piece, node, ENTRY)
			    : is_like_an_entry(piece, node) &&
				      !is_later_step_of_opening(piece, node))
			return false;
	return true;
}

static bool is_decisive(const struct code_piece *piece, uint32_t node)
{
	return piece->code[node].flow == FLOW_CALL || piece->code[node].flow == FLOW_BRANCH;
}

/*
 * The rounds of an unrolled loop may each start in another way. One that has no entry shows in a
 * call or a branch that comes again behind one of the host. For a line, any of its steps shows it.
 */
static bool has_round_without_entry(struct code_piece *piece)
{
	bool is_line = piece->draft->kind == GRAFT_SITE_LINE;
	uint16_t own = is_line ? IN_RANGE : IN_PIECE;
	uint32_t tries = ENTRY_LIMIT;

	for_each_marked(node, piece, HOST_JUMP)
		if (is_decisive(piece, node) && !(piece->nodes[node].marks & MAY_END))
			piece->nodes[node].marks |= START;
	piece_walk_from_starts(piece, ENTRY | MAY_END);
	for_each_marked(node, piece, own) {
		if (!piece->nodes[node].is_reached || piece->nodes[node].marks & ENTRY ||
		    !(is_line || is_decisive(piece, node)))
			continue;
		for_each_marked(other, piece, own)
			if (!piece->nodes[other].is_reached && piece_are_alike(piece, other, node))
				return true;
		if (!--tries)
			break;
	}
	return false;
}

bool piece_find_duplicates(struct code_piece *piece)
{
	bool has_added = false;

	flow_spread_from_marked(piece->graph, HOST_JUMP, IN_PIECE);
	piece_mark_reached(piece, RESUMES);
	if (piece_count(piece, RESUMES) > ENTRY_LIMIT)
		return false;
	for_each_marked(node, piece, RESUMES) {
		if (piece->nodes[node].marks & ENTRY || is_repeated_comparison(piece, node))
			continue;
		if (is_like_an_entry(piece, node) || is_like_an_opening(piece, node)) {
			piece->nodes[node].marks |= ENTRY;
			has_added = true;
		} else if (flow_repeats(piece->graph, node, ENTRY) &&
			   !flow_repeats(piece->graph, node, ENTRY | HOST_JUMP)) {
			return false;
		}
	}
	return (!has_added || are_entries_whole(piece)) && !has_round_without_entry(piece);
}

static bool has_entry_between(const struct code_piece *piece, uint32_t after, uint32_t last)
{
	while (after < last)
		if (piece->nodes[++after].marks & ENTRY)
			return true;
	return false;
}

/* GCC keeps the statements of an unrolled loop's own line between the rounds. */
static bool are_rounds_apart(const struct code_piece *piece, uint32_t one, uint32_t other)
{
	const struct dwarf_site *site = &piece->draft->dwarf;
	uint64_t first = piece->code[one].address, second = piece->code[other].address;

	if (site->is_statement &&
	    !debug_goes_back_between(piece->draft->image->debug, site, first, second))
		return false;
	return debug_steps_between(site, first, second);
}

bool piece_is_unrolled(const struct code_piece *piece)
{
	struct source_position start = piece_position(piece, piece->guess);
	uint32_t steps[ENTRY_LIMIT], count = 0;

	for_each_marked(node, piece, IN_PIECE) {
		struct source_position at = piece_position(piece, node);
		uint32_t earlier = count;

		if (count == ENTRY_LIMIT || memcmp(&at, &start, sizeof(at)))
			continue;
		steps[count++] = node;
		while (earlier && !piece_are_alike(piece, steps[earlier - 1], node))
			earlier--;
		if (earlier && !has_entry_between(piece, steps[earlier - 1], node) &&
		    are_rounds_apart(piece, steps[earlier - 1], node))
			return true;
	}
	return false;
}

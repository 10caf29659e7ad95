/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the instructions of which each pass through a piece runs exactly one. */
#include "trace/resolve/piece.h"

/* Whether an instruction with the mark follows this one, with no branch or call in between. */
static bool runs_into(const struct code_piece *piece, uint32_t start, uint16_t mark)
{
	uint32_t node = start;

	for (uint32_t steps = 0; steps < piece->count; steps++) {
		enum flow flow = piece->code[node].flow;

		node = piece->nodes[node].next[flow == FLOW_JUMP];
		if ((flow != FLOW_ONWARD && flow != FLOW_JUMP) || node == NO_NODE || node == start)
			break;
		if (piece->nodes[node].marks & mark)
			return true;
	}
	return false;
}

/* Reaches the instructions of the piece that come first from any that has START. */
static void walk_from_starts(struct code_piece *piece, uint16_t stops)
{
	flow_spread_from_marked(piece->graph, START, stops);
	for_each_marked(node, piece, START)
		piece->nodes[node].marks &= ~START;
}

/* Marks FIRST where the cases of computed jumps lead. */
static void meet_from_cases(struct code_piece *piece)
{
	for (uint32_t node = 0; node < piece->count; node++)
		if (piece->nodes[node].is_case)
			piece->nodes[node].marks |=
				piece->nodes[node].marks & IN_PIECE ? FIRST : START;
	walk_from_starts(piece, IN_PIECE);
	piece_mark_reached(piece, FIRST);
}

/* Keeps only the first FIRST that leads to an instruction. NO_NODE stands for any. */
static void keep_one_first(struct code_piece *piece, uint32_t goal)
{
	uint32_t tries = ENTRY_LIMIT;

	for_each_marked(node, piece, FIRST) {
		bool is_kept = tries && (goal == NO_NODE || goal == node);

		if (tries && !is_kept) {
			flow_spread(piece->graph, node, 0, AROUND_LOOPS);
			is_kept = piece->nodes[goal].is_reached;
			tries--;
		}
		if (is_kept)
			tries = 0;
		else
			piece->nodes[node].marks &= ~FIRST;
	}
}

/*
 * What looks like a case of the host may be a case or an exception handler of the piece itself,
 * which is no entry. If so, the piece is taken to have only one, as those come after it.
 */
static void mark_first(struct code_piece *piece)
{
	uint32_t own_jump;

	flow_spread(piece->graph, NO_NODE, IN_PIECE, AROUND_LOOPS);
	piece_mark_reached(piece, FIRST);
	if (piece->graph->is_complete && piece_count(piece, FIRST))
		return;
	own_jump = piece_computed_jump(piece, IN_RANGE);
	if (own_jump == NO_NODE &&
	    !elf_section_named(&piece->draft->image->binary.elf, ".gcc_except_table")) {
		meet_from_cases(piece);
	} else if (!piece_count(piece, FIRST)) {
		meet_from_cases(piece);
		keep_one_first(piece, own_jump);
	}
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

bool piece_find_entries(struct code_piece *piece)
{
	uint32_t count;

	mark_first(piece);
	count = piece_count(piece, FIRST);
	if (!count || count > ENTRY_LIMIT)
		return false;
	/* A load is done only on those paths into the piece that do not have its value already. */
	for_each_marked(node, piece, FIRST)
		if (piece->draft->dwarf.is_guess && runs_into(piece, node, FIRST))
			piece->nodes[node].marks &= ~(FIRST | IN_PIECE);
	mark_later(piece);
	for_each_marked(node, piece, FIRST)
		if (!(piece->nodes[node].marks & LATER))
			piece->nodes[node].marks |= ENTRY;
	return piece_count(piece, ENTRY);
}

static bool is_like_an_entry(const struct code_piece *piece, uint32_t node)
{
	for_each_marked(entry, piece, ENTRY)
		if (piece_are_alike(piece, entry, node))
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

/* No duplicate may be left without an entry, and no entry be a mere preparation for another. */
static bool are_entries_whole(const struct code_piece *piece)
{
	for_each_marked(node, piece, IN_PIECE)
		if (piece->nodes[node].marks & ENTRY ? runs_into(piece, node, ENTRY)
						     : is_like_an_entry(piece, node))
			return false;
	return true;
}

bool piece_find_duplicates(struct code_piece *piece)
{
	bool has_added = false;

	flow_spread_from_marked(piece->graph, HOST_JUMP, IN_PIECE);
	piece_mark_reached(piece, RESUMES);
	if (piece_count(piece, RESUMES) > ENTRY_LIMIT)
		return false;
	for_each_marked(node, piece, RESUMES) {
		uint16_t marks = piece->nodes[node].marks;
		bool is_duplicate, is_looped;

		if (marks & ENTRY || is_repeated_comparison(piece, node))
			continue;
		is_duplicate = is_like_an_entry(piece, node);
		is_looped = flow_repeats(piece->graph, node, ENTRY) &&
			    !flow_repeats(piece->graph, node, ENTRY | HOST_JUMP);
		if (is_looped && !is_duplicate)
			return false;
		if (is_duplicate && (is_looped || marks & FIRST)) {
			piece->nodes[node].marks |= ENTRY;
			has_added = true;
		}
	}
	return !has_added || are_entries_whole(piece);
}

bool piece_has_side_door(const struct code_piece *piece)
{
	for_each_marked(node, piece, FIRST)
		if (!(piece->nodes[node].marks & ENTRY) && piece->code[node].flow == FLOW_CALL)
			return true;
	return false;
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

static bool is_like_a_sibling(const struct code_piece *piece, uint32_t node)
{
	vector_for_each(other, piece->neighbours) {
		uint32_t start = piece_sibling_entry(piece, other);

		if (start != NO_NODE && piece->code[node].flow == FLOW_ONWARD &&
		    piece_are_alike(piece, node, start))
			return true;
	}
	return false;
}

bool piece_drop_continuations(struct code_piece *piece)
{
	uint32_t continued[2 * ENTRY_LIMIT], count = 0;

	vector_for_each(other, piece->neighbours)
		if (piece_is_sibling(piece, other) && draft_has_scope(other))
			piece_mark_copy(piece, other, SIBLING);
	flow_spread_from_marked(piece->graph, SIBLING, HOST_JUMP | IN_PIECE);
	for_each_marked(node, piece, ENTRY)
		if (piece->nodes[node].is_reached ||
		    (piece->nodes[node].is_case && piece_computed_jump(piece, SIBLING) != NO_NODE))
			continued[count++] = node;
	for (uint32_t node = 0; node < piece->count; node++)
		if ((!node || piece->nodes[node].is_case || piece->nodes[node].marks & HOST_JUMP) &&
		    !(piece->nodes[node].marks & SIBLING))
			piece->nodes[node].marks |= START;
	walk_from_starts(piece, SIBLING | IN_PIECE);
	while (count--) {
		struct flow_node *entry = &piece->nodes[continued[count]];

		if (entry->is_reached || entry->is_case ||
		    is_like_a_sibling(piece, continued[count]))
			return false;
		entry->marks &= ~ENTRY;
	}
	return true;
}

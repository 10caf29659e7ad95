/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Clang merges what several copies of a function have in common, and describes that as one more
 * copy. It may be their start, their end, or the whole of some. Only in the last case is it
 * entered.
 */
#include "trace/resolve/piece.h"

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

/* Drops the entries that only continue another copy. Returns false if one may start a call too. */
static bool drop_endings(struct code_piece *piece)
{
	uint32_t continued[2 * ENTRY_LIMIT], count = 0;

	flow_spread_from_marked(piece->graph, SIBLING, HOST_JUMP | IN_PIECE);
	for_each_marked(node, piece, ENTRY)
		if (piece->nodes[node].is_reached ||
		    (piece->nodes[node].is_case && piece->graph->has_hidden_cases))
			continued[count++] = node;
	for (uint32_t node = 0; node < piece->count; node++)
		if ((node == piece->graph->entry || piece->nodes[node].is_case ||
		     piece->nodes[node].marks & HOST_JUMP) &&
		    !(piece->nodes[node].marks & SIBLING))
			piece->nodes[node].marks |= START;
	piece_walk_from_starts(piece, SIBLING | IN_PIECE);
	while (count--) {
		struct flow_node *entry = &piece->nodes[continued[count]];

		if (entry->is_reached || entry->is_case ||
		    is_like_a_sibling(piece, continued[count]))
			return false;
		entry->marks &= ~ENTRY;
	}
	return true;
}

/* Whether the steps from `start` to the next jump or call have one at the position of `model`. */
static bool opens_with(const struct code_piece *piece, uint32_t start, uint32_t model)
{
	struct source_position wanted = piece_position(piece, model);

	for (uint32_t node = start; node < piece->count; node++) {
		struct source_position at = piece_position(piece, node);

		if (!memcmp(&at, &wanted, sizeof(at)))
			return true;
		if (piece->code[node].flow != FLOW_ONWARD)
			break;
	}
	return false;
}

/* Drops the entries that other copies continue. Returns false if they do so on only some paths. */
static bool drop_beginnings(struct code_piece *piece)
{
	for_each_marked(entry, piece, ENTRY) {
		bool is_continued = false, stands_alone = false;

		flow_spread(piece->graph, entry, SIBLING, ONWARD_ONLY);
		for (uint32_t node = 0; node < piece->count; node++) {
			const struct flow_node *at = &piece->nodes[node];

			if (!at->is_reached)
				continue;
			if (at->marks & SIBLING && !opens_with(piece, node, entry))
				is_continued = true;
			else if (at->marks & SIBLING || at->leaves)
				stands_alone = true;
		}
		if (is_continued && stands_alone)
			return false;
		if (is_continued)
			piece->nodes[entry].marks &= ~ENTRY;
	}
	return true;
}

bool piece_drop_shared_parts(struct code_piece *piece)
{
	vector_for_each(other, piece->neighbours)
		if (piece_is_sibling(piece, other) && draft_has_scope(other))
			piece_mark_copy(piece, other, SIBLING);
	/* The jump from a copy to its shared end may have any line. */
	for_each_marked(node, piece, HOST_JUMP)
		if (piece->code[node].flow == FLOW_JUMP)
			piece->nodes[node].marks &= ~HOST_JUMP;
	return drop_endings(piece) && drop_beginnings(piece);
}

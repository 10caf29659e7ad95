/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells a piece's instructions from its host's. */
#include "trace/resolve/piece.h"

uint32_t piece_count(const struct code_piece *piece, uint16_t mark)
{
	uint32_t count = 0;

	for_each_marked(node, piece, mark)
		count++;
	return count;
}

void piece_mark_reached(struct code_piece *piece, uint16_t mark)
{
	for_each_marked(node, piece, IN_PIECE)
		if (piece->nodes[node].is_reached)
			piece->nodes[node].marks |= mark;
}

void piece_walk_from_starts(struct code_piece *piece, uint16_t stops)
{
	flow_spread_from_marked(piece->graph, START, stops);
	for_each_marked(node, piece, START)
		piece->nodes[node].marks &= ~START;
}

/* What is sure to run next, or NO_NODE after a branch or a call. */
static uint32_t next_in_run(const struct code_piece *piece, uint32_t node)
{
	enum flow flow = piece->code[node].flow;

	return flow == FLOW_ONWARD || flow == FLOW_JUMP ? piece->nodes[node].next[flow == FLOW_JUMP]
							: NO_NODE;
}

uint32_t piece_end_of_run(const struct code_piece *piece, uint32_t node)
{
	for (uint32_t steps = piece->count; steps && next_in_run(piece, node) != NO_NODE; steps--)
		node = next_in_run(piece, node);
	return node;
}

bool piece_runs_into(const struct code_piece *piece, uint32_t start, uint16_t mark)
{
	uint32_t node = next_in_run(piece, start);

	for (uint32_t steps = piece->count; steps && node != NO_NODE && node != start; steps--) {
		if (piece->nodes[node].marks & mark)
			return true;
		node = next_in_run(piece, node);
	}
	return false;
}

struct source_position piece_position(const struct code_piece *piece, uint32_t node)
{
	return debug_position_at(piece->draft->image->debug, &piece->draft->dwarf,
				 piece->code[node].address);
}

bool piece_are_alike(const struct code_piece *piece, uint32_t one, uint32_t other)
{
	struct source_position left, right;

	/* A duplicate of a branch may have the opposite condition. */
	if (piece->code[one].flow != piece->code[other].flow ||
	    (piece->code[one].flow == FLOW_ONWARD &&
	     piece->code[one].operation != piece->code[other].operation))
		return false;
	left = piece_position(piece, one);
	right = piece_position(piece, other);
	return !memcmp(&left, &right, sizeof(left));
}

bool piece_is_sibling(const struct code_piece *piece, const struct draft *other)
{
	return other != piece->draft && other->kind == GRAFT_SITE_INLINED &&
	       other->dwarf.origin.words[0] == piece->draft->dwarf.origin.words[0];
}

uint32_t piece_sibling_entry(const struct code_piece *piece, const struct draft *other)
{
	return piece_is_sibling(piece, other) ? flow_node_at(piece->graph, other->address)
					      : NO_NODE;
}

struct range_marker {
	struct code_piece *piece;
	uint16_t mark;
};

static void mark_range(uint64_t start, uint64_t end, void *context)
{
	const struct range_marker *marker = context;
	struct code_piece *piece = marker->piece;

	for (size_t i = PARTITION_POINT(j, piece->count, piece->code[j].address < start);
	     i < piece->count && piece->code[i].address < end; i++)
		piece->nodes[i].marks =
			(piece->nodes[i].marks & ~(OF_HOST | HOST_JUMP)) | marker->mark;
}

void piece_mark_copy(struct code_piece *piece, const struct draft *draft, uint16_t mark)
{
	debug_for_each_range(&draft->dwarf, mark_range, &(struct range_marker){ piece, mark });
}

/* Compilers other than Go's add these late, and give them the position of whatever is near. */
static bool is_glue(const struct code_piece *piece, uint32_t node)
{
	return (piece->code[node].flow == FLOW_JUMP && !piece->nodes[node].leaves &&
		!draft_is_go(piece->draft)) ||
	       instruction_is_padding(&piece->draft->image->binary, &piece->code[node]);
}

/* Go may mark a statement only in one of its arms, so there any branch or call counts too. */
static bool starts_statement(const struct code_piece *piece, uint32_t node)
{
	if (draft_is_go(piece->draft) && piece->code[node].flow != FLOW_ONWARD &&
	    piece->code[node].flow != FLOW_JUMP)
		return true;
	return debug_statement_at(piece->draft->image->debug, &piece->draft->dwarf,
				  piece->code[node].address) >= 0;
}

/* GCC and Go move instructions across branches, but leave statements' starts on their paths. */
static void keep_statements(struct code_piece *piece)
{
	bool has_statement = !piece->draft->dwarf.is_guess;

	for_each_marked(node, piece, IN_PIECE)
		has_statement |= starts_statement(piece, node);
	for_each_marked(node, piece, has_statement ? IN_PIECE : 0)
		if (!starts_statement(piece, node))
			piece->nodes[node].marks &= ~IN_PIECE;
	/* The entry of another copy may lie on an instruction that was moved out of this one. */
	vector_for_each(other, piece->neighbours) {
		uint32_t entry = piece_sibling_entry(piece, other);

		if (entry != NO_NODE && !other->dwarf.is_guess)
			piece->nodes[entry].marks &= ~IN_PIECE;
	}
}

static void mark_copy(struct code_piece *piece)
{
	for_each_marked(node, piece, IN_RANGE)
		if (piece_position(piece, node).line && !is_glue(piece, node))
			piece->nodes[node].marks |= IN_PIECE;
	if (debug_is_from_gcc(&piece->draft->dwarf) || draft_is_go(piece->draft))
		keep_statements(piece);
	piece->is_only_glue = piece->draft->dwarf.is_guess && !piece_count(piece, IN_PIECE);
	if (!piece->draft->dwarf.is_guess)
		piece->nodes[piece->guess].marks |= IN_PIECE;
	else if (piece->is_only_glue)
		piece->nodes[piece->guess].marks = IN_RANGE | IN_PIECE;
}

/* Narrows the range from the function's copy to the line. The piece is one step of that. */
static void mark_line(struct code_piece *piece)
{
	const struct dwarf_site *site = &piece->draft->dwarf;

	for_each_marked(node, piece, IN_RANGE) {
		struct source_position at = piece_position(piece, node);
		bool is_on_line = at.line == site->position.line && at.file == site->position.file;
		bool is_step =
			is_on_line && at.column == site->position.column && !is_glue(piece, node);

		if (draft_is_go(piece->draft))
			is_step = is_on_line && starts_statement(piece, node);
		else if (site->is_statement)
			is_step = starts_statement(piece, node);
		if (is_step)
			piece->nodes[node].marks |= IN_PIECE;
		else if (!is_on_line)
			piece->nodes[node].marks = OF_HOST | BESIDE;
	}
	piece->nodes[piece->guess].marks = IN_RANGE | IN_PIECE;
}

bool piece_start(struct code_piece *piece, struct flow_graph *graph, const struct draft *draft,
		 const draft_list *neighbours)
{
	*piece = (struct code_piece){ graph,
				      draft,
				      neighbours,
				      graph->nodes.items,
				      graph->code.items,
				      graph->nodes.count,
				      .guess = flow_node_at(graph, draft->address) };
	vector_for_each(node, &graph->nodes)
		node->marks = OF_HOST;
	piece_mark_copy(piece, draft, IN_RANGE);
	return piece->guess != NO_NODE;
}

/* The DWARF of Go and Rust does not say which calls never return. */
static void mark_doubtful_calls(struct code_piece *piece)
{
	for (uint32_t node = 0; node < piece->count; node++) {
		uint32_t target = piece->nodes[node].next[1];

		if (target && target != NO_NODE && piece->code[target - 1].flow == FLOW_CALL)
			piece->nodes[target - 1].marks |= MAY_END;
	}
}

void piece_confirm(struct code_piece *piece)
{
	if (piece->draft->kind == GRAFT_SITE_LINE)
		mark_line(piece);
	else
		mark_copy(piece);
	/* Clang gives no line to the jumps of an interpreter's computed gotos. */
	for_each_marked(node, piece, OF_HOST)
		if (piece->code[node].flow != FLOW_ONWARD &&
		    (flow_is_computed(piece->code[node].flow) || piece_position(piece, node).line))
			piece->nodes[node].marks |= HOST_JUMP;
	if (draft_is_go(piece->draft) || debug_is_rust(&piece->draft->dwarf))
		mark_doubtful_calls(piece);
}

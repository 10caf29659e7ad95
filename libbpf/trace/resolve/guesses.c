/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Checks the sites that clang and rustc leave us to guess against the paths through the code.
 *
 * These compilers record which instructions come from an inlined copy or a line, but not where it
 * is entered, so the guess is the one with the lowest address. We call those instructions the
 * piece, and the rest of the function its host. Their order says little, as the two get mixed.
 * But a loop that the host closes around a part of the piece must enter it again each time, and a
 * variable of the host does not count on while one pass through the piece lasts.
 */
#include "trace/resolve/draft.h"

#define FIX_COPY "give it the noinline attribute, or build with GCC"
#define FLAW_REPEATED_COPY                                                                         \
	"the compiler has unrolled or rearranged a loop around an inlined copy, and does not "     \
	"record where each call starts; " FIX_COPY
#define FLAW_REPEATED_LINE                                                                         \
	"the compiler has unrolled or rearranged a loop around that line, and does not record "    \
	"where each pass starts; build with -fno-unroll-loops -fno-vectorize, or with GCC"
#define FLAW_LOOP                                                                                  \
	"an inlined copy starts with a loop, and no instruction runs once for each call; " FIX_COPY

/* A piece with more entries than this keeps its guess. Each costs a few walks of the function. */
enum { ENTRY_LIMIT = 64 };

enum {
	IN_RANGE = 1 << 0, /* DWARF counts it as the piece's, which it also does for glue */
	IN_PIECE = 1 << 1, /* and the line table confirms that */
	HOST_JUMP =
		1 << 2, /* a jump or a call of the host, which no pass through the piece spans */
	FIRST = 1 << 3, /* a path from the function's entry meets the piece here first */
	LATER = 1 << 4, /* it can follow another such instruction */
	RESUMES = 1 << 5, /* a path from a jump of the host meets the piece here first */
	ENTRY = 1 << 6, /* it is to be probed */
};

struct piece_check {
	struct flow_graph *graph;
	const struct draft *draft;
	struct flow_node *nodes;
	const struct instruction *code;
	uint32_t count, guess;
};

#define for_each_marked(node, check, mark)                                                         \
	for (uint32_t node = 0; (node) < (check)->count; (node)++)                                 \
		if ((check)->nodes[node].marks & (mark))

static uint32_t count_marked(const struct piece_check *check, uint8_t mark)
{
	uint32_t count = 0;

	for_each_marked(node, check, mark)
		count++;
	return count;
}

static struct source_position position_of(const struct piece_check *check, uint32_t node)
{
	return debug_position_at(check->draft->image->debug, &check->draft->dwarf,
				 check->code[node].address);
}

static bool is_padding(const struct piece_check *check, uint32_t node)
{
	uint64_t address = check->code[node].address;

	return code_skip_padding(&check->draft->image->binary, address) != address;
}

/* Whether two instructions look like duplicates of one. */
static bool are_alike(const struct piece_check *check, uint32_t one, uint32_t other)
{
	struct source_position left, right;

	/* A duplicate of a branch may have the opposite condition. */
	if (check->code[one].flow != check->code[other].flow ||
	    (check->code[one].flow == FLOW_ONWARD &&
	     check->code[one].operation != check->code[other].operation))
		return false;
	left = position_of(check, one);
	right = position_of(check, other);
	return !memcmp(&left, &right, sizeof(left));
}

static void mark_range(uint64_t start, uint64_t end, void *context)
{
	struct piece_check *check = context;

	for (size_t i = PARTITION_POINT(j, check->count, check->code[j].address < start);
	     i < check->count && check->code[i].address < end; i++)
		check->nodes[i].marks = IN_RANGE;
}

/* Returns false for a line that branches, as a loop's does: its parts run unequally often. */
static bool mark_piece(struct piece_check *check)
{
	struct source_position start = position_of(check, check->guess);
	bool is_line = check->draft->kind == GRAFT_SITE_LINE;

	vector_for_each(node, &check->graph->nodes)
		node->marks = 0;
	debug_for_each_range(&check->draft->dwarf, mark_range, check);
	for_each_marked(node, check, IN_RANGE) {
		struct source_position at = position_of(check, node);

		if (is_line && (at.line != start.line || at.file != start.file))
			check->nodes[node].marks = 0;
		else if (is_line && check->code[node].flow == FLOW_BRANCH)
			return false;
		else if (at.line && !is_padding(check, node) &&
			 (!is_line || at.column == start.column))
			check->nodes[node].marks |= IN_PIECE;
	}
	check->nodes[check->guess].marks = IN_RANGE | IN_PIECE;
	for (uint32_t node = 0; node < check->count; node++)
		if (!check->nodes[node].marks && check->code[node].flow != FLOW_ONWARD &&
		    position_of(check, node).line)
			check->nodes[node].marks = HOST_JUMP;
	return true;
}

static void mark_reached(struct piece_check *check, uint8_t mark)
{
	for_each_marked(node, check, IN_PIECE)
		if (check->nodes[node].is_reached)
			check->nodes[node].marks |= mark;
}

/* Within one loop everything follows everything, so there only one round counts. */
static void mark_later(struct piece_check *check)
{
	uint32_t firsts[ENTRY_LIMIT], count = 0;
	uint64_t reaches[ENTRY_LIMIT] = {};

	for_each_marked(node, check, FIRST)
		firsts[count++] = node;
	for (uint32_t i = 0; count > 1 && i < count; i++) {
		flow_spread(check->graph, firsts[i], 0, ONWARD_ONLY);
		mark_reached(check, LATER);
		flow_spread(check->graph, firsts[i], 0, AROUND_LOOPS);
		for (uint32_t j = 0; j < count; j++)
			reaches[i] |= (uint64_t)check->nodes[firsts[j]].is_reached << j;
	}
	for (uint32_t i = 0; i < count; i++)
		for (uint32_t j = 0; j < count; j++)
			if (reaches[i] >> j & 1 && !(reaches[j] >> i & 1))
				check->nodes[firsts[j]].marks |= LATER;
}

/*
 * Marks where the piece is first met, as it has one entry on each side of a branch that the
 * compiler has moved it into. Returns false if the paths are not known well enough.
 */
static bool mark_first_entries(struct piece_check *check)
{
	if (!check->graph->is_complete || !check->nodes[check->guess].rank)
		return false;
	flow_spread(check->graph, NO_NODE, IN_PIECE, AROUND_LOOPS);
	mark_reached(check, FIRST);
	if (count_marked(check, FIRST) > ENTRY_LIMIT)
		return false;
	mark_later(check);
	for_each_marked(node, check, FIRST)
		if (!(check->nodes[node].marks & LATER))
			check->nodes[node].marks |= ENTRY;
	return true;
}

static bool is_like_an_entry(const struct piece_check *check, uint32_t node)
{
	for_each_marked(entry, check, ENTRY)
		if (are_alike(check, entry, node))
			return true;
	return false;
}

/*
 * Adds the entries of the duplicates that a loop of the host runs. Compilers make those when they
 * move a loop's test to its end, or peel off a round. Returns false if one is not like the
 * original.
 */
static bool mark_duplicate_entries(struct piece_check *check)
{
	uint32_t added = 0, unprobed_duplicates = 0;

	flow_spread_from_marked(check->graph, HOST_JUMP, IN_PIECE);
	mark_reached(check, RESUMES);
	if (count_marked(check, RESUMES) > ENTRY_LIMIT)
		return true;
	for_each_marked(node, check, RESUMES) {
		uint8_t marks = check->nodes[node].marks;
		bool is_duplicate, is_looped;

		if (marks & ENTRY)
			continue;
		is_duplicate = is_like_an_entry(check, node);
		is_looped = flow_repeats(check->graph, node, ENTRY) &&
			    !flow_repeats(check->graph, node, ENTRY | HOST_JUMP);
		if (is_looped && !is_duplicate)
			return false;
		if (is_duplicate && (is_looped || marks & FIRST)) {
			check->nodes[node].marks |= ENTRY;
			added++;
		}
	}
	for_each_marked(node, check, added ? IN_PIECE : 0)
		unprobed_duplicates +=
			!(check->nodes[node].marks & ENTRY) && is_like_an_entry(check, node);
	return !unprobed_duplicates;
}

static bool has_entry_between(const struct piece_check *check, uint32_t after, uint32_t last)
{
	while (after < last)
		if (check->nodes[++after].marks & ENTRY)
			return true;
	return false;
}

/* Whether the host has counted on between the guess's first step and a duplicate of that. */
static bool is_unrolled(const struct piece_check *check)
{
	struct source_position start = position_of(check, check->guess);
	uint32_t steps[ENTRY_LIMIT], count = 0;

	for_each_marked(node, check, IN_PIECE) {
		struct source_position at = position_of(check, node);
		uint32_t earlier = count;

		if (count == ENTRY_LIMIT || memcmp(&at, &start, sizeof(at)))
			continue;
		steps[count++] = node;
		while (earlier && !are_alike(check, steps[earlier - 1], node))
			earlier--;
		if (earlier && !has_entry_between(check, steps[earlier - 1], node) &&
		    debug_steps_between(&check->draft->dwarf,
					check->code[steps[earlier - 1]].address,
					check->code[node].address))
			return true;
	}
	return false;
}

static bool leads_to(const struct piece_check *check, uint32_t from, uint32_t to)
{
	const struct flow_node *node = &check->nodes[from];

	return node->rank && (node->next[0] == to || node->next[1] == to);
}

/*
 * The start of the outermost loop of the piece itself that holds an entry, or NO_NODE. A loop that
 * the host closes too, or that never ends, may be the host's.
 */
static uint32_t own_loop_around(const struct piece_check *check, uint32_t entry)
{
	const struct flow_node *nodes = check->nodes;
	uint32_t loop = entry;
	bool ends = false;

	if (!flow_repeats(check->graph, entry, HOST_JUMP))
		return NO_NODE;
	for (uint32_t node = 0; node < check->count; node++) {
		if (!nodes[node].is_reached)
			continue;
		ends |= nodes[node].leaves || nodes[node].marks & HOST_JUMP;
		if (nodes[node].rank > nodes[loop].rank)
			loop = node;
	}
	for (uint32_t node = 0; node < check->count; node++)
		if (leads_to(check, node, loop) && flow_closes_loop(check->graph, node, loop) &&
		    !(nodes[node].marks & IN_RANGE))
			return NO_NODE;
	return ends && !(nodes[loop].marks & HOST_JUMP) ? loop : NO_NODE;
}

/* The one instruction that leads into a loop and nowhere else, or NO_NODE. */
static uint32_t way_into(const struct piece_check *check, uint32_t loop)
{
	uint32_t way = NO_NODE;

	while (loop) {
		uint32_t ways = 0;

		for (uint32_t node = 0; node < check->count; node++) {
			if (leads_to(check, node, loop) &&
			    !flow_closes_loop(check->graph, node, loop)) {
				way = node;
				ways++;
			}
		}
		if (ways != 1 ||
		    (check->code[way].flow != FLOW_ONWARD && check->code[way].flow != FLOW_JUMP))
			break;
		if (!code_obstacle(&check->draft->image->binary, check->code[way].address))
			return way;
		loop = way;
	}
	return NO_NODE;
}

static int add_entry(const struct piece_check *check, uint32_t entry, draft_list *drafts)
{
	struct draft draft = *check->draft;
	uint32_t loop = draft.kind == GRAFT_SITE_INLINED ? own_loop_around(check, entry) : NO_NODE;

	if (loop != NO_NODE) {
		uint32_t way = way_into(check, loop);

		draft.flaw = way == NO_NODE ? FLAW_LOOP : NULL;
		entry = way == NO_NODE ? entry : way;
		/* The copy's variables are not in their places yet. */
		draft.dwarf.scope = (struct debug_entry){};
	}
	draft.dwarf.address = draft.address = check->code[entry].address;
	return vector_push(drafts, draft);
}

/* Appends the drafts that replace a guess. Returns 0 or -ENOMEM. */
static int replace_guess(struct flow_graph *graph, struct draft *draft, draft_list *drafts)
{
	struct piece_check check = { graph,
				     draft,
				     graph->nodes.items,
				     graph->code.items,
				     graph->nodes.count,
				     flow_node_at(graph, draft->address) };
	bool has_entries;

	if (check.guess == NO_NODE || !mark_piece(&check))
		return vector_push(drafts, *draft);
	has_entries = mark_first_entries(&check);
	if ((has_entries && !mark_duplicate_entries(&check)) || is_unrolled(&check))
		draft->flaw =
			draft->kind == GRAFT_SITE_LINE ? FLAW_REPEATED_LINE : FLAW_REPEATED_COPY;
	if (draft->flaw || !has_entries)
		return vector_push(drafts, *draft);
	for_each_marked(node, &check, ENTRY)
		if (add_entry(&check, node, drafts))
			return -ENOMEM;
	return 0;
}

static bool can_be_checked(const struct search *search, const struct draft *draft)
{
	return !draft->skip_reason && !draft->flaw && !search->catalog->only_lists &&
	       draft_has_scope(draft) && !draft_is_go(draft) &&
	       debug_may_be_rearranged(&draft->dwarf);
}

int drafts_check_guesses(struct search *search)
{
	const struct code_symbol *decoded = NULL;
	draft_list *checked = &search->checked;

	vector_for_each(draft, &search->drafts) {
		const struct binary *binary = &draft->image->binary;
		bool is_checked = draft->dwarf.is_guess && can_be_checked(search, draft);

		/* clang counts the padding before a loop as part of what is inlined there. */
		if (draft->dwarf.is_guess && !draft->skip_reason)
			draft->dwarf.address = draft->address =
				code_skip_padding(binary, draft->address);
		if (is_checked && draft->symbol != decoded) {
			decoded = draft->symbol;
			if (draft_build_graph(search, draft->image, decoded))
				return search->diag->code;
		}
		if (is_checked ? replace_guess(&search->graph, draft, checked)
			       : vector_push(checked, *draft))
			return diag_no_memory(search->diag);
	}
	vector_free(&search->drafts);
	search->drafts = *checked;
	*checked = (draft_list){};
	return 0;
}

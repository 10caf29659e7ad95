/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Checks the drafts of inlined copies and lines against the paths through their code (piece.h).
 * Where DWARF gives no entry, a draft starts out as a guess: the instruction with the lowest
 * address.
 */
#include "trace/resolve/piece.h"

/* Why a draft's hits would be wrong, without and with the fix. */
struct flaw {
	const char *cause, *with_fix;
};

#define FLAW(cause, fix)                                                                           \
	{                                                                                          \
		cause, cause "; " fix                                                              \
	}
#define FIX_HOST "probe a function that has the noinline attribute"
#define FIX_COPY "give it the noinline attribute"

static const struct flaw repeated_copy = FLAW(
	"the compiler has unrolled or rearranged a loop around an inlined copy, and does not record where each call starts",
	FIX_COPY);
static const struct flaw repeated_line = FLAW(
	"the compiler has unrolled or rearranged a loop around that line, and does not record where each pass starts",
	"probe a line outside that loop, or build with -O1");
static const struct flaw own_loop = FLAW(
	"an inlined copy starts with a loop, and no instruction is known to run once for each call",
	FIX_COPY);
static const struct flaw shared_parts = FLAW(
	"the compiler has merged parts of several inlined copies, and does not record where each call starts",
	FIX_COPY);
static const struct flaw side_door = FLAW(
	"the compiler jumps into the middle of an inlined copy, and does not record whether a call starts there",
	FIX_COPY);
static const struct flaw loop_test =
	FLAW("that line controls a loop, and the compiler does not record where the loop starts",
	     "probe the line before it, or the first of its body");
static const struct flaw no_entries =
	FLAW("the paths through the code do not show where it starts", FIX_HOST);
static const struct flaw unknown_path =
	FLAW("where it starts depends on a jump whose targets are unknown", FIX_HOST);
static const struct flaw too_long =
	FLAW("it lies in a function of over 128 KiB, whose paths are not followed", FIX_HOST);
static const struct flaw undecodable =
	FLAW("it lies in a function whose machine code cannot be decoded", FIX_HOST);

#define SKIP_NO_CODE                                                                               \
	"its debug file lacks the machine code, and the installed file is missing, of another build, or packed in a way that libdw cannot read"

/* Returns false if not all of them can be found. Go makes none. */
static bool add_duplicates(struct code_piece *piece)
{
	return draft_is_go(piece->draft) ||
	       (piece_find_duplicates(piece) && !piece_is_unrolled(piece));
}

/* These three mark what is to be probed. They return why that cannot be done, or NULL. */
static const struct flaw *settle_line(struct code_piece *piece)
{
	bool is_guess = piece->draft->dwarf.is_guess;

	piece_confirm(piece);
	if (!is_guess)
		piece->nodes[piece->guess].marks |= ENTRY;
	else if (!piece_find_entries(piece))
		return &no_entries;
	if (piece_find_loop_tests(piece))
		return piece_has_entry_in_loop(piece) ? &loop_test : NULL;
	return is_guess && !add_duplicates(piece) ? &repeated_line : NULL;
}

static const struct flaw *settle_guess(struct code_piece *piece)
{
	bool has_all;

	piece_confirm(piece);
	if (!piece_find_entries(piece))
		return &no_entries;
	has_all = add_duplicates(piece);
	if (piece_has_side_door(piece))
		return &side_door;
	if (!has_all)
		return &repeated_copy;
	if ((piece->draft->dwarf.is_shared || piece->is_only_glue) &&
	    !piece_drop_shared_parts(piece))
		return &shared_parts;
	return piece_leave_own_loops(piece) ? NULL : &own_loop;
}

/*
 * GCC records an entry as an address. If a loop of the piece starts there too, that does not say
 * whether the entry is before the loop or in it.
 */
static const struct flaw *settle_record(struct code_piece *piece)
{
	bool may_hide_duplicates = piece->draft->dwarf.may_hide_duplicates;
	bool repeats = piece->nodes[piece->guess].marks & IN_RANGE &&
		       flow_repeats(piece->graph, piece->guess, OF_HOST);

	if (repeats || may_hide_duplicates)
		piece_confirm(piece);
	if (repeats && piece_starts_own_loop(piece, piece->guess))
		return &own_loop;
	/* A statement that comes before the recorded entry is that of an earlier call. */
	if (may_hide_duplicates && piece_find_entries(piece) &&
	    piece->nodes[piece->guess].marks & ENTRY && piece_find_duplicates(piece))
		return NULL;
	for_each_marked(node, piece, ENTRY)
		piece->nodes[node].marks &= ~ENTRY;
	piece->nodes[piece->guess].marks |= ENTRY;
	return NULL;
}

static const struct flaw *settle(struct code_piece *piece)
{
	const struct flaw *flaw = piece->draft->kind == GRAFT_SITE_LINE ? settle_line(piece)
				  : piece->draft->dwarf.is_guess	? settle_guess(piece)
									: settle_record(piece);

	return piece->hangs_on_unknown_path ? &unknown_path : flaw;
}

/* Few can rebuild their kernel, so there only the copy is skipped. */
static void give_flaw(struct draft *draft, const struct flaw *flaw)
{
	if (draft->image->kind == IMAGE_USER)
		draft->flaw = flaw->with_fix;
	else
		draft->skip_reason = flaw->cause;
}

/* An address in a draft's function may lie in another of its parts. */
static const struct code_symbol *symbol_for(const struct draft *draft, uint64_t address)
{
	if (address - draft->symbol->address < draft->symbol->size)
		return draft->symbol;
	return image_symbol_at(draft->image, address) ?: draft->symbol;
}

/* Appends the drafts that replace one. Returns 0 or -ENOMEM. */
static int replace_draft(struct search *search, const struct draft *original)
{
	struct draft draft = *original;
	const struct flaw *flaw = search->graph.is_too_long ? &too_long : &undecodable;
	struct code_piece piece;

	if (piece_start(&piece, &search->graph, original, &search->neighbours))
		flaw = settle(&piece);
	if (flaw == &own_loop && !draft.dwarf.is_guess && !piece_has_inner_loop(&piece)) {
		uint32_t jump = piece_sole_jump_back(&piece);

		if (jump != NO_NODE &&
		    symbol_for(original, piece.code[jump].address) == draft.symbol)
			draft.jump_back = (int32_t)(piece.code[jump].address - draft.address);
	}
	if (flaw) {
		give_flaw(&draft, flaw);
		return vector_push(&search->checked, draft);
	}
	if (draft.image->kind == IMAGE_USER)
		piece_avoid_obstacles(&piece);
	for_each_marked(node, &piece, ENTRY | STAND_IN) {
		draft.dwarf = original->dwarf;
		draft.dwarf.address = draft.address = piece.code[node].address;
		draft.symbol = symbol_for(original, draft.address);
		if (!draft.dwarf.is_guess && node != piece.guess)
			draft.dwarf.view =
				debug_statement_at(draft.image->debug, &draft.dwarf, draft.address);
		if (!(piece.nodes[node].marks & ENTRY))
			draft.dwarf.scope = (struct debug_entry){};
		if (vector_push(&search->checked, draft))
			return -ENOMEM;
	}
	return 0;
}

struct jump_search {
	const struct draft *draft;
	bool may_jump;
};

static void look_for_jump(uint64_t start, uint64_t end, void *context)
{
	struct jump_search *search = context;

	search->may_jump |=
		code_may_jump_to(&search->draft->image->binary,
				 (struct code_range){ start, end - start }, search->draft->address);
}

/* A quick test that spares most of GCC's copies the decoding of their hosts. */
static bool may_loop_to_entry(const struct draft *draft)
{
	struct jump_search search = { .draft = draft };

	debug_for_each_range(&draft->dwarf, look_for_jump, &search);
	return search.may_jump;
}

static bool may_need_check(const struct draft *draft)
{
	if (draft->skip_reason || draft->flaw || !draft_has_scope(draft))
		return false;
	return (draft->kind == GRAFT_SITE_INLINED || draft->kind == GRAFT_SITE_LINE) &&
	       debug_may_be_rearranged(&draft->dwarf);
}

static bool needs_check(const struct draft *draft)
{
	if (!may_need_check(draft))
		return false;
	return draft->dwarf.is_guess || draft->kind == GRAFT_SITE_LINE ||
	       draft->dwarf.may_hide_duplicates || may_loop_to_entry(draft) ||
	       (draft->image->kind == IMAGE_USER &&
		code_obstacle(&draft->image->binary, draft->address));
}

static int prepare(struct search *search, struct draft *draft)
{
	int has_code = may_need_check(draft) ? draft_open_code(search, draft) : 1;

	if (has_code < 0)
		return has_code;
	if (!has_code)
		draft->skip_reason = SKIP_NO_CODE;
	/* clang counts the padding before a loop as part of what is inlined there. */
	if (draft->dwarf.is_guess && !draft->skip_reason)
		draft->dwarf.address = draft->address =
			code_skip_padding(&draft->image->binary, draft->address);
	return 0;
}

static int add_neighbours_in(struct search *search, struct code_range part)
{
	const draft_list *drafts = &search->drafts;

	for (size_t i = PARTITION_POINT(j, drafts->count, drafts->items[j].address < part.start);
	     i < drafts->count && code_range_holds(part, drafts->items[i].address); i++) {
		if (prepare(search, &drafts->items[i]))
			return search->diag->code;
		if (vector_push(&search->neighbours, drafts->items[i]))
			return diag_no_memory(search->diag);
	}
	return 0;
}

/* Builds the graph, and fills `search->neighbours`, which then starts with the drafts of `host`. */
static int survey_host(struct search *search, const draft_list *host, const struct draft *draft)
{
	if (draft_build_graph(search, draft))
		return search->diag->code;
	search->neighbours.count = 0;
	if (vector_append(&search->neighbours, host->items, host->count))
		return diag_no_memory(search->diag);
	vector_for_each(part, &search->graph.parts.ranges)
		if (part->start != draft->symbol->address && add_neighbours_in(search, *part))
			return search->diag->code;
	return 0;
}

static int check_host(struct search *search, const draft_list *host)
{
	bool is_surveyed = false;

	vector_for_each(draft, host)
		if (prepare(search, draft))
			return search->diag->code;
	vector_for_each(draft, host) {
		bool is_checked = needs_check(draft);

		if (is_checked && !is_surveyed && survey_host(search, host, draft))
			return search->diag->code;
		is_surveyed |= is_checked;
		if (is_checked
			    ? replace_draft(search, &search->neighbours.items[draft - host->items])
			    : vector_push(&search->checked, *draft))
			return diag_no_memory(search->diag);
	}
	return 0;
}

int drafts_check_guesses(struct search *search)
{
	bool has_only_entries = true;

	vector_for_each(draft, &search->drafts)
		has_only_entries &=
			draft->kind != GRAFT_SITE_INLINED && draft->kind != GRAFT_SITE_LINE;
	if (has_only_entries || search->catalog->only_lists)
		return 0;
	for (size_t first = 0; first < search->drafts.count;) {
		draft_list host = drafts_in_host(&search->drafts, first);

		if (check_host(search, &host))
			return search->diag->code;
		first += host.count;
	}
	vector_free(&search->drafts);
	search->drafts = search->checked;
	search->checked = (draft_list){};
	return drafts_find_witnesses(search);
}

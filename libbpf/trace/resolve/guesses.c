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
#define FIX_COPY "give it the noinline attribute"

static const struct flaw repeated_copy = FLAW(
	"the compiler has unrolled or rearranged a loop around an inlined copy, and does not record where each call starts",
	FIX_COPY);
static const struct flaw repeated_line = FLAW(
	"the compiler has unrolled or rearranged a loop around that line, and does not record where each pass starts",
	"build with -fno-unroll-loops -fno-vectorize, or with GCC");
static const struct flaw own_loop = FLAW(
	"an inlined copy starts with a loop, and no instruction is known to run once for each call",
	FIX_COPY);
static const struct flaw shared_parts = FLAW(
	"the compiler has merged parts of several inlined copies, and does not record where each call starts",
	FIX_COPY);

/* These two mark what is to be probed. They return why that cannot be done, or NULL. */
static const struct flaw *settle_guess(struct code_piece *piece)
{
	const struct draft *draft = piece->draft;
	bool has_entries = piece_find_entries(piece), is_line = draft->kind == GRAFT_SITE_LINE;

	if ((has_entries && !piece_find_duplicates(piece)) || piece_is_unrolled(piece))
		return is_line ? &repeated_line : &repeated_copy;
	if (!has_entries)
		piece->nodes[piece->guess].marks |= ENTRY;
	if (!has_entries || is_line)
		return NULL;
	if (piece_has_side_door(piece) ||
	    ((draft->dwarf.is_shared || piece->is_only_glue) && !piece_drop_continuations(piece)))
		return &shared_parts;
	return piece_leave_own_loops(piece) ? NULL : &own_loop;
}

static const struct flaw *settle_record(struct code_piece *piece)
{
	if (piece_entry_is_ambiguous(piece))
		return &own_loop;
	/* A statement that comes before the recorded entry is that of an earlier call. */
	if (piece->draft->dwarf.may_hide_duplicates && piece_find_entries(piece) &&
	    piece->nodes[piece->guess].marks & ENTRY && piece_find_duplicates(piece))
		return NULL;
	for_each_marked(node, piece, ENTRY)
		piece->nodes[node].marks &= ~ENTRY;
	piece->nodes[piece->guess].marks |= ENTRY;
	return NULL;
}

/* Appends the drafts that replace one. Returns 0 or -ENOMEM. */
static int replace_draft(struct search *search, const struct draft *original,
			 const draft_list *neighbours)
{
	struct draft draft = *original;
	const struct flaw *flaw;
	struct code_piece piece;

	if (!piece_mark(&piece, &search->graph, original, neighbours))
		return vector_push(&search->checked, draft);
	flaw = draft.dwarf.is_guess ? settle_guess(&piece) : settle_record(&piece);
	/*
	 * Few can rebuild their kernel, so there the function is not refused. An entry that GCC
	 * recorded is still probed: its loop mostly retries an atomic operation, and runs once.
	 */
	if (flaw && draft.image->kind == IMAGE_USER)
		draft.flaw = flaw->with_fix;
	else if (flaw && draft.dwarf.is_guess)
		draft.skip_reason = flaw->cause;
	else if (flaw)
		draft.doubt = flaw->cause;
	if (flaw)
		return vector_push(&search->checked, draft);
	if (draft.image->kind == IMAGE_USER)
		piece_avoid_obstacles(&piece);
	for_each_marked(node, &piece, ENTRY | STAND_IN) {
		draft.dwarf = original->dwarf;
		draft.dwarf.address = draft.address = piece.code[node].address;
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

static bool needs_check(const struct search *search, const struct draft *draft)
{
	if (draft->skip_reason || draft->flaw || search->catalog->only_lists ||
	    !draft_has_scope(draft) || draft_is_go(draft))
		return false;
	if (draft->dwarf.is_guess)
		return debug_may_be_rearranged(&draft->dwarf);
	if (draft->kind != GRAFT_SITE_INLINED)
		return false;
	return draft->dwarf.may_hide_duplicates || may_loop_to_entry(draft) ||
	       (draft->image->kind == IMAGE_USER &&
		code_obstacle(&draft->image->binary, draft->address));
}

/* `drafts` all lie in the code of one symbol. */
static int check_host(struct search *search, const draft_list *drafts)
{
	bool has_graph = false;

	/* clang counts the padding before a loop as part of what is inlined there. */
	vector_for_each(draft, drafts)
		if (draft->dwarf.is_guess && !draft->skip_reason)
			draft->dwarf.address = draft->address =
				code_skip_padding(&draft->image->binary, draft->address);
	vector_for_each(draft, drafts) {
		bool is_checked = needs_check(search, draft);

		if (is_checked && !has_graph && draft_build_graph(search, draft))
			return search->diag->code;
		has_graph |= is_checked;
		if (is_checked ? replace_draft(search, draft, drafts)
			       : vector_push(&search->checked, *draft))
			return diag_no_memory(search->diag);
	}
	return 0;
}

int drafts_check_guesses(struct search *search)
{
	struct draft *all = search->drafts.items;
	size_t total = search->drafts.count;
	bool has_only_entries = true;

	vector_for_each(draft, &search->drafts)
		has_only_entries &= draft->kind != GRAFT_SITE_INLINED && !draft->dwarf.is_guess;
	if (has_only_entries)
		return 0;
	for (size_t first = 0; first < total;) {
		draft_list host = { .items = &all[first] };

		for (; first < total && all[first].symbol == host.items->symbol; first++)
			host.count++;
		if (check_host(search, &host))
			return search->diag->code;
	}
	vector_free(&search->drafts);
	search->drafts = search->checked;
	search->checked = (draft_list){};
	return 0;
}

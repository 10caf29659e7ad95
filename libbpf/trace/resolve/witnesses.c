/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A loop that starts at the entry of an inlined copy may be the function's own, such as one that
 * retries an atomic operation. Or it may be the host's, and call the function in each round. The
 * two can look alike. But another copy, the witness, may show that the function has a loop. If the
 * first copy has no other loop, that must be the one.
 */
#include "base/text.h"
#include "trace/resolve/piece.h"

/* Nearly every copy of a function with a loop shows it, so only so many are examined. */
enum { WITNESS_LIMIT = 16 };

/* It must be certain where each of its calls starts. */
static bool may_be_witness(const struct draft *copy, const struct draft *draft)
{
	return text_equal(copy->function, draft->function) && draft_has_scope(copy) &&
	       !copy->jump_back && !copy->skip_reason && !copy->dwarf.is_guess &&
	       !copy->dwarf.may_hide_duplicates &&
	       debug_declared_line(&copy->dwarf) == debug_declared_line(&draft->dwarf);
}

/* Returns 1 if a copy has a loop that is certainly its own, 0 if not, or an error. */
static int shows_loop(struct search *search, const struct draft *copy)
{
	draft_list host = drafts_in_host(&search->drafts, copy - search->drafts.items);
	struct code_piece piece;

	if (draft_open_code(search, copy) < 0 || draft_build_graph(search, copy))
		return search->diag->code;
	return piece_start(&piece, &search->graph, copy, &host) && piece_has_inner_loop(&piece);
}

static int find_witness(struct search *search, const struct draft *draft)
{
	uint32_t tries = WITNESS_LIMIT;

	vector_for_each(copy, &search->drafts) {
		int found;

		if (!may_be_witness(copy, draft))
			continue;
		found = shows_loop(search, copy);
		if (found || !--tries)
			return found;
	}
	return 0;
}

int drafts_find_witnesses(struct search *search)
{
	name_table_free(&search->names);
	vector_for_each(draft, &search->drafts) {
		const uint32_t *known;
		const char *key;
		int found;

		if (!draft->jump_back)
			continue;
		key = arena_printf(&search->catalog->arena, "%s:%u", draft->function,
				   debug_declared_line(&draft->dwarf));
		if (!key)
			return diag_no_memory(search->diag);
		known = name_table_find(&search->names, key);
		found = known ? (int)*known : find_witness(search, draft);
		if (found < 0)
			return found;
		if (!known && name_table_add(&search->names, key, found))
			return diag_no_memory(search->diag);
		if (found)
			draft->skip_reason = draft->flaw = NULL;
	}
	return 0;
}

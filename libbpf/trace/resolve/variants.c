/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One constructor or destructor of C++ becomes several functions, whose symbols differ in a digit:
 * D2 destroys an object's own part, D1 the whole of it, and D0 also frees it. GCC may put what they
 * share into D4 or C4. Each can call one with a higher digit, and a call in the source is one hit.
 */
#include "base/text.h"
#include "trace/resolve/draft.h"

static bool is_later_variant(const char *caller, const char *callee)
{
	size_t at = 1, length, other_length;

	symbol_role(caller, &length);
	symbol_role(callee, &other_length);
	while (at < length && caller[at] == callee[at])
		at++;
	return at < length && length == other_length && strchr("CD", caller[at - 1]) &&
	       caller[at] < callee[at] &&
	       !memcmp(caller + at + 1, callee + at + 1, length - at - 1);
}

static bool may_call_variant(const struct draft *draft)
{
	const char *name = draft->symbol->name;

	return !draft->skip_reason && draft->kind != GRAFT_SITE_INLINED && is_mangled(name) &&
	       (strstr(name, "D0E") || strstr(name, "D1E") || strstr(name, "D2E") ||
		strstr(name, "C1") || strstr(name, "C2"));
}

static bool is_counted(const struct draft *draft)
{
	return !draft->skip_reason || text_equal(draft->skip_reason, SKIP_WRAPPER);
}

/* Another draft of the same function within a range. Drafts are in the order of their addresses. */
static const struct draft *twin_in(const draft_list *drafts, const struct draft *draft,
				   struct code_range range)
{
	const struct draft *twin =
		drafts->items +
		PARTITION_POINT(i, drafts->count, drafts->items[i].address < range.start);

	for (; twin < drafts->items + drafts->count && code_range_holds(range, twin->address);
	     twin++)
		if (twin != draft && is_counted(twin) &&
		    text_equal(twin->function, draft->function))
			return twin;
	return NULL;
}

static int judge(struct search *search, struct draft *draft)
{
	struct code_range range = { draft->symbol->address, draft->symbol->size };
	const struct binary *binary = &draft->image->binary;
	auto_vector instruction_list code = {};
	int is_code = code_decode(binary, range, &code, search->diag);
	size_t imports = 0;

	if (is_shortage(is_code))
		return is_code;
	vector_for_each(step, &code) {
		const struct draft *callee =
			twin_in(&search->drafts, draft, (struct code_range){ step->target, 1 });

		if (step->flow != FLOW_CALL && step->flow != FLOW_JUMP)
			continue;
		imports += binary_is_stub(binary, step->target);
		if (callee && is_later_variant(draft->symbol->name, callee->symbol->name))
			draft->skip_reason = SKIP_WRAPPER;
	}
	if (draft->skip_reason || !strstr(draft->symbol->name, "D0Ev"))
		return 0;
	/* Beside operator delete, what it imports is D1, or something that D1's code calls. */
	if (twin_in(&search->drafts, draft, range) ||
	    (imports > 1 && draft_has_scope(draft) && draft->kind == GRAFT_SITE_FUNCTION &&
	     search->resolution->specification->inlines))
		draft->skip_reason = SKIP_WRAPPER;
	else if (is_code <= 0 || imports > 1)
		draft->doubt =
			"this variant of the destructor may call another, which is a second hit";
	return 0;
}

int drafts_skip_wrappers(struct search *search)
{
	const struct point *point = &search->resolution->specification->point;

	if (point->kind > POINT_RETURN || search->drafts.count < 2 || is_mangled(point->function) ||
	    search->catalog->only_lists || !code_can_be_decoded(&search->image->binary))
		return 0;
	vector_for_each(draft, &search->drafts)
		if (may_call_variant(draft) && judge(search, draft))
			return search->diag->code;
	return 0;
}

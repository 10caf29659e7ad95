/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One C++ destructor becomes up to three functions: D2 destroys an object's own part, D1 the whole
 * of it, and D0 also frees it. Each may call or inline the one before, and an object's end is to be
 * one hit.
 */
#include "base/text.h"
#include "trace/resolve/draft.h"

/* The digit, or 0 if it is no destructor's entry. */
static char variant_of(const struct draft *draft)
{
	const char *name = draft->symbol->name;
	size_t length;

	symbol_role(name, &length);
	if (draft->skip_reason || draft->address != draft->symbol->address || length < 4 ||
	    draft->kind == GRAFT_SITE_INLINED || !is_mangled(name) || !strchr(draft->function, '~'))
		return 0;
	return name[length - 4] == 'D' ? name[length - 3] : 0;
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
		if (twin != draft && !twin->skip_reason &&
		    text_equal(twin->function, draft->function))
			return twin;
	return NULL;
}

static int judge(struct search *search, struct draft *draft, char variant)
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
		if (callee && variant_of(callee) > variant)
			draft->skip_reason = SKIP_WRAPPER;
	}
	if (variant != '0' || draft->skip_reason)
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

	if (point->kind > POINT_RETURN || is_mangled(point->function) ||
	    search->catalog->only_lists || !code_can_be_decoded(&search->image->binary))
		return 0;
	vector_for_each(draft, &search->drafts) {
		char variant = draft->function ? variant_of(draft) : 0;

		if ((variant == '0' || variant == '1') && judge(search, draft, variant))
			return search->diag->code;
	}
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Keeps a call of a C++ function from being counted twice.
 *
 * A compiler makes several functions out of one in the source: the variants of a constructor or
 * destructor, and the thunks of a virtual method. Each either holds the function's code, or is a
 * "wrapper" that hands the call over to another of them. Wrappers are not probed. DWARF says
 * nothing about GCC's thunks, so we recognise wrappers by their machine code.
 */
#include "base/text.h"
#include "symbols/stubs.h"
#include "trace/resolve/draft.h"

struct judge {
	const draft_list *drafts; /* in the order of their addresses */
	const struct code_symbol *symbol; /* whose instructions `code` holds */
	instruction_list code; /* empty if they cannot be decoded */
};

static bool is_destructor(const struct draft *draft)
{
	return strstr(draft->function, "::~");
}

/* The mangled name of the function that a draft is a copy of, or "". */
static const char *variant_of(const struct draft *draft)
{
	return draft->kind == GRAFT_SITE_INLINED ? debug_linkage_name(&draft->dwarf) ?: ""
						 : draft->symbol->name;
}

static bool may_be_wrapper(const struct draft *draft)
{
	const char *name = variant_of(draft);

	return !draft->skip_reason &&
	       (draft->method || is_destructor(draft) ||
		(is_mangled(name) && (strstr(name, "C1") || strstr(name, "C2"))));
}

static bool is_counted(const struct draft *draft)
{
	return !draft->skip_reason || text_equal(draft->skip_reason, SKIP_WRAPPER) ||
	       draft->kind == GRAFT_SITE_INLINED;
}

/* Another draft of the same function within a range, or NULL. */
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

/* Whether an instruction leaves the draft's code for another form of the same function. */
static bool hands_over(const struct judge *judge, const struct draft *draft,
		       const struct instruction *step)
{
	const char *own = draft->method ? draft->method->name : variant_of(draft), *callee;
	const struct draft *twin;

	if (step->flow != FLOW_CALL && step->flow != FLOW_JUMP)
		return false;
	if (draft->method && step->target == draft->method->address)
		return true;
	twin = twin_in(judge->drafts, draft, (struct code_range){ step->target, 1 });
	if (twin && twin->symbol->address != step->target)
		return false;
	callee = twin ? twin->symbol->name : stub_callee(&draft->image->binary, step->target);
	if (!callee || is_later_variant(own, callee))
		return callee;
	/* A method's symbol may be an alias, and GCC does not say which variant it has inlined. */
	if (draft->method)
		return text_equal(own, callee) || is_later_variant(callee, own);
	return draft->kind == GRAFT_SITE_INLINED && is_destructor(draft) &&
	       (twin || is_later_variant(callee, own));
}

/*
 * An inlined copy is a wrapper only if it hands over before any branch. A later call may be for
 * another object.
 */
static bool copy_is_wrapper(const struct judge *judge, const struct draft *draft)
{
	const struct instruction *step = instruction_at(&judge->code, draft->address);

	if (!step)
		return false;
	while (step->flow == FLOW_ONWARD && step + 1 < judge->code.items + judge->code.count)
		step++;
	return hands_over(judge, draft, step) && debug_covers(&draft->dwarf, step->address);
}

static bool is_wrapper(const struct judge *judge, const struct draft *draft)
{
	if (draft->kind == GRAFT_SITE_INLINED)
		return copy_is_wrapper(judge, draft);
	vector_for_each(step, &judge->code)
		if (hands_over(judge, draft, step))
			return true;
	/*
	 * clang's DWARF describes the copy inside a thunk. That is probed instead, as it has
	 * values.
	 */
	return draft->method && twin_in(judge->drafts, draft,
					(struct code_range){ draft->address, draft->symbol->size });
}

/* Whether we could miss a handover: the code cannot be decoded, or calls an unnamed import. */
static bool is_opaque(const struct judge *judge, const struct draft *draft)
{
	const struct binary *binary = &draft->image->binary;

	vector_for_each(step, &judge->code)
		if (step->flow == FLOW_IMPORTED ||
		    (binary_is_stub(binary, step->target) && !stub_callee(binary, step->target)))
			return true;
	return !judge->code.count;
}

static int judge_draft(struct judge *judge, struct draft *draft, struct diag *diag)
{
	if (judge->symbol != draft->symbol) {
		struct code_range range = { draft->symbol->address, draft->symbol->size };
		int is_code = code_decode(&draft->image->binary, range, &judge->code, diag);

		if (is_shortage(is_code))
			return is_code;
		if (is_code <= 0)
			judge->code.count = 0;
		judge->symbol = draft->symbol;
	}
	if (is_wrapper(judge, draft))
		draft->skip_reason = SKIP_WRAPPER;
	else if (draft->method && (draft->method_is_other || is_opaque(judge, draft)))
		draft->skip_reason =
			"the compiler may have copied it into this thunk, but does not say where";
	else if (strstr(variant_of(draft), "D0Ev") && draft->kind != GRAFT_SITE_INLINED &&
		 is_opaque(judge, draft))
		draft->doubt =
			"this variant of the destructor may call another, which is a second hit";
	return 0;
}

/* Most thunks only pass a call on, and are not worth showing as skipped. */
static void drop_plain_thunks(draft_list *drafts)
{
	size_t kept = 0;

	vector_for_each(draft, drafts)
		if (!draft->method || !draft->skip_reason ||
		    !text_equal(draft->skip_reason, SKIP_WRAPPER))
			drafts->items[kept++] = *draft;
	drafts->count = kept;
}

bool drafts_may_be_wrappers(const struct search *search, const struct image *image)
{
	const struct point *point = &search->resolution->specification->point;

	return image->kind == IMAGE_USER && point->kind <= POINT_RETURN &&
	       !is_mangled(point->function) && !search->catalog->only_lists &&
	       code_can_be_decoded(&image->binary);
}

int drafts_skip_wrappers(struct search *search)
{
	struct judge judge = { .drafts = &search->drafts };
	int err = 0;

	if (search->drafts.count < 2 || !drafts_may_be_wrappers(search, search->image))
		return 0;
	vector_for_each(draft, &search->drafts)
		if (!err && may_be_wrapper(draft))
			err = judge_draft(&judge, draft, search->diag);
	vector_free(&judge.code);
	drop_plain_thunks(&search->drafts);
	return err;
}

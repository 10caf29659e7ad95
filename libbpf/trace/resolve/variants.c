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
#include "trace/resolve/draft.h"

/* An inlined wrapper needs only a few instructions to set up its call. */
enum { LONGEST_SETUP = 32 };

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

/* Another draft of the same function within a range, or NULL. Drafts are sorted by address. */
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
static bool hands_over(const struct search *search, const struct draft *draft,
		       const struct instruction *step)
{
	const char *own = draft->method ? draft->method->name : variant_of(draft), *callee;
	struct demangler *demangler = &draft->image->demangler;
	const struct draft *twin;

	if (step->flow == FLOW_ONWARD || step->flow == FLOW_BRANCH || step->flow == FLOW_RETURN)
		return false;
	if (draft->method && step->target == draft->method->address)
		return true;
	twin = twin_in(&search->drafts, draft, (struct code_range){ step->target, 1 });
	if (twin && twin->symbol->address != step->target)
		return false;
	callee = twin ? twin->symbol->name
		      : imported_callee(&draft->image->binary, &search->imports, step);
	if (!callee || is_later_variant(demangler, own, callee))
		return callee;
	/* A method's symbol may be an alias, and GCC does not say which variant it has inlined. */
	if (draft->method)
		return text_equal(own, callee) || is_later_variant(demangler, callee, own);
	return draft->kind == GRAFT_SITE_INLINED && is_destructor(draft) &&
	       (twin || is_later_variant(demangler, callee, own));
}

/*
 * An inlined copy is a wrapper only if it hands over before any branch. A later call may be for
 * another object.
 */
static bool copy_is_wrapper(const struct search *search, const struct draft *draft)
{
	const struct instruction *step = instruction_at(&search->code, draft->address), *last;

	if (!step)
		return false;
	last = step + MIN(search->code.items + search->code.count - step - 1, LONGEST_SETUP);
	while (step->flow == FLOW_ONWARD && step < last)
		step++;
	return hands_over(search, draft, step) && debug_covers(&draft->dwarf, step->address);
}

/*
 * After a branch, a thunk's call of its method is recursion in a copy of it. But one that adjusts
 * the result may test it, and a copy that DWARF describes is found without this.
 */
static bool must_hand_over_at_once(const struct draft *draft)
{
	return draft->method && !draft_has_scope(draft) &&
	       !text_starts_with(draft->symbol->name, "_ZTc");
}

static bool is_wrapper(const struct search *search, const struct draft *draft)
{
	if (draft->kind == GRAFT_SITE_INLINED)
		return copy_is_wrapper(search, draft);
	vector_for_each(step, &search->code) {
		if (hands_over(search, draft, step))
			return true;
		if (step->flow == FLOW_BRANCH && must_hand_over_at_once(draft))
			break;
	}
	/*
	 * clang's DWARF describes the copy inside a thunk. That is probed instead, as it has
	 * values.
	 */
	return draft->method && twin_in(&search->drafts, draft,
					(struct code_range){ draft->address, draft->symbol->size });
}

/* Whether we could miss a handover: the code cannot be decoded, or calls an unnamed import. */
static bool is_opaque(const struct search *search, const struct draft *draft)
{
	const struct binary *binary = &draft->image->binary;

	vector_for_each(step, &search->code)
		if ((step->flow == FLOW_IMPORTED ||
		     (step->target && binary_is_stub(binary, step->target) &&
		      !stub_chooser(binary, step->target))) &&
		    !imported_callee(binary, &search->imports, step))
			return true;
	return !search->code.count;
}

/* Symbols that overlap are crafted, and decoding each would take quadratic time. */
static bool overlaps_next(const struct image *image, const struct code_symbol *symbol)
{
	const struct code_symbol *all = image->symbols.items;
	size_t next = PARTITION_POINT(i, image->symbols.count, all[i].address <= symbol->address);

	return next < image->symbols.count && all[next].address - symbol->address < symbol->size;
}

int draft_decode_host(struct search *search, const struct draft *draft)
{
	struct code_range range = { draft->symbol->address, draft->symbol->size };
	int is_code = 0;

	if (!overlaps_next(draft->image, draft->symbol))
		is_code = code_decode(&draft->image->binary, range, &search->code, search->diag);
	if (is_code <= 0)
		search->code.count = 0;
	return MIN(is_code, 0);
}

int draft_build_graph(struct search *search, const struct draft *draft)
{
	struct code_range range = { draft->symbol->address,
				    overlaps_next(draft->image, draft->symbol)
					    ? 0
					    : draft->symbol->size };

	return flow_graph_build(&search->graph, draft->image, range, &draft->dwarf, search->diag);
}

/* The only copy of a thunk's function in its method, or NULL. The thunk must not call another. */
static const struct draft *sole_copy(const struct search *search, const struct draft *thunk)
{
	struct code_range method = { thunk->method->address, thunk->method->size };
	const struct draft *copy = twin_in(&search->drafts, thunk, method);

	vector_for_each(step, &search->code)
		if (step->target && step->target != thunk->address &&
		    twin_in(&search->drafts, thunk, (struct code_range){ step->target, 1 }))
			return NULL;
	return copy && !twin_in(&search->drafts, copy, method) ? copy : NULL;
}

/*
 * GCC has copied a method into a thunk, with the function that is inlined in it, and DWARF does not
 * say where. The thunk's entry can stand for that function if each call of the method runs it once.
 */
static int judge_hidden_copy(struct search *search, struct draft *thunk)
{
	const struct draft *copy = sole_copy(search, thunk);

	if (copy && draft_build_graph(search, copy))
		return search->diag->code;
	if (!copy || !flow_runs_once(&search->graph, flow_node_at(&search->graph, copy->address)))
		thunk->flaw = "it is inlined into a method that GCC has copied into a thunk, which "
			      "DWARF does not describe; give it the noinline attribute";
	return 0;
}

static int judge(struct search *search, struct draft *draft)
{
	if (is_wrapper(search, draft))
		draft->skip_reason = SKIP_WRAPPER;
	else if (draft->method && (is_opaque(search, draft) ||
				   (draft->method_is_other && draft->kind == GRAFT_SITE_RETURN)))
		draft->skip_reason =
			"the compiler may have copied it into this thunk, but does not say where";
	else if (draft->method_is_other)
		return judge_hidden_copy(search, draft);
	else if (strstr(variant_of(draft), "D0Ev") && draft->kind != GRAFT_SITE_INLINED &&
		 is_opaque(search, draft))
		draft->flaw =
			"one variant of the destructor may call another, but its code does not show that; name a variant by its mangled name";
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
	const struct code_symbol *decoded = NULL;

	if (search->drafts.count < 2 || !drafts_may_be_wrappers(search, search->image))
		return 0;
	vector_for_each(draft, &search->drafts) {
		if (!may_be_wrapper(draft))
			continue;
		if (!decoded && imports_read(&search->image->binary, &search->imports))
			return diag_no_memory(search->diag);
		if (draft->symbol != decoded && draft_decode_host(search, draft))
			return search->diag->code;
		decoded = draft->symbol;
		if (judge(search, draft))
			return search->diag->code;
	}
	drop_plain_thunks(&search->drafts);
	return 0;
}

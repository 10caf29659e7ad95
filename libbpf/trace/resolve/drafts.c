/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the drafts of a point in one image. DWARF gives entries, inlined copies and lines, and the
 * symbol tables give entries; the two lists are merged, and code.c then checks the result.
 */
#include "base/text.h"
#include "trace/resolve/draft.h"

/* The search in one image. Its drafts are those of `search` from index `first` on. */
struct finder {
	struct search *search;
	struct image *image;
	const struct specification *specification;
	size_t first;
	struct name_pattern pattern;
};

#define for_each_draft(name, finder)                                                               \
	for (struct draft *name = (finder)->search->drafts.items + (finder)->first;                \
	     (name) < (finder)->search->drafts.items + (finder)->search->drafts.count; (name)++)

/*
 * The name of the symbol's function in the source. Only the first `length` characters of the symbol
 * count, so a clone such as "f.isra.0" is named "f".
 */
static const char *function_of(struct finder *finder, const struct code_symbol *symbol,
			       size_t length)
{
	struct catalog *catalog = finder->search->catalog;
	const char *name = image_source_name(catalog, finder->image, symbol);

	if (!name || !symbol->name[length])
		return name;
	return arena_copy(&catalog->arena, name, strlen(name) - strlen(symbol->name + length));
}

static int add_draft(struct finder *finder, struct draft draft)
{
	struct search *search = finder->search;
	size_t length;

	draft.image = finder->image;
	draft.role = symbol_role(draft.symbol->name, &length);
	/* Go makes no clones, and may call a function "part" or "cold". */
	if (draft.role != ROLE_FUNCTION && draft_is_go(&draft)) {
		draft.role = ROLE_FUNCTION;
		length = strlen(draft.symbol->name);
	}
	draft.skip_reason = draft.skip_reason ?: draft.symbol->obstacle;
	draft.function = draft.function ?: function_of(finder, draft.symbol, length);
	if (!draft.function || vector_push(&search->drafts, draft))
		return diag_no_memory(search->diag);
	return 0;
}

static int add_dwarf_sites(struct finder *finder)
{
	static const enum graft_site_kind kinds[] = { [DWARF_SITE_ENTRY] = GRAFT_SITE_FUNCTION,
						      [DWARF_SITE_INLINED] = GRAFT_SITE_INLINED,
						      [DWARF_SITE_INSIDE] = GRAFT_SITE_LINE };
	static const char *const doubts[] = {
		[DWARF_SITE_INLINED] =
			"the compiler did not record where that inlined copy is entered, "
			"so its first instruction stands for the call",
		[DWARF_SITE_INSIDE] =
			"the compiler did not record where that line starts, so its first "
			"instruction is probed",
	};

	vector_for_each(dwarf, &finder->search->found) {
		struct draft draft = { .symbol = image_symbol_at(finder->image, dwarf->address),
				       .address = dwarf->address,
				       .kind = kinds[dwarf->kind],
				       .function = debug_function_name(finder->image->debug, dwarf),
				       .dwarf = *dwarf,
				       .doubt = dwarf->is_guess ? doubts[dwarf->kind] : NULL };

		/* An address without a symbol belongs to code that the linker has discarded. */
		if (!draft.symbol ||
		    (dwarf_site_is_inlined(dwarf) && !finder->specification->inlines))
			continue;
		if (finder->pattern.parameters &&
		    !debug_has_signature(finder->image->debug, dwarf)) {
			/* add_symbols() matches it by its mangled name. */
			if (dwarf->kind == DWARF_SITE_ENTRY)
				continue;
			draft.flaw =
				"the DWARF does not say which overload an inlined copy belongs to; leave the parameters out, or probe a line of the function";
		}
		if (add_draft(finder, draft))
			return -ENOMEM;
	}
	return 0;
}

static int add_symbols(struct finder *finder)
{
	vector_for_each(symbol, &finder->image->symbols) {
		struct draft draft = { .symbol = symbol, .address = symbol->address };
		int matches = image_symbol_matches(finder->image, &finder->pattern, symbol->name);

		if (matches < 0)
			return diag_no_memory(finder->search->diag);
		if (!matches)
			continue;
		if (symbol->chosen) {
			struct draft chooser = draft;

			chooser.skip_reason = SKIP_CHOOSER;
			if (add_draft(finder, chooser))
				return -ENOMEM;
			draft.address = symbol->chosen;
			draft.function = function_of(finder, symbol, strlen(symbol->name));
			draft.symbol = image_symbol_at(finder->image, symbol->chosen) ?: symbol;
		}
		if (add_draft(finder, draft))
			return -ENOMEM;
	}
	return 0;
}

/* Lists the drafts by the symbols of the code that they lie in, aliases included. */
static int index_by_symbol(struct finder *finder)
{
	struct search *search = finder->search;
	const struct code_symbol *symbols = finder->image->symbols.items;
	size_t count = finder->image->symbols.count;

	name_table_free(&search->names);
	for_each_draft(draft, finder) {
		uint64_t address = draft->symbol->address;

		for (size_t i = PARTITION_POINT(j, count, symbols[j].address < address);
		     i < count && symbols[i].address == address; i++)
			if (text_starts_with(symbols[i].name, "_Z") &&
			    !name_table_find(&search->names, symbols[i].name) &&
			    name_table_add(&search->names, symbols[i].name,
					   draft - search->drafts.items))
				return diag_no_memory(search->diag);
	}
	return 0;
}

/*
 * A compiler may copy a C++ method into its thunks. So each thunk of a method that holds a draft
 * becomes one too, and variants.c drops those that only pass the call on.
 */
static int add_thunks(struct finder *finder)
{
	struct search *search = finder->search;

	if (index_by_symbol(finder))
		return search->diag->code;
	vector_for_each(symbol, &finder->image->symbols) {
		const char *method = thunk_method(symbol->name);
		struct draft thunk = { finder->image, symbol, symbol->address, .role = ROLE_CLONE };
		char name[SOURCE_NAME_SIZE];
		const uint32_t *index;

		if (!method)
			continue;
		snprintf(name, sizeof(name), "_Z%s", method);
		index = name_table_find(&search->names, name);
		if (!index)
			continue;
		thunk.function = search->drafts.items[*index].function;
		thunk.method = search->drafts.items[*index].symbol;
		thunk.method_is_other = search->drafts.items[*index].kind == GRAFT_SITE_INLINED;
		if (vector_push(&search->drafts, thunk))
			return diag_no_memory(search->diag);
	}
	return 0;
}

static uintptr_t frame_of(const struct draft *draft)
{
	return (uintptr_t)draft->dwarf.frame.words[0];
}

/*
 * Orders drafts by address. At one address, entries come first, and among them those with DWARF.
 * Ties are broken by the order of the symbols, which has the plainest name last.
 */
static int compare_drafts(const void *a, const void *b)
{
	const struct draft *left = a, *right = b;

	if (left->address != right->address)
		return COMPARE(left->address, right->address);
	if (left->kind != right->kind)
		return COMPARE(left->kind, right->kind);
	if (frame_of(left) != frame_of(right))
		return COMPARE(frame_of(right), frame_of(left));
	return COMPARE(left->dwarf.view, right->dwarf.view)
		       ?: COMPARE((uintptr_t)left->symbol, (uintptr_t)right->symbol);
}

/*
 * Sorts the drafts and removes repeats. A function's entry is found once in DWARF, and once for
 * each of its names in each symbol table. Also, if the linker kept only one of several copies of a
 * function, the compilation unit of every copy still describes it.
 */
static void merge_repeats(struct finder *finder)
{
	struct search *search = finder->search;
	struct draft *drafts = search->drafts.items + finder->first, *last = NULL;

	sort_items(drafts, search->drafts.count - finder->first, sizeof(*drafts), compare_drafts);
	for_each_draft(draft, finder) {
		bool coincides =
			last && last->address == draft->address && last->kind == draft->kind;

		if (coincides && draft->kind == GRAFT_SITE_FUNCTION) {
			last->symbol = draft->symbol;
			last->role = draft->role;
			last->function = draft->function;
			last->skip_reason = last->skip_reason ?: draft->skip_reason;
		} else if (!coincides || frame_of(last) == frame_of(draft)) {
			last = last ? last + 1 : drafts;
			*last = *draft;
		}
	}
	search->drafts.count = last + 1 - search->drafts.items;
}

/* Flags the functions that share a symbol name, as static functions of different files can. */
static int mark_namesakes(struct finder *finder)
{
	struct search *search = finder->search;

	name_table_free(&search->names);
	for_each_draft(draft, finder) {
		const uint32_t *first = name_table_find(&search->names, draft->symbol->name);

		if (draft->kind != GRAFT_SITE_FUNCTION)
			continue;
		if (first)
			draft->has_namesake = search->drafts.items[*first].has_namesake = true;
		else if (name_table_add(&search->names, draft->symbol->name,
					draft - search->drafts.items))
			return diag_no_memory(search->diag);
	}
	return 0;
}

static bool is_part(const struct draft *draft)
{
	return draft->kind == GRAFT_SITE_FUNCTION && draft->role == ROLE_PART;
}

/*
 * The compiler may split a function into a head and NAME.part.N. Every call passes through the
 * head, so probing the part as well would count some calls twice.
 */
static int skip_parts(struct finder *finder)
{
	struct search *search = finder->search;
	struct name_table *heads = &search->names;

	name_table_free(heads);
	for_each_draft(draft, finder)
		if (!is_part(draft) && name_table_add(heads, draft->function, 0))
			return diag_no_memory(search->diag);
	for_each_draft(draft, finder)
		if (is_part(draft) && name_table_find(heads, draft->function))
			draft->skip_reason = SKIP_SPLIT;
	return 0;
}

/*
 * Attaches DWARF to a draft that only a symbol has given, and moves its scope to any +OFFSET.
 * Returns 0 or -ENOMEM.
 */
static int describe_entry(const struct finder *finder, struct draft *draft)
{
	const struct point *point = &finder->specification->point;
	struct debug_info *debug = finder->image->debug;

	/* A symbol can be an alias, whose function has another name in the source. */
	if (!draft->dwarf.unit &&
	    debug_entry_at(debug, draft->address, draft->symbol->name, &draft->dwarf) < 0)
		return -ENOMEM;
	if (draft->kind != GRAFT_SITE_FUNCTION || !draft_has_scope(draft))
		return 0;
	return point->kind == POINT_OFFSET ? debug_move_into(debug, &draft->dwarf, point->offset)
					   : 0;
}

/* Moves a draft from the function's entry to the return or offset that was asked for. */
static void move_to_point(const struct point *point, struct draft *draft)
{
	const char *obstacle = NULL;

	if (draft->kind == GRAFT_SITE_INLINED) {
		if (point->kind == POINT_RETURN)
			obstacle =
				"an inlined copy has no return to probe; probe its entry, or build the function with the noinline attribute";
		else if (point->kind == POINT_OFFSET)
			obstacle = "an offset means nothing in an inlined copy";
	} else if (point->kind == POINT_RETURN) {
		draft->kind = GRAFT_SITE_RETURN;
	} else if (point->kind == POINT_OFFSET) {
		draft->kind = GRAFT_SITE_OFFSET;
		draft->address += point->offset;
		if (draft->role != ROLE_FUNCTION && !strchr(point->function, '.'))
			obstacle = "an offset means nothing in a clone, unless the clone is named";
		else if (draft->symbol->size && point->offset >= draft->symbol->size)
			obstacle = "the offset lies beyond the function's end";
	} else if (draft->role != ROLE_FUNCTION) {
		draft->kind = GRAFT_SITE_CLONE;
	}
	draft->skip_reason = draft->skip_reason ?: obstacle;
}

static int settle_entries(struct finder *finder)
{
	if (mark_namesakes(finder) || skip_parts(finder))
		return finder->search->diag->code;
	for_each_draft(draft, finder) {
		if (finder->image->debug && describe_entry(finder, draft))
			return diag_no_memory(finder->search->diag);
		move_to_point(&finder->specification->point, draft);
	}
	return 0;
}

static int find_dwarf_sites(struct finder *finder)
{
	const struct point *point = &finder->specification->point;
	struct debug_info *debug = finder->image->debug;
	struct search *search = finder->search;

	search->found.count = 0;
	if (!debug)
		return 0;
	if (point->kind == POINT_LINE)
		return debug_find_line(debug, point->function, point->file, point->line,
				       &search->found, search->diag);
	return debug_find_functions(debug, point->function, point->file,
				    finder->specification->inlines, &search->found, search->diag);
}

static int find_in_image(struct search *search, struct image *image)
{
	const struct specification *specification = search->resolution->specification;
	struct finder finder = { search, image, specification, .first = search->drafts.count };
	const struct point *point = &specification->point;

	name_pattern_init(&finder.pattern, point->function ?: "");
	if (find_dwarf_sites(&finder) || add_dwarf_sites(&finder))
		return search->diag->code;
	if (point->kind != POINT_LINE && !point->file && add_symbols(&finder))
		return search->diag->code;
	if (search->drafts.count == finder.first)
		return 0;
	merge_repeats(&finder);
	if (drafts_may_be_wrappers(search, image)) {
		if (add_thunks(&finder))
			return search->diag->code;
		merge_repeats(&finder);
	}
	if (point->kind != POINT_LINE && settle_entries(&finder))
		return search->diag->code;
	return drafts_check_merges(search, image, finder.first);
}

int drafts_find_in(struct search *search, struct image key, struct image **image)
{
	key.vmlinux = search->resolution->specification->vmlinux;
	key.wants_debug = search->with_debug;
	return image_get(search->catalog, &key, image) ?: find_in_image(search, *image);
}

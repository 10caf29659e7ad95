/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Keeps a probe on one function from counting the calls of another.
 *
 * Compilers and linkers merge functions that have identical code, and a probe in that code cannot
 * tell which of them was called. That is harmless only if the point names them all. Several symbols
 * at one address prove nothing in C, where malloc is an alias of __libc_malloc, so DWARF decides.
 */
#include "base/distinct.h"
#include "base/text.h"
#include "trace/resolve/draft.h"

/* The most bytes of a function that only passes its call on. */
enum { LONGEST_STAND_IN = 32 };

/* For more names than this, walking every unit is faster than searching for each. */
enum { FEW_NAMES = 16 };

/* The names of the functions that have one body. */
struct owners {
	const char *wanted[2]; /* the first two that the point names */
	const char *strangers[2]; /* the first two that it does not */
	bool has_more_wanted;
};

/* Code that holds a draft. Symbols and DWARF spell names differently, so each has its own list. */
struct body {
	uint64_t address;
	const struct draft *draft;
	struct owners by_symbols, by_dwarf;
	bool is_stand_in; /* it only passes its calls on to another body */
};

struct merge_check {
	struct search *search;
	struct image *image;
	const struct point *point;
	struct name_pattern pattern;
	draft_list drafts; /* those of the image; borrowed */
	VECTOR(struct body) bodies; /* by address */
	/* The index of the body, for each name of one that has several. */
	struct name_table aliases;
	VECTOR(const char *) unexplained; /* the names to look for in other units */
	struct name_table homeless; /* the symbols of functions for which DWARF gives no code */
};

static void merge_check_free(struct merge_check *check)
{
	vector_free(&check->bodies);
	name_table_free(&check->aliases);
	vector_free(&check->unexplained);
	name_table_free(&check->homeless);
}

static void add_owner(struct owners *owners, const char *name, bool is_wanted)
{
	const char **names = is_wanted ? owners->wanted : owners->strangers;

	if (!names[0] || text_equal(names[0], name))
		names[0] = name;
	else if (!names[1] || text_equal(names[1], name))
		names[1] = name;
	else
		owners->has_more_wanted |= is_wanted;
}

/* One stranger alone is the function of which the point names an alias. */
static const char *intruder_among(const struct owners *owners)
{
	return owners->wanted[0] ? owners->strangers[0] : owners->strangers[1];
}

static int compare_bodies(const void *a, const void *b)
{
	return COMPARE(((const struct body *)a)->address, ((const struct body *)b)->address);
}

static struct body *body_at(const struct merge_check *check, uint64_t address)
{
	return bsearch(&(struct body){ .address = address }, check->bodies.items,
		       check->bodies.count, sizeof(struct body), compare_bodies);
}

/* A function that is inlined into merged code is inlined into each of its owners. */
static bool is_checked(const struct draft *draft)
{
	if (draft->skip_reason || draft->method || draft->kind == GRAFT_SITE_INLINED)
		return false;
	return !draft_has_scope(draft) || !dwarf_site_is_inlined(&draft->dwarf);
}

static int list_bodies(struct merge_check *check)
{
	vector_for_each(draft, &check->drafts)
		if (is_checked(draft) &&
		    vector_push(&check->bodies,
				(struct body){ draft->symbol->address, .draft = draft }))
			return -ENOMEM;
	check->bodies.count = sort_distinct(check->bodies.items, check->bodies.count,
					    sizeof(struct body), compare_bodies);
	return 0;
}

/*
 * Whether a symbol is proof of a function in the source. Rust has no aliases. In C++, a destructor
 * can be an alias of its base's, allocators alias new[] to new, and _ZT and _ZG are generated.
 */
static bool proves_function(const struct body *body, const char *symbol, const char *name)
{
	if (!is_mangled(symbol))
		return debug_is_rust(&body->draft->dwarf);
	return !strstr(name, "::~") && !(symbol[1] == 'Z' && strchr("TGnd", symbol[2]));
}

static int note_alias(struct merge_check *check, struct body *body, const char *symbol)
{
	struct arena *arena = &check->search->catalog->arena;
	int is_wanted = image_symbol_matches(check->image, &check->pattern, symbol), found;
	struct source_name source;
	const char *plain, *name;
	size_t length;

	if (symbol_role(symbol, &length) == ROLE_NO_ENTRY)
		return 0;
	found = demangle(&check->image->demangler, symbol, length, &source);
	plain = arena_copy(arena, symbol, length);
	name = found > 0 ? arena_strdup(arena, source.text) : plain;
	if (is_wanted < 0 || found < 0 || !plain || !name ||
	    name_table_add(&check->aliases, plain, body - check->bodies.items))
		return -ENOMEM;
	if (check->point->function && proves_function(body, plain, name))
		add_owner(&body->by_symbols, name, is_wanted);
	return is_wanted ? 0 : vector_push(&check->unexplained, plain);
}

static int note_aliases(struct merge_check *check, struct body *body)
{
	const struct code_symbol *all = check->image->symbols.items;
	size_t count = check->image->symbols.count;
	size_t first = PARTITION_POINT(i, count, all[i].address < body->address);
	size_t end = PARTITION_POINT(i, count, all[i].address <= body->address);

	/* One name can be in several symbol tables. */
	if (text_equal(all[first].name, all[end - 1].name))
		return 0;
	for (size_t i = first; i < end; i++)
		if (note_alias(check, body, all[i].name))
			return -ENOMEM;
	return 0;
}

/* A line belongs to every instance of its template. */
static bool is_wanted(const struct merge_check *check, const struct body *body,
		      const struct dwarf_site *function)
{
	if (!check->point->function)
		return debug_is_same_source(function, &body->draft->dwarf);
	return debug_function_matches(check->image->debug, function, &check->pattern,
				      check->point->file);
}

static void add_described_owner(const struct merge_check *check, struct body *body,
				const struct dwarf_site *function)
{
	add_owner(&body->by_dwarf, debug_function_name(check->image->debug, function),
		  is_wanted(check, body, function));
}

static int note_definition(const struct definition *definition, void *context)
{
	struct merge_check *check = context;
	struct body *body = body_at(check, definition->site.address);

	if (!definition->site.address) {
		const uint32_t *index = name_table_find(&check->aliases, definition->symbol);

		if (!index && !definition->is_inline)
			return name_table_add(&check->homeless, definition->symbol, 0);
		body = index ? &check->bodies.items[*index] : NULL;
	}
	if (body)
		add_described_owner(check, body, &definition->site);
	return 0;
}

static int search_other_units(struct merge_check *check)
{
	struct debug_info *debug = check->image->debug;
	struct diag *diag = check->search->diag;

	if (check->unexplained.count > FEW_NAMES)
		return debug_definitions_named(debug, NULL, note_definition, check, diag);
	vector_for_each(symbol, &check->unexplained)
		if (debug_expect(debug, *symbol))
			return diag_no_memory(diag);
	vector_for_each(symbol, &check->unexplained)
		if (debug_definitions_named(debug, *symbol, note_definition, check, diag))
			return diag->code;
	return 0;
}

static int find_definitions(struct merge_check *check)
{
	struct debug_info *debug = check->image->debug;
	dwarf_site_list *sites = &check->search->found;
	const char *pattern = check->point->function;
	bool searches_widely = false;

	/* The function that the point names may be the one whose code was dropped. */
	if (pattern &&
	    (check->unexplained.count || (check->aliases.entries.count && name_is_glob(pattern))) &&
	    vector_push(&check->unexplained, pattern))
		return diag_no_memory(check->search->diag);
	sites->count = 0;
	vector_for_each(body, &check->bodies) {
		const struct dwarf_site *site = &body->draft->dwarf;

		if (!site->unit)
			continue;
		if (vector_push(sites, *site))
			return diag_no_memory(check->search->diag);
		searches_widely |= check->unexplained.count && check->image->kind == IMAGE_USER &&
				   debug_may_merge_units(debug, site);
	}
	if (debug_definitions_near(debug, sites, note_definition, check))
		return diag_no_memory(check->search->diag);
	return searches_widely ? search_other_units(check) : 0;
}

/* Sets `*target` to where a symbol's code first jumps or calls, or leaves it alone. */
static int find_handover(struct merge_check *check, const struct code_symbol *symbol,
			 uint64_t *target)
{
	struct search *search = check->search;
	int is_code = code_decode(&check->image->binary,
				  (struct code_range){ symbol->address, symbol->size },
				  &search->code, search->diag);

	if (is_code <= 0)
		return is_code;
	vector_for_each(step, &search->code) {
		if (step->flow == FLOW_JUMP || step->flow == FLOW_CALL)
			*target = step->target;
		if (step->flow != FLOW_ONWARD)
			break;
	}
	return 0;
}

/*
 * If a merged function needs an address of its own, GCC leaves a stand-in there, which jumps to its
 * twin and has no code in DWARF. Calls from the same unit go straight to the twin.
 */
static int check_stand_in(struct merge_check *check, const struct code_symbol *symbol)
{
	struct debug_info *debug = check->image->debug;
	struct body *own = body_at(check, symbol->address), *shared;
	struct dwarf_site stand_in = {}, twin = {};
	uint64_t target = 0, caller_size;

	if (find_handover(check, symbol, &target))
		return check->search->diag->code;
	shared = body_at(check, target);
	if (!target || (!own && !shared))
		return 0;
	if (debug_entry_at(debug, symbol->address, symbol->name, &stand_in) < 0 ||
	    debug_entry_at(debug, target, "", &twin) < 0)
		return diag_no_memory(check->search->diag);
	if (!stand_in.unit || stand_in.unit != twin.unit || debug_frame_entry(debug, &stand_in))
		return 0;
	/* GCC may also have copied a twin that does nothing but call a third function. */
	caller_size = debug_smallest_caller(&twin);
	if (caller_size <= symbol->size)
		return 0;
	if (shared)
		add_described_owner(check, shared, &stand_in);
	if (own && shared) {
		own->is_stand_in = true;
	} else if (own && caller_size != UINT64_MAX) {
		add_described_owner(check, own, &stand_in);
		add_described_owner(check, own, &twin);
	}
	return 0;
}

static int find_stand_ins(struct merge_check *check)
{
	struct image *image = check->image;

	if (!check->homeless.entries.count || image->kind != IMAGE_USER ||
	    !code_can_be_decoded(&image->binary))
		return 0;
	vector_for_each(symbol, &image->symbols)
		if (symbol->size <= LONGEST_STAND_IN &&
		    name_table_find(&check->homeless, symbol->name) &&
		    check_stand_in(check, symbol))
			return check->search->diag->code;
	return 0;
}

static int judge(struct merge_check *check, struct draft *draft, const struct body *body)
{
	struct arena *arena = &check->search->catalog->arena;
	const struct owners *owners = &body->by_dwarf;
	const char *intruder = intruder_among(owners);

	/* The variants of a constructor have one name, of which a mangled point matches one. */
	if (!intruder &&
	    !text_equal(body->by_symbols.wanted[0] ?: "", intruder_among(&body->by_symbols) ?: ""))
		intruder = intruder_among(&body->by_symbols);
	if (intruder) {
		draft->flaw = arena_printf(
			arena,
			"the compiler or linker merged it with '%s', which has identical code, so "
			"their calls cannot be told apart; %s, or add inlines=no to probe the code "
			"whoever calls it",
			intruder,
			debug_is_rust(&draft->dwarf)
				? "build without optimisation"
				: "build with -fno-ipa-icf and link without --icf");
		return draft->flaw ? 0 : -ENOMEM;
	}
	if (body->is_stand_in)
		draft->skip_reason = SKIP_WRAPPER;
	if (!owners->wanted[1])
		return 0;
	draft->owners = arena_printf(arena, "%s|%s%s", owners->wanted[0], owners->wanted[1],
				     owners->has_more_wanted ? "|..." : "");
	return draft->owners ? 0 : -ENOMEM;
}

static int check_bodies(void *context)
{
	struct merge_check *check = context;
	struct diag *diag = check->search->diag;

	if (list_bodies(check))
		return diag_no_memory(diag);
	if (!check->bodies.count)
		return 0;
	vector_for_each(body, &check->bodies)
		if (note_aliases(check, body))
			return diag_no_memory(diag);
	if (check->image->debug && (find_definitions(check) || find_stand_ins(check)))
		return diag->code;
	vector_for_each(draft, &check->drafts)
		if (is_checked(draft) &&
		    judge(check, draft, body_at(check, draft->symbol->address)))
			return diag_no_memory(diag);
	return 0;
}

int drafts_check_merges(struct search *search, struct image *image, size_t first)
{
	const struct specification *specification = search->resolution->specification;
	scoped(merge_check_free) struct merge_check check = {
		search, image, &specification->point,
		.drafts = { .items = search->drafts.items + first,
			    .count = search->drafts.count - first }
	};

	/* These ask for machine code, not for a function of the source. */
	if (!specification->inlines || check.point->kind == POINT_OFFSET ||
	    search->catalog->only_lists)
		return 0;
	name_pattern_init(&check.pattern, check.point->function ?: "");
	return debug_guard(check_bodies, &check, search->diag);
}

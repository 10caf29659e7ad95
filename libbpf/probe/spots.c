/* SPDX-License-Identifier: BSD-2-Clause */
/* Joins what an image's symbols and its DWARF say about where a point of the source code runs. */
#include "base/text.h"
#include "probe/spot.h"

/* The spots of one image: the resolver's, from `first` on. */
struct finder {
	struct resolver *resolver;
	struct image *image;
	const struct specification *specification;
	size_t first;
};

#define for_each_spot(name, finder)                                                                \
	for (struct spot *name = (finder)->resolver->spots.items + (finder)->first;                \
	     (name) < (finder)->resolver->spots.items + (finder)->resolver->spots.count; (name)++)

static int add_spot(struct finder *finder, struct spot spot)
{
	struct resolver *resolver = finder->resolver;
	size_t length;

	spot.image = finder->image;
	spot.role = symbol_role(spot.symbol->name, &length);
	spot.skip_reason = spot.skip_reason ?: spot.symbol->obstacle;
	spot.function = spot.function ?: arena_copy(&resolver->arena, spot.symbol->name, length);
	if (!spot.function || vector_push(&resolver->spots, spot))
		return diag_no_memory(resolver->diag);
	return 0;
}

static int add_places(struct finder *finder)
{
	static const enum graft_site_kind kinds[] = { [DWARF_SITE_ENTRY] = GRAFT_SITE_FUNCTION,
						      [DWARF_SITE_INLINED] = GRAFT_SITE_INLINED,
						      [DWARF_SITE_INSIDE] = GRAFT_SITE_LINE };
	static const char *const doubts[] = {
		[DWARF_SITE_INLINED] =
			"the compiler did not record where that inlined copy is entered, "
			"so its first instruction is probed, once even in an unrolled loop",
		[DWARF_SITE_INSIDE] =
			"the compiler did not record where that line starts, so its first "
			"instruction is probed, once even in an unrolled loop",
	};

	vector_for_each(place, &finder->resolver->places) {
		struct spot spot = { .symbol = image_symbol_at(finder->image, place->address),
				     .address = place->address,
				     .kind = kinds[place->kind],
				     .function = place->function,
				     .place = *place,
				     .doubt = place->is_guess ? doubts[place->kind] : NULL };

		/* Code that no symbol holds was discarded by the linker. */
		if (!spot.symbol ||
		    (dwarf_site_is_inlined(place) && !finder->specification->inlines))
			continue;
		if (add_spot(finder, spot))
			return -ENOMEM;
	}
	return 0;
}

static int add_symbols(struct finder *finder)
{
	const char *pattern = finder->specification->point.function;

	vector_for_each(symbol, &finder->image->symbols) {
		struct spot spot = { .symbol = symbol, .address = symbol->address };

		if (!symbol_matches(pattern, symbol->name))
			continue;
		if (symbol->chosen) {
			struct spot chooser = spot;

			chooser.skip_reason = SKIP_CHOOSER;
			if (add_spot(finder, chooser))
				return -ENOMEM;
			spot.address = symbol->chosen;
			spot.function = symbol->name;
			spot.symbol = image_symbol_at(finder->image, symbol->chosen) ?: symbol;
		}
		if (add_spot(finder, spot))
			return -ENOMEM;
	}
	return 0;
}

static uintptr_t frame_of(const struct spot *spot)
{
	return (uintptr_t)spot->place.frame.words[0];
}

/* At one address: entries first, of which those with DWARF first, then the plainest name. */
static int compare_spots(const void *a, const void *b)
{
	const struct spot *left = a, *right = b;

	if (left->address != right->address)
		return COMPARE(left->address, right->address);
	if (left->kind != right->kind)
		return COMPARE(left->kind, right->kind);
	if (frame_of(left) != frame_of(right))
		return COMPARE(frame_of(right), frame_of(left));
	return COMPARE(left->place.view, right->place.view)
		       ?: COMPARE((uintptr_t)left->symbol, (uintptr_t)right->symbol);
}

/*
 * A function's entry is found once in DWARF, and once for each of its names in each table. And
 * where the linker has kept one of several copies of a function, each copy's unit describes it.
 */
static void merge_repeats(struct finder *finder)
{
	struct resolver *resolver = finder->resolver;
	struct spot *spots = resolver->spots.items + finder->first, *last = NULL;

	sort_items(spots, resolver->spots.count - finder->first, sizeof(*spots), compare_spots);
	for_each_spot(spot, finder) {
		bool coincides = last && last->address == spot->address && last->kind == spot->kind;

		if (coincides && spot->kind == GRAFT_SITE_FUNCTION) {
			last->symbol = spot->symbol;
			last->role = spot->role;
			last->function = spot->function;
			last->skip_reason = last->skip_reason ?: spot->skip_reason;
		} else if (!coincides || frame_of(last) == frame_of(spot)) {
			last = last ? last + 1 : spots;
			*last = *spot;
		}
	}
	resolver->spots.count = last + 1 - resolver->spots.items;
}

static int mark_namesakes(struct finder *finder)
{
	struct resolver *resolver = finder->resolver;

	name_table_free(&resolver->names);
	for_each_spot(spot, finder) {
		const uint32_t *first = name_table_find(&resolver->names, spot->symbol->name);

		if (spot->kind != GRAFT_SITE_FUNCTION)
			continue;
		if (first)
			spot->has_namesake = resolver->spots.items[*first].has_namesake = true;
		else if (name_table_add(&resolver->names, spot->symbol->name,
					spot - resolver->spots.items))
			return diag_no_memory(resolver->diag);
	}
	return 0;
}

static bool is_part(const struct spot *spot)
{
	return spot->kind == GRAFT_SITE_FUNCTION && spot->role == ROLE_PART;
}

/* Every call passes through a function's head, so its part would count some calls twice. */
static int skip_parts(struct finder *finder)
{
	struct resolver *resolver = finder->resolver;
	struct name_table *heads = &resolver->names;

	name_table_free(heads);
	for_each_spot(spot, finder)
		if (!is_part(spot) && name_table_add(heads, spot->function, 0))
			return diag_no_memory(resolver->diag);
	for_each_spot(spot, finder)
		if (is_part(spot) && name_table_find(heads, spot->function))
			spot->skip_reason = SKIP_SPLIT;
	return 0;
}

/* Adds what DWARF says of the point that an entry stands for. Returns 0 or -ENOMEM. */
static int describe_entry(const struct finder *finder, struct spot *spot)
{
	const struct point *point = &finder->specification->point;
	struct debug_info *debug = finder->image->debug;

	/* A symbol can be an alias, whose function has another name in the source. */
	if (!spot->place.unit &&
	    debug_entry_at(debug, spot->address, spot->symbol->name, &spot->place) < 0)
		return -ENOMEM;
	if (spot->kind != GRAFT_SITE_FUNCTION || !spot_has_scope(spot))
		return 0;
	return point->kind == POINT_OFFSET ? debug_move_into(debug, &spot->place, point->offset)
					   : 0;
}

/* Turns a function's entry into the point that was asked for. */
static void move_to_point(const struct point *point, struct spot *spot)
{
	const char *obstacle = NULL;

	if (spot->kind == GRAFT_SITE_INLINED) {
		if (point->kind == POINT_RETURN)
			obstacle = "an inlined copy has no return to probe";
		else if (point->kind == POINT_OFFSET)
			obstacle = "an offset means nothing in an inlined copy";
	} else if (point->kind == POINT_RETURN) {
		spot->kind = GRAFT_SITE_RETURN;
	} else if (point->kind == POINT_OFFSET) {
		spot->kind = GRAFT_SITE_OFFSET;
		spot->address += point->offset;
		if (spot->role != ROLE_FUNCTION && !strchr(point->function, '.'))
			obstacle = "an offset means nothing in a clone, unless the clone is named";
		else if (spot->symbol->size && point->offset >= spot->symbol->size)
			obstacle = "the offset lies beyond the function's end";
	} else if (spot->role != ROLE_FUNCTION) {
		spot->kind = GRAFT_SITE_CLONE;
	}
	spot->skip_reason = spot->skip_reason ?: obstacle;
}

static int find_places(struct finder *finder)
{
	const struct point *point = &finder->specification->point;
	struct debug_info *debug = finder->image->debug;
	struct resolver *resolver = finder->resolver;

	resolver->places.count = 0;
	if (!debug)
		return 0;
	if (point->kind == POINT_LINE)
		return debug_find_line(debug, point->function, point->file, point->line,
				       &resolver->places, resolver->diag);
	return debug_find_functions(debug, point->function, point->file,
				    finder->specification->inlines, &resolver->places,
				    resolver->diag);
}

int spots_find(struct resolver *resolver, struct image *image,
	       const struct specification *specification)
{
	struct finder finder = { resolver, image, specification, resolver->spots.count };
	const struct point *point = &specification->point;

	if (find_places(&finder) || add_places(&finder))
		return resolver->diag->code;
	if (point->kind != POINT_LINE && !point->file && add_symbols(&finder))
		return resolver->diag->code;
	if (resolver->spots.count == finder.first)
		return 0;
	merge_repeats(&finder);
	if (point->kind == POINT_LINE)
		return 0;
	if (mark_namesakes(&finder) || skip_parts(&finder))
		return resolver->diag->code;
	for_each_spot(spot, &finder) {
		if (image->debug && describe_entry(&finder, spot))
			return diag_no_memory(resolver->diag);
		move_to_point(point, spot);
	}
	return 0;
}

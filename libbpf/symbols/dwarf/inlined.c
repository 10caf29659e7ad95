/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the entries of a function's inlined copies.
 *
 * DWARF records one entry address for each copy, but GCC may duplicate the code afterwards, when it
 * unrolls a loop or threads a jump. Each entry, including each duplicate, has a statement in the
 * line table at the position of the function's own declaration. We call that statement a marker,
 * and use the markers to find the duplicates.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/units.h"

/*
 * The copies of one function in one unit, sorted by address, and the statements at the position of
 * its declaration.
 */
struct copies {
	Dwarf_Die *unit;
	struct instance *items;
	size_t count;
	const struct statement *markers, *markers_end;
};

static struct dwarf_site site_of(Dwarf_Die *unit, struct instance *instance)
{
	return (struct dwarf_site){ .kind = DWARF_SITE_INLINED,
				    .address = instance->address,
				    .view = instance->view,
				    .is_guess = !instance->is_marked,
				    .is_shared = instance->is_shared,
				    .may_hide_duplicates = instance->may_hide_duplicates,
				    .function = die_name(&instance->origin),
				    .unit = die_name(unit),
				    .scope = entry_of(&instance->die),
				    .origin = entry_of(&instance->origin),
				    .frame = entry_of(&instance->frame) };
}

static uint64_t position_of(const struct statement *statement)
{
	return (uint64_t)statement->row.line << 32 | statement->row.column;
}

static int compare_statements(const void *a, const void *b)
{
	const struct statement *left = a, *right = b;

	return COMPARE(position_of(left), position_of(right))
		       ?: COMPARE(left->row.address, right->row.address);
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(((const struct instance *)a)->address,
		       ((const struct instance *)b)->address);
}

static int compare_instances(const void *a, const void *b)
{
	const struct instance *left = a, *right = b;

	return COMPARE((uintptr_t)left->origin.addr, (uintptr_t)right->origin.addr)
		       ?: compare_addresses(a, b) ?: COMPARE(left->view, right->view);
}

static const struct statement *first_statement_from(const struct debug_info *info,
						    uint64_t position)
{
	const struct statement *all = info->statements.items;

	return all + PARTITION_POINT(i, info->statements.count, position_of(&all[i]) < position);
}

static bool is_recorded(const struct copies *copies, uint64_t address)
{
	return bsearch(&(struct instance){ .address = address }, copies->items, copies->count,
		       sizeof(*copies->items), compare_addresses);
}

/* A marker that is at a recorded entry, or NULL. One that repeats is preferred. */
static const struct statement *recorded_marker(const struct copies *copies)
{
	const struct statement *found = NULL;

	for (const struct statement *marker = copies->markers; marker < copies->markers_end;
	     marker++)
		if ((!found || !found->repeats) && is_recorded(copies, marker->row.address))
			found = marker;
	return found;
}

/* All statements of a function that a macro defines have the position of its markers. */
static void note_possible_duplicate(const struct copies *copies, const struct line_row *row)
{
	vector_for_each(instance, copies)
		instance->may_hide_duplicates |=
			instance->is_marked &&
			die_covers(&instance->die, row->address, END_EXCLUDED);
}

/* The instances of a template have one position, so a marker may be that of any. */
struct marker_claim {
	const struct line_row *row;
	const void *origin; /* of the function that it belongs to, or NULL */
	bool is_recorded;
};

/* It belongs to the copy that has it as its entry, or else to the innermost that covers it. */
static void find_claim(struct marker_claim *claim, Dwarf_Die *parent, int depth)
{
	const struct line_row *row = claim->row;

	die_for_each_child(child, parent) {
		int tag = dw.tag(&child);
		uint64_t entry;

		if (tag == DW_TAG_inlined_subroutine && !claim->is_recorded &&
		    die_is_declared_at(&child, row->line, row->column)) {
			claim->is_recorded = die_has(&child, DW_AT_GNU_entry_view) &&
					     die_start(&child, &entry) && entry == row->address;
			if (claim->is_recorded || die_covers(&child, row->address, END_INCLUDED))
				claim->origin = die_origin(&child).addr;
		}
		if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) && depth)
			find_claim(claim, &child, depth - 1);
	}
}

static bool is_of_other_instance(Dwarf_Die *unit, struct instance *copy, const struct line_row *row)
{
	struct marker_claim claim = { .row = row };

	if (unit_is_c(unit))
		return false;
	find_claim(&claim, &copy->frame, NESTING_LIMIT);
	return claim.origin && claim.origin != copy->origin.addr;
}

static int add_duplicate(const struct debug_info *info, const struct copies *copies,
			 const struct line_row *row, dwarf_site_list *sites)
{
	struct instance *owner = NULL;
	struct dwarf_site site;
	size_t owners = 0;

	vector_for_each(instance, copies) {
		if (!die_covers(&instance->die, row->address, END_INCLUDED))
			continue;
		if (!instance->is_call)
			return 0;
		owner = instance;
		owners++;
	}
	if (!owner || is_of_other_instance(copies->unit, owner, row))
		return 0;
	site = site_of(copies->unit, owner);
	site.address = row->address;
	site.view = row->view;
	site.is_guess = false;
	/*
	 * The first row of the function's out-of-line code has that position too, and is not a
	 * marker.
	 */
	if (!row->view && (row->is_first || debug_frame_entry(info, &site) == row->address))
		return 0;
	if (owners > 1)
		site.scope = (struct debug_entry){};
	else
		owner->is_superseded = !owner->is_marked;
	return vector_push(sites, site);
}

static int add_duplicates(const struct debug_info *info, struct copies *copies,
			  dwarf_site_list *sites)
{
	Dwarf_Die *origin = &copies->items->origin;
	uint64_t position = die_number(origin, DW_AT_decl_line, 0) << 32 |
			    die_number(origin, DW_AT_decl_column, 0);
	const struct statement *model;

	copies->markers = first_statement_from(info, position);
	copies->markers_end = first_statement_from(info, position + 1);
	model = recorded_marker(copies);
	for (const struct statement *marker = copies->markers;
	     model && marker < copies->markers_end; marker++) {
		if (marker->row.file != model->row.file || is_recorded(copies, marker->row.address))
			continue;
		if (model->repeats)
			note_possible_duplicate(copies, &marker->row);
		else if (add_duplicate(info, copies, &marker->row, sites))
			return -ENOMEM;
	}
	return 0;
}

/* Leaves `info->statements` sorted, or empty if the compiler made no markers. */
static int read_markers(struct debug_info *info, Dwarf_Die *unit)
{
	bool has_markers = false;
	int found;

	info->statements.count = 0;
	vector_for_each(instance, &info->instances)
		has_markers |= instance->is_marked;
	found = has_markers ? unit_read_lines(info, unit) : 0;
	if (found <= 0)
		return found;
	if (unit_read_statements(info, NULL))
		return -ENOMEM;
	vector_sort(&info->statements, compare_statements);
	return 0;
}

int add_inlined_entries(struct debug_info *info, Dwarf_Die *unit, dwarf_site_list *sites)
{
	struct instance *all = info->instances.items;
	size_t total = info->instances.count;

	if (read_markers(info, unit))
		return -ENOMEM;
	sort_items(all, total, sizeof(*all), compare_instances);
	for (size_t first = 0; first < total;) {
		struct copies copies = { .unit = unit, .items = &all[first] };

		for (; first < total && all[first].origin.addr == copies.items->origin.addr;
		     first++)
			copies.count++;
		if (info->statements.count && add_duplicates(info, &copies, sites))
			return -ENOMEM;
		vector_for_each(instance, &copies)
			if (instance->is_call && !instance->is_superseded &&
			    vector_push(sites, site_of(unit, instance)))
				return -ENOMEM;
	}
	return 0;
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Maps an address back to the source: the chain of inlined calls that contains it, and their lines.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/units.h"

enum { FUNCTION_RANGE_LIMIT = 1 << 22 };

/* A lambda or a nested function can be described inside the function around it. */
static int index_functions(struct debug_info *info, Dwarf_Die *parent, int depth)
{
	die_for_each_child(child, parent) {
		struct die_range range = { .die = child };
		Dwarf_Addr base;
		int tag = dw.tag(&child);

		for (ptrdiff_t next = 0;
		     tag == DW_TAG_subprogram &&
		     info->function_ranges.count < FUNCTION_RANGE_LIMIT &&
		     (next = dw.ranges(&child, next, &base, &range.start, &range.end)) > 0;)
			/* The linker leaves a function that it has discarded at address 0. */
			if (range.start && range.start < range.end &&
			    vector_push(&info->function_ranges, range))
				return -ENOMEM;
		if (depth && tag != DW_TAG_inlined_subroutine &&
		    index_functions(info, &child, depth - 1))
			return -ENOMEM;
	}
	return 0;
}

/*
 * A profile asks about one unit thousands of times, so its functions are indexed once. Returns NULL
 * if memory ran out.
 */
static const struct indexed_unit *need_index(struct debug_info *info, Dwarf_Die *unit)
{
	struct indexed_unit indexed = { unit->addr, .first = info->function_ranges.count };

	vector_for_each(known, &info->indexed_units)
		if (known->entry == unit->addr)
			return known;
	if (index_functions(info, unit, NESTING_LIMIT))
		return NULL;
	indexed.count = info->function_ranges.count - indexed.first;
	if (indexed.count)
		sort_items(info->function_ranges.items + indexed.first, indexed.count,
			   sizeof(struct die_range), compare_die_ranges);
	unit_finished(info, unit);
	return vector_push(&info->indexed_units, indexed)
		       ? NULL
		       : &info->indexed_units.items[info->indexed_units.count - 1];
}

/* Moves from a scope to its child that holds the address, if it has one. */
static bool descend(Dwarf_Die *scope, uint64_t address)
{
	die_for_each_child(child, scope) {
		int tag = dw.tag(&child);

		if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
		    die_covers(&child, address, END_EXCLUDED)) {
			*scope = child;
			return true;
		}
	}
	return false;
}

struct row_search {
	uint64_t address;
	struct line_row best;
};

static int consider_row(const struct line_row *row, void *context)
{
	struct row_search *search = context;

	if (row->address <= search->address && row->address >= search->best.address)
		search->best = *row;
	return 0;
}

/* Line 0 is code that belongs to no line. Returns 0 or -ENOMEM. */
static int set_position(struct debug_info *info, uint64_t file, uint32_t line,
			struct graft_source *source)
{
	char path[PATH_MAX];

	line_table_path(&info->lines, file, path);
	if (!line || !*path)
		return 0;
	source->line = line;
	source->file = arena_strdup(&info->arena, path);
	return source->file ? 0 : -ENOMEM;
}

int debug_source_at(struct debug_info *info, uint64_t address, bool with_lines,
		    struct graft_source sources[SOURCE_LIMIT])
{
	struct graft_source *source = sources + SOURCE_LIMIT - 1;
	const struct indexed_unit *indexed;
	struct row_search search = { .address = address };
	const struct die_range *function;
	Dwarf_Die unit, scope;
	int found = debug_unit_at(info, address, &unit);

	if (found <= 0)
		return found;
	indexed = need_index(info, &unit);
	found = indexed && with_lines ? unit_read_lines(info, &unit) : 0;
	if (!indexed || found < 0)
		return -ENOMEM;
	function = indexed->count ? die_range_at(info->function_ranges.items + indexed->first,
						 indexed->count, address)
				  : NULL;
	if (!function)
		return 0;
	/* The outermost comes last, so the list is filled from its end. */
	*source = (struct graft_source){};
	scope = function->die;
	for (int depth = 0; depth < NESTING_LIMIT && source > sources && descend(&scope, address);
	     depth++) {
		if (dw.tag(&scope) != DW_TAG_inlined_subroutine)
			continue;
		if (found && set_position(info, die_number(&scope, DW_AT_call_file, UINT64_MAX),
					  die_number(&scope, DW_AT_call_line, 0), source))
			return -ENOMEM;
		*--source = (struct graft_source){};
		if (dw.diename(&scope))
			source->function = function_name_of(info, &scope).name;
	}
	search.best.address = function->start;
	if (found)
		line_table_for_each_row(&info->lines, consider_row, &search);
	if (found && set_position(info, search.best.file, search.best.line, source))
		return -ENOMEM;
	found = (int)(sources + SOURCE_LIMIT - source);
	memmove(sources, source, found * sizeof(*source));
	return found;
}
#endif

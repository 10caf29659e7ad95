/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds every place where a function is entered: its own code, clones and inlined copies. */
#ifndef GRAFT_NO_DWARF
#include "base/text.h"
#include "dwarf/units.h"

struct function_search {
	struct debug_info *info;
	const char *pattern, *file;
	place_list *places;
	bool may_be_inlined; /* in the unit that is being searched */
};

static bool is_wanted(struct function_search *search, Dwarf_Die *function)
{
	const char *name = die_name(function);
	Dwarf_Die origin, unit;

	if (!*name || !glob_matches(search->pattern, name))
		return false;
	if (!search->file)
		return true;
	origin = die_origin(function);
	unit = die_unit(&origin);
	return unit_read_lines(search->info, &unit) > 0 &&
	       line_table_file_is(&search->info->lines,
				  die_number(function, DW_AT_decl_file, UINT64_MAX), search->file);
}

static struct code_place entry_place(Dwarf_Die *function, uint64_t address)
{
	Dwarf_Die unit = die_unit(function);

	return (struct code_place){ .kind = PLACE_ENTRY,
				    .address = address,
				    .function = die_name(function),
				    .unit = die_name(&unit),
				    .scope = entry_of(function),
				    .frame = entry_of(function) };
}

static int note_function(Dwarf_Die *die, int tag, void *context)
{
	struct function_search *search = context;
	uint64_t address;

	if (tag != DW_TAG_subprogram || die_has(die, DW_AT_declaration))
		return 0;
	if (!die_start(die, &address)) {
		search->may_be_inlined |= is_wanted(search, die);
		return 0;
	}
	if (vector_push(&search->info->functions, *die))
		return -ENOMEM;
	return is_wanted(search, die) ? vector_push(search->places, entry_place(die, address)) : 0;
}

static bool is_declared_at(Dwarf_Die *function, uint64_t line, uint64_t column)
{
	return die_number(function, DW_AT_decl_line, 0) == line &&
	       die_number(function, DW_AT_decl_column, 0) == column;
}

/*
 * GCC makes up calls: from a function's head to the part that it split off, and from one function
 * to another with the same code. It places them at the callee's own declaration. A real call lies
 * there only if one macro defines both functions.
 */
static bool is_call_of_source(Dwarf_Die *copy, Dwarf_Die *caller)
{
	uint64_t line = die_number(copy, DW_AT_call_line, 0);
	uint64_t column = die_number(copy, DW_AT_call_column, 0);

	if (!line || !is_declared_at(copy, line, column) ||
	    die_number(copy, DW_AT_call_file, 0) != die_number(copy, DW_AT_decl_file, 0))
		return true;
	return die_origin(copy).addr != die_origin(caller).addr &&
	       is_declared_at(caller, line, column);
}

static int collect_instances(struct function_search *search, Dwarf_Die *frame, Dwarf_Die *caller,
			     Dwarf_Die *parent, int depth)
{
	die_for_each_child(child, parent) {
		int tag = dw.tag(&child);
		bool is_copy = tag == DW_TAG_inlined_subroutine;
		struct instance instance = { .die = child, .frame = *frame };

		if (is_copy && is_wanted(search, &child) && die_start(&child, &instance.address)) {
			instance.origin = die_origin(&child);
			instance.view = die_number(&child, DW_AT_GNU_entry_view, 0);
			instance.is_call = is_call_of_source(&child, caller);
			instance.is_marked = die_has(&child, DW_AT_GNU_entry_view);
			if (vector_push(&search->info->instances, instance))
				return -ENOMEM;
		}
		if ((is_copy || tag == DW_TAG_lexical_block) && depth < NESTING_LIMIT &&
		    collect_instances(search, frame, is_copy ? &child : caller, &child, depth + 1))
			return -ENOMEM;
	}
	return 0;
}

static int search_unit(struct candidate_unit *unit, void *context)
{
	struct function_search *search = context;
	struct debug_info *info = search->info;

	search->may_be_inlined = unit->borrows;
	info->functions.count = info->instances.count = 0;
	if (unit_for_each_declaration(&unit->die, note_function, search))
		return -ENOMEM;
	if (!search->may_be_inlined)
		return 0;
	vector_for_each(function, &info->functions)
		if (collect_instances(search, function, function, function, 0))
			return -ENOMEM;
	return add_inlined_entries(info, &unit->die, search->places);
}

int debug_find_functions(struct debug_info *info, const char *pattern, const char *file,
			 place_list *places, struct diag *diag)
{
	struct function_search search = {
		.info = info, .pattern = pattern, .file = file, .places = places
	};

	return debug_for_each_unit(info, pattern, search_unit, &search, diag);
}

struct address_search {
	uint64_t address;
	struct code_place *place;
};

static int check_function(Dwarf_Die *die, int tag, void *context)
{
	struct address_search *search = context;
	uint64_t start;

	if (tag != DW_TAG_subprogram || !die_start(die, &start) ||
	    !die_covers(die, search->address, END_EXCLUDED))
		return 0;
	*search->place = entry_place(die, search->address);
	search->place->kind = start == search->address ? PLACE_ENTRY : PLACE_INSIDE;
	return 1;
}

bool debug_place_at(struct debug_info *info, uint64_t address, struct code_place *place)
{
	struct address_search search = { address, place };
	Dwarf_CU *cu = NULL;
	Dwarf_Die unit;

	if (dw.addrdie(info->dwarf, address, &unit) &&
	    unit_for_each_declaration(&unit, check_function, &search))
		return true;
	/* That takes a table of address ranges, which clang does not make. */
	while (debug_next_unit(info, &cu, &unit)) {
		if (die_covers(&unit, address, END_EXCLUDED) &&
		    unit_for_each_declaration(&unit, check_function, &search))
			return true;
		unit_finished(info, &unit);
	}
	return false;
}

enum convention debug_convention(const struct code_place *place)
{
	Dwarf_Die function = die_of(&place->frame), unit = die_unit(&function);
	Dwarf_Attribute attribute;
	bool is_optimised = die_has(&function, DW_AT_call_all_calls) ||
			    die_has(&function, DW_AT_GNU_all_call_sites);

	if (die_number(&function, DW_AT_calling_convention, DW_CC_normal) != DW_CC_normal)
		return CONVENTION_CHANGED;
	if (!unit_is_c(&unit) && !unit_is_cpp(&unit))
		return CONVENTION_DOUBTFUL;
	/* GCC renames a function that it changes. Others change a static one in place. */
	if (is_optimised && !unit_is_from_gcc(&unit) &&
	    !dw.attr_integrate(&function, DW_AT_external, &attribute))
		return CONVENTION_DOUBTFUL;
	return CONVENTION_KEPT;
}

uint64_t debug_frame_entry(const struct code_place *place)
{
	Dwarf_Die function = die_of(&place->frame);
	uint64_t start;

	return die_start(&function, &start) ? start : 0;
}
#endif

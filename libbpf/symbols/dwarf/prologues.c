/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Finds the end of the prologue in a function that was not optimised, where its arguments have been
 * stored in its frame. In optimised code the stores may come later. DWARF does not say whether a
 * function was optimised, so several signs are checked.
 */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/units.h"

static bool starts_in_memory(Dwarf_Attribute *location)
{
	Dwarf_Addr base, start, end;
	Dwarf_Op *ops;
	size_t count;

	return dw.getlocations(location, 0, &base, &start, &end, &ops, &count) <= 0 || !count ||
	       ((ops->atom < DW_OP_reg0 || ops->atom > DW_OP_reg31) && ops->atom != DW_OP_regx &&
		ops[count - 1].atom != DW_OP_stack_value && ops[count - 1].atom != DW_OP_piece);
}

static bool keeps_all_in_memory(Dwarf_Die *scope, int depth)
{
	die_for_each_child(child, scope) {
		int tag = dw.tag(&child);
		Dwarf_Attribute location;

		if (dw.attr(&child, DW_AT_location, &location) && !starts_in_memory(&location))
			return false;
		if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
		    (!depth || !keeps_all_in_memory(&child, depth - 1)))
			return false;
	}
	return true;
}

/* GCC records its options in DW_AT_producer, and the last -O wins. */
static bool was_told_to_optimise(Dwarf_Die *unit)
{
	bool optimises = false;

	for (const char *at = unit_producer(unit); (at = strstr(at, " -O")); at++)
		optimises = at[3] != '0';
	return optimises;
}

struct prologue {
	uint64_t entry, end;
	bool is_marked; /* the compiler flags the row at which it ends */
	bool has_started;
};

/* Without optimisation, GCC gives the prologue one row, and the next starts the body. */
static int note_row(const struct line_row *row, void *context)
{
	struct prologue *prologue = context;

	if (prologue->has_started && (!prologue->is_marked || row->ends_prologue)) {
		prologue->end = row->address;
		return 1;
	}
	prologue->has_started |= row->address == prologue->entry;
	return prologue->has_started && row->ends_prologue;
}

int debug_pass_prologue(struct debug_info *info, struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->frame), unit = die_unit(&function);
	struct prologue prologue = { site->address, .is_marked = !unit_is_from_gcc(&unit) };
	int found;

	if (unit_is_go(&unit) || was_told_to_optimise(&unit) ||
	    is_optimised_without_gcc(&function) || !keeps_all_in_memory(&function, NESTING_LIMIT))
		return 0;
	found = unit_read_lines(info, &unit);
	if (found <= 0)
		return found;
	line_table_for_each_row(&info->lines, note_row, &prologue);
	if (prologue.end <= site->address || !die_covers(&function, prologue.end, END_EXCLUDED))
		return 0;
	site->address = site->body = prologue.end;
	return 1;
}
#endif

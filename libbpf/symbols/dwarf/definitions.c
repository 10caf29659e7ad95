/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Lists the functions that may share their code with a site's. When a compiler or a linker merges
 * functions with identical code, each keeps its own entry, which a mere alias never has. Only gold
 * gives all of them the address of the code, though. GCC gives the others none, and lld gives 0.
 */
#ifndef GRAFT_NO_DWARF
#include "base/distinct.h"
#include "base/text.h"
#include "symbols/dwarf/units.h"

struct definition_walk {
	const struct debug_info *info;
	definition_visitor visit;
	void *context;
};

static int note_definition(Dwarf_Die *die, int tag, void *context)
{
	const struct definition_walk *walk = context;
	struct definition definition;
	bool is_inline;

	if (tag != DW_TAG_subprogram || die_has(die, DW_AT_declaration))
		return 0;
	is_inline = die_has(die, DW_AT_inline);
	/* A header's "extern inline" body may have the name of an alias in the library. */
	if (is_inline && die_flag(die, DW_AT_external))
		return 0;
	definition = (struct definition){ entry_site(die, function_entry(walk->info, die)),
					  die_symbol(die), is_inline };
	return walk->visit(&definition, walk->context);
}

/* The assembler describes every alias as a function. */
static int walk_unit(struct candidate_unit *unit, void *walk)
{
	if (die_number(&unit->die, DW_AT_language, 0) == DW_LANG_Mips_Assembler)
		return 0;
	return unit_for_each_declaration(&unit->die, note_definition, walk);
}

static bool is_from_gold(const struct debug_info *info)
{
	return elf_section_named(info->file, ".note.gnu.gold-version");
}

/* gold drops the symbols of merged static functions, so only their units' ranges tell. */
static int add_overlapping_units(struct debug_info *info, uint64_t address)
{
	const struct die_range *range;

	if (debug_list_unit_ranges(info))
		return -ENOMEM;
	range = die_range_at(info->unit_ranges.items, info->unit_ranges.count, address);
	for (size_t i = range ? range - info->unit_ranges.items + 1 : 0;
	     i-- && info->unit_ranges.items[i].end > address;)
		if (vector_push(&info->units, info->unit_ranges.items[i].die))
			return -ENOMEM;
	return 0;
}

static int compare_units(const void *a, const void *b)
{
	return COMPARE((uintptr_t)((const Dwarf_Die *)a)->addr,
		       (uintptr_t)((const Dwarf_Die *)b)->addr);
}

int debug_definitions_near(struct debug_info *info, const dwarf_site_list *sites,
			   definition_visitor visit, void *context)
{
	struct definition_walk walk = { info, visit, context };
	bool may_overlap = is_from_gold(info);

	info->units.count = 0;
	vector_for_each(site, sites) {
		Dwarf_Die function = die_of(&site->frame);

		if (vector_push(&info->units, die_unit(&function)) ||
		    (may_overlap && add_overlapping_units(info, site->address)))
			return -ENOMEM;
	}
	info->units.count = sort_distinct(info->units.items, info->units.count, sizeof(Dwarf_Die),
					  compare_units);
	vector_for_each(unit, &info->units) {
		if (walk_unit(&(struct candidate_unit){ .die = *unit }, &walk))
			return -ENOMEM;
		unit_finished(info, unit);
	}
	return 0;
}

int debug_definitions_named(struct debug_info *info, const char *symbol, definition_visitor visit,
			    void *context, struct diag *diag)
{
	return debug_for_each_unit(info, symbol, walk_unit,
				   &(struct definition_walk){ info, visit, context }, diag);
}

bool debug_may_merge_units(const struct debug_info *info, const struct dwarf_site *site)
{
	struct cursor tools =
		elf_section_cursor(info->file, elf_section_named(info->file, ".comment"), 0);
	Dwarf_Die function = die_of(&site->frame);

	/* After link-time optimisation, a function's code and its source are in different units. */
	return die_origin(&function).cu != function.cu ||
	       (tools.left && (memmem(tools.at, tools.left, "LLD ", strlen("LLD ")) ||
			       memmem(tools.at, tools.left, "mold ", strlen("mold "))));
}

bool debug_is_rust(const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->frame), unit;

	if (!function.addr)
		return false;
	unit = die_unit(&function);
	return die_number(&unit, DW_AT_language, 0) == DW_LANG_Rust;
}

static bool holds_call(Dwarf_Die *parent, const char *callee, int depth)
{
	die_for_each_child(child, parent) {
		Dwarf_Die target;

		if (die_callee(&child, &target) ? text_equal(die_symbol(&target), callee)
						: depth && holds_call(&child, callee, depth - 1))
			return true;
	}
	return false;
}

struct caller_search {
	const char *callee;
	uint64_t smallest;
};

static int note_caller(Dwarf_Die *die, int tag, void *context)
{
	struct caller_search *search = context;
	Dwarf_Addr base, start, end;

	if (tag == DW_TAG_subprogram && dw.ranges(die, 0, &base, &start, &end) > 0 &&
	    holds_call(die, search->callee, NESTING_LIMIT))
		search->smallest = MIN(search->smallest, end - start);
	return 0;
}

uint64_t debug_smallest_caller(const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->frame), unit = die_unit(&function);
	struct caller_search search = { die_symbol(&function), UINT64_MAX };

	if (!die_has(&function, DW_AT_call_all_calls) &&
	    !die_has(&function, DW_AT_call_all_tail_calls) &&
	    !die_has(&function, DW_AT_GNU_all_call_sites) &&
	    !die_has(&function, DW_AT_GNU_all_tail_call_sites))
		return 0;
	unit_for_each_declaration(&unit, note_caller, &search);
	return search.smallest;
}
#endif

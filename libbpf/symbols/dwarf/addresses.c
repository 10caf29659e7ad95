/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds sites by their addresses, rather than by what the source code calls them. */
#ifndef GRAFT_NO_DWARF
#include "base/text.h"
#include "symbols/dwarf/units.h"

int compare_die_ranges(const void *a, const void *b)
{
	return COMPARE(((const struct die_range *)a)->start, ((const struct die_range *)b)->start);
}

const struct die_range *die_range_at(const struct die_range *ranges, size_t count, uint64_t address)
{
	size_t after = PARTITION_POINT(i, count, ranges[i].start <= address);

	return after && address < ranges[after - 1].end ? &ranges[after - 1] : NULL;
}

int debug_list_unit_ranges(struct debug_info *info)
{
	struct die_range range;
	Dwarf_CU *cu = NULL;
	Dwarf_Addr base;

	if (info->has_unit_ranges)
		return 0;
	info->unit_ranges.count = 0;
	while (debug_next_unit(info, &cu, &range.die)) {
		ptrdiff_t next = 0;

		while ((next = dw.ranges(&range.die, next, &base, &range.start, &range.end)) > 0)
			if (range.start < range.end && vector_push(&info->unit_ranges, range))
				return -ENOMEM;
		unit_finished(info, &range.die);
	}
	vector_sort(&info->unit_ranges, compare_die_ranges);
	info->has_unit_ranges = true;
	return 0;
}

/*
 * Finds the unit in .debug_aranges. dwarf_addrdie() would not do: from elfutils 0.191 it lists the
 * ranges of every unit first, in one call that no budget can stop.
 */
static bool find_indexed_unit(struct debug_info *info, uint64_t address, Dwarf_Die *unit)
{
	Dwarf_Aranges *index;
	Dwarf_Off offset;

	return !dw.getaranges(info->dwarf, &index, NULL) &&
	       !dw.getarangeinfo(dw.getarange_addr(index, address), NULL, NULL, &offset) &&
	       dw.offdie(info->dwarf, offset, unit);
}

int debug_unit_at(struct debug_info *info, uint64_t address, Dwarf_Die *unit)
{
	const struct die_range *range;

	if (find_indexed_unit(info, address, unit) && dw.tag(unit) == DW_TAG_compile_unit &&
	    !die_has(unit, DW_AT_GNU_dwo_id))
		return 1;
	/* Clang writes no such index, and it does not lead to split units. */
	if (debug_list_unit_ranges(info))
		return -ENOMEM;
	range = die_range_at(info->unit_ranges.items, info->unit_ranges.count, address);
	if (range)
		*unit = range->die;
	return range != NULL;
}

struct entry_search {
	const struct debug_info *info;
	uint64_t address;
	const char *symbol;
	struct dwarf_site *site;
};

static int check_function(Dwarf_Die *die, int tag, void *context)
{
	const struct entry_search *search = context;

	if (tag != DW_TAG_subprogram || function_entry(search->info, die) != search->address)
		return 0;
	*search->site = entry_site(die, search->address);
	return 1;
}

/*
 * When GCC merges functions with identical bodies, the entry of the merged one has no addresses, so
 * find it by its name.
 */
static int check_twin(Dwarf_Die *die, int tag, void *context)
{
	const struct entry_search *search = context;
	uint64_t start;

	if (tag != DW_TAG_subprogram || die_has(die, DW_AT_declaration) || die_start(die, &start) ||
	    !text_equal(die_symbol(die), search->symbol))
		return 0;
	*search->site = entry_site(die, search->address);
	return 1;
}

int debug_entry_at(struct debug_info *info, uint64_t address, const char *symbol,
		   struct dwarf_site *site)
{
	struct entry_search search = { info, address, symbol, site };
	Dwarf_Die unit;
	int found = debug_unit_at(info, address, &unit);

	if (found <= 0)
		return found;
	return unit_for_each_declaration(&unit, check_function, &search)
		       ?: unit_for_each_declaration(&unit, check_twin, &search);
}

/*
 * The prologue is the function's first row in the line table, so the body starts at the next
 * statement.
 */
static int note_body(const struct line_row *row, void *context)
{
	struct dwarf_site *entry = context;

	if (row->is_statement && row->address > entry->address)
		entry->body = MIN(entry->body, row->address);
	return 0;
}

int debug_move_into(struct debug_info *info, struct dwarf_site *site, uint64_t offset)
{
	Dwarf_Die function = die_of(&site->frame), unit = die_unit(&function);
	int found = unit_read_lines(info, &unit);

	site->body = UINT64_MAX;
	if (found > 0)
		line_table_for_each_row(&info->lines, note_body, site);
	site->kind = DWARF_SITE_INSIDE;
	site->address += offset;
	/*
	 * Use the last view. An earlier one may be valid only when execution falls through to this
	 * address.
	 */
	site->view = UINT32_MAX;
	return MIN(found, 0);
}
#endif

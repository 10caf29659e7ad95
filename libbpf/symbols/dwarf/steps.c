/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells what single instructions stand for in the source, for sites that have to be guessed. */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/units.h"

bool debug_may_be_rearranged(const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->frame);

	/* rustc does not say whether it has optimised. */
	return is_optimised_without_gcc(&function) || debug_is_rust(site);
}

static int keep_row(const struct line_row *row, void *context)
{
	struct debug_info *info = context;

	return vector_push(&info->rows, *row);
}

static int compare_rows(const void *a, const void *b)
{
	const struct line_row *left = a, *right = b;

	return COMPARE(left->address, right->address) ?: COMPARE(left->view, right->view);
}

static void read_rows(struct debug_info *info, Dwarf_Die *function)
{
	Dwarf_Die unit = die_unit(function);
	int found = unit_read_lines(info, &unit);

	info->unit_of_rows = NULL;
	info->rows.count = 0;
	if (found < 0 || (found && line_table_for_each_row(&info->lines, keep_row, info)))
		libdw_abandon_work();
	vector_sort(&info->rows, compare_rows);
	info->unit_of_rows = function->cu;
}

struct source_position debug_position_at(struct debug_info *info, const struct dwarf_site *site,
					 uint64_t address)
{
	Dwarf_Die function = die_of(&site->frame);
	const struct line_row *rows;
	size_t after;

	if (info->unit_of_rows != function.cu)
		read_rows(info, &function);
	rows = info->rows.items;
	after = PARTITION_POINT(i, info->rows.count, rows[i].address <= address);
	if (!after)
		return (struct source_position){};
	return (struct source_position){ rows[after - 1].file, rows[after - 1].line,
					 rows[after - 1].column };
}

void debug_for_each_range(const struct dwarf_site *site,
			  void (*visit)(uint64_t start, uint64_t end, void *context), void *context)
{
	Dwarf_Die copy = die_of(&site->scope);
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0; (next = dw.ranges(&copy, next, &base, &start, &end)) > 0;)
		visit(start, end, context);
}

struct step_search {
	uint64_t first, second;
	const void *copy; /* the entry whose own variables do not count, or NULL */
};

/* A location that is only a register, memory or a value from the entry shows a move, not a step. */
static bool is_computed(const Dwarf_Op *operations, size_t count)
{
	return count && operations[count - 1].atom == DW_OP_stack_value &&
	       operations->atom != DW_OP_entry_value && operations->atom != DW_OP_GNU_entry_value;
}

static bool is_same_location(const Dwarf_Op *left, const Dwarf_Op *right, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (left[i].atom != right[i].atom || left[i].number != right[i].number)
			return false;
	return true;
}

static bool variable_steps(const struct step_search *search, Dwarf_Die *variable)
{
	Dwarf_Op *operations, *before = NULL, *after = NULL;
	size_t count, count_before = 0, count_after = 0;
	Dwarf_Addr base, start, end;
	Dwarf_Attribute location;
	ptrdiff_t next = 0;

	if (!dw.attr(variable, DW_AT_location, &location))
		return false;
	while ((next = dw.getlocations(&location, next, &base, &start, &end, &operations, &count)) >
	       0) {
		if (start <= search->first && search->first < end) {
			before = operations;
			count_before = count;
		}
		if (start <= search->second && search->second < end) {
			after = operations;
			count_after = count;
		}
	}
	return before && after && is_computed(after, count_after) &&
	       (count_before != count_after || !is_same_location(before, after, count_after));
}

static bool scope_steps(const struct step_search *search, Dwarf_Die *scope, int depth)
{
	die_for_each_child(child, scope) {
		int tag = dw.tag(&child);

		if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
		    variable_steps(search, &child))
			return true;
		if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) && depth &&
		    child.addr != search->copy && die_covers(&child, search->first, END_EXCLUDED) &&
		    scope_steps(search, &child, depth - 1))
			return true;
	}
	return false;
}

bool debug_steps_between(const struct dwarf_site *site, uint64_t first, uint64_t second)
{
	struct step_search search = { first, second,
				      site->kind == DWARF_SITE_INLINED ? die_of(&site->scope).addr
								       : NULL };
	Dwarf_Die function = die_of(&site->frame);

	return scope_steps(&search, &function, NESTING_LIMIT);
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells what single instructions stand for in the source, for sites that have to be guessed. */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/units.h"

bool debug_is_from_gcc(const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->frame), unit = die_unit(&function);

	return unit_is_from_gcc(&unit);
}

bool debug_may_be_rearranged(const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->frame), unit = die_unit(&function);

	if (unit_is_from_gcc(&unit) || unit_is_go(&unit))
		return site->kind == DWARF_SITE_INLINED || site->is_guess || site->is_statement;
	/* rustc does not say whether it has optimised. */
	return is_optimised_without_gcc(&function) || debug_is_rust(site);
}

uint32_t debug_declared_line(const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->scope);

	return die_number(&function, DW_AT_decl_line, 0);
}

bool debug_is_earlier_line(const struct dwarf_site *site, struct source_position other)
{
	return other.file == site->position.file && other.line < site->position.line &&
	       other.line >= debug_declared_line(site);
}

static struct source_position position_of(const struct line_row *row)
{
	return (struct source_position){ row->file, row->line, row->column };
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

/* How many of the unit's rows are at this address or before it. */
static size_t rows_up_to(struct debug_info *info, const struct dwarf_site *site, uint64_t address)
{
	Dwarf_Die function = die_of(&site->frame);

	if (info->unit_of_rows != function.cu)
		read_rows(info, &function);
	return PARTITION_POINT(i, info->rows.count, info->rows.items[i].address <= address);
}

struct source_position debug_position_at(struct debug_info *info, const struct dwarf_site *site,
					 uint64_t address)
{
	size_t count = rows_up_to(info, site, address);

	return count ? position_of(&info->rows.items[count - 1]) : (struct source_position){};
}

static bool counts_for(const struct dwarf_site *site, const struct line_row *row)
{
	Dwarf_Die function = die_of(&site->origin);
	struct source_position at = position_of(row);

	if (site->position.line)
		return !memcmp(&site->position, &at, sizeof(at));
	return !site->may_hide_duplicates || die_is_declared_at(&function, row->line, row->column);
}

int debug_statement_at(struct debug_info *info, const struct dwarf_site *site, uint64_t address)
{
	int view = -1;

	for (size_t i = rows_up_to(info, site, address); i--;) {
		const struct line_row *row = &info->rows.items[i];

		if (row->address != address)
			break;
		if (row->is_statement && counts_for(site, row))
			view = (int)row->view;
	}
	return view;
}

bool debug_goes_back_between(struct debug_info *info, const struct dwarf_site *site, uint64_t first,
			     uint64_t second)
{
	for (size_t i = rows_up_to(info, site, first), end = rows_up_to(info, site, second);
	     i < end; i++)
		if (info->rows.items[i].is_statement &&
		    debug_is_earlier_line(site, position_of(&info->rows.items[i])))
			return true;
	return false;
}

void debug_for_each_range(const struct dwarf_site *site,
			  void (*visit)(uint64_t start, uint64_t end, void *context), void *context)
{
	Dwarf_Die copy = die_of(&site->scope);
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0; (next = dw.ranges(&copy, next, &base, &start, &end)) > 0;)
		visit(start, end, context);
}

static void visit_dead_ends(Dwarf_Die *scope, void (*visit)(uint64_t return_address, void *context),
			    void *context, int depth)
{
	die_for_each_child(child, scope) {
		Dwarf_Attribute attribute;
		Dwarf_Addr address;
		Dwarf_Die callee;

		if (die_callee(&child, &callee)) {
			if (die_flag(&callee, DW_AT_noreturn) &&
			    (dw.attr(&child, DW_AT_call_return_pc, &attribute) ||
			     dw.attr(&child, DW_AT_low_pc, &attribute)) &&
			    !dw.formaddr(&attribute, &address))
				visit(address, context);
		} else if (depth) {
			visit_dead_ends(&child, visit, context, depth - 1);
		}
	}
}

void debug_for_each_dead_end(const struct dwarf_site *site,
			     void (*visit)(uint64_t return_address, void *context), void *context)
{
	Dwarf_Die function = die_of(&site->frame);

	if (function.addr)
		visit_dead_ends(&function, visit, context, NESTING_LIMIT);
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

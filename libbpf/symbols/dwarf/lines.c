/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the sites where a line of source code starts to run. */
#ifndef GRAFT_NO_DWARF
#include "base/text.h"
#include "symbols/dwarf/units.h"

struct line_search {
	struct debug_info *info;
	const char *file;
	uint64_t line;
	uint64_t function_line; /* of the function that must hold the line, or 0 for any */
	const char *function; /* its name, if DWARF does not give that line; or NULL */
	dwarf_site_list *sites;

	/* Of the unit that is being searched. */
	Dwarf_Die *unit;
	uint64_t owner_line; /* of the last function that starts before the line */
};

/* The copy of the line's function that a row belongs to. */
struct scope_search {
	const struct line_search *lines;
	const struct line_row *row;
	Dwarf_Die best;
	bool best_holds_address;
};

static bool starts_before_line(const struct line_search *search, Dwarf_Die *function)
{
	Dwarf_Die origin = die_origin(function);

	/* Older Go does not say. But there a row always belongs to the innermost copy around it. */
	if (unit_is_go(search->unit) && !die_flag(function, DW_AT_decl_line))
		return true;
	if (die_number(function, DW_AT_decl_line, UINT64_MAX) > search->line)
		return false;
	/* The entry is in another unit, whose file numbers cannot be compared with ours. */
	return origin.cu != search->unit->cu ||
	       line_table_file_is(&search->info->lines,
				  die_number(function, DW_AT_decl_file, UINT64_MAX), search->file);
}

static int note_function(Dwarf_Die *die, int tag, void *context)
{
	struct line_search *search = context;
	uint64_t start;

	if (tag != DW_TAG_subprogram || die_has(die, DW_AT_declaration))
		return 0;
	if (die_origin(die).cu == search->unit->cu && starts_before_line(search, die))
		search->owner_line = MAX(search->owner_line, die_number(die, DW_AT_decl_line, 0));
	return die_start(die, &start) ? vector_push(&search->info->functions, *die) : 0;
}

static void consider_scope(struct scope_search *search, Dwarf_Die *scope)
{
	const struct line_search *lines = search->lines;
	const struct line_row *row = search->row;
	bool holds_address = die_covers(scope, row->address, END_EXCLUDED);
	uint64_t start;

	if (!starts_before_line(lines, scope) ||
	    die_number(scope, DW_AT_decl_line, 0) < lines->owner_line)
		return;
	if (die_start(scope, &start) && start == row->address &&
	    die_number(scope, DW_AT_GNU_entry_view, 0) > row->view)
		return;
	if (holds_address || !search->best_holds_address) {
		search->best = *scope;
		search->best_holds_address = holds_address;
	}
}

static void search_scopes(struct scope_search *search, Dwarf_Die *parent, int depth)
{
	die_for_each_child(child, parent) {
		int tag = dw.tag(&child);

		if (tag == DW_TAG_inlined_subroutine &&
		    die_covers(&child, search->row->address, END_INCLUDED))
			consider_scope(search, &child);
		if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
		    depth < NESTING_LIMIT)
			search_scopes(search, &child, depth + 1);
	}
}

/* Go names its flags, and optimises unless it is given -N. */
static bool is_optimised_go(Dwarf_Die *unit)
{
	return unit_is_go(unit) && !strstr(unit_producer(unit), " -N");
}

static bool place_of_row(const struct line_search *search, const struct line_row *row,
			 struct dwarf_site *site)
{
	struct scope_search scopes = { .lines = search, .row = row };

	vector_for_each(function, &search->info->functions) {
		if (!die_covers(function, row->address, END_EXCLUDED))
			continue;
		consider_scope(&scopes, function);
		search_scopes(&scopes, function, 0);
		*site = (struct dwarf_site){
			.kind = DWARF_SITE_INSIDE,
			.address = row->address,
			.view = row->view,
			.position = { row->file, row->line, row->column },
			.is_guess =
				is_optimised_without_gcc(function) || is_optimised_go(search->unit),
			.function = die_name(scopes.best.addr ? &scopes.best : function),
			.unit = die_name(search->unit),
			.scope = entry_of(&scopes.best),
			.frame = entry_of(function),
		};
		return true;
	}
	return false;
}

/* Drops the statements of other lines. */
static void keep_line(const struct line_search *search)
{
	struct debug_info *info = search->info;
	size_t kept = 0;

	vector_for_each(statement, &info->statements)
		if (statement->row.line == search->line &&
		    line_table_file_is(&info->lines, statement->row.file, search->file))
			info->statements.items[kept++] = *statement;
	info->statements.count = kept;
}

/*
 * Returns the column of the line's first statement, or 0 for a macro, all of whose statements have
 * the same column.
 */
static uint32_t first_column(const struct line_search *search)
{
	uint32_t column = UINT32_MAX;

	vector_for_each(statement, &search->info->statements) {
		if (statement->repeats)
			return 0;
		column = MIN(column, statement->row.column);
	}
	return column;
}

/*
 * Returns the index of an equivalent site at or after `first`, or the length of the list if there
 * is none.
 */
static size_t find_known(const dwarf_site_list *sites, size_t first, const struct dwarf_site *site,
			 bool once_per_scope)
{
	for (size_t i = first; i < sites->count; i++) {
		const struct dwarf_site *known = &sites->items[i];

		if (die_of(&known->scope).addr == die_of(&site->scope).addr &&
		    die_of(&known->frame).addr == die_of(&site->frame).addr &&
		    (once_per_scope || known->address == site->address))
			return i;
	}
	return sites->count;
}

static int add_statements(struct line_search *search, bool has_markers)
{
	uint32_t column = has_markers ? first_column(search) : 0;
	dwarf_site_list *sites = search->sites;
	size_t first = sites->count, known;
	struct dwarf_site site;

	vector_for_each(statement, &search->info->statements) {
		if ((column && statement->row.column != column) ||
		    !place_of_row(search, &statement->row, &site) ||
		    (search->function && !text_equal(site.function, search->function)))
			continue;
		site.is_statement = has_markers;
		known = find_known(sites, first, &site, !column);
		if (known == sites->count && vector_push(sites, site))
			return -ENOMEM;
		/*
		 * A later statement of a macro cannot be told from a duplicate of its first
		 * statement.
		 */
		if (has_markers && sites->items[known].address != site.address)
			sites->items[known].is_guess = true;
	}
	return 0;
}

static bool unit_has_file(const struct line_search *search)
{
	for (size_t i = 0; i < search->info->lines.files.count; i++)
		if (line_table_file_is(&search->info->lines, i, search->file))
			return true;
	return false;
}

static int search_unit(struct candidate_unit *unit, void *context)
{
	struct line_search *search = context;
	struct debug_info *info = search->info;
	int found = unit_read_lines(info, &unit->die);
	bool is_selective;

	if (found <= 0 || !unit_has_file(search))
		return MIN(found, 0);
	if (unit_read_statements(info, &is_selective))
		return -ENOMEM;
	keep_line(search);
	if (!info->statements.count)
		return 0;
	search->unit = &unit->die;
	search->owner_line = info->functions.count = 0;
	if (unit_for_each_declaration(&unit->die, note_function, search))
		return -ENOMEM;
	if (search->function_line && search->owner_line > search->function_line)
		return 0;
	/*
	 * When optimising, GCC marks only the start of each statement, and does so in each
	 * duplicate of it, so every mark is a site. Otherwise one pass through a line meets several
	 * marks, and only the first is used.
	 */
	return add_statements(search, is_selective && unit_is_from_gcc(&unit->die));
}

static void *origin_address(const struct dwarf_site *site)
{
	Dwarf_Die scope = die_of(&site->scope);

	return scope.addr ? die_origin(&scope).addr : NULL;
}

static int compare_functions(const void *a, const void *b)
{
	const struct dwarf_site *left = a, *right = b;

	return COMPARE((uintptr_t)die_of(&left->frame).cu, (uintptr_t)die_of(&right->frame).cu)
		       ?: COMPARE((uintptr_t)origin_address(left),
				  (uintptr_t)origin_address(right));
}

/* Where older Go does not say, a function's own entry has the line of its name. */
static uint64_t line_of_entry(struct debug_info *info, const char *function, char path[PATH_MAX])
{
	vector_for_each(entry, &info->entries_found) {
		Dwarf_Die frame = die_of(&entry->frame), unit = die_unit(&frame);
		struct source_position at;

		if (entry->kind != DWARF_SITE_ENTRY || !text_equal(entry->function, function) ||
		    !unit_is_go(&unit))
			continue;
		at = debug_position_at(info, entry, entry->address);
		if (unit_read_lines(info, &unit) < 0)
			libdw_abandon_work();
		line_table_path(&info->lines, at.file, path);
		return at.line;
	}
	return 0;
}

static int search_function(struct debug_info *info, const struct dwarf_site *entry, uint32_t line,
			   dwarf_site_list *sites)
{
	Dwarf_Die scope = die_of(&entry->scope), origin = die_origin(&scope);
	Dwarf_Die home = die_unit(&origin);
	struct candidate_unit unit = { .die = die_unit(&scope) };
	char path[PATH_MAX];
	struct line_search search = { .info = info, .file = path, .sites = sites };
	int found = unit_read_lines(info, &home);

	if (found <= 0)
		return found;
	line_table_path(&info->lines, die_number(&origin, DW_AT_decl_file, UINT64_MAX), path);
	search.function_line = die_number(&origin, DW_AT_decl_line, 0);
	if (!search.function_line) {
		search.function = entry->function;
		search.function_line = line_of_entry(info, entry->function, path);
	}
	if (!search.function_line)
		return 0;
	search.line = search.function_line + line;
	found = search_unit(&unit, &search);
	unit_finished(info, &unit.die);
	return found;
}

int debug_find_line(struct debug_info *info, const char *pattern, const char *file, uint32_t line,
		    dwarf_site_list *sites, struct diag *diag)
{
	struct line_search search = { .info = info, .file = file, .line = line, .sites = sites };
	dwarf_site_list *entries = &info->entries_found;

	if (!pattern)
		return debug_for_each_unit(info, NULL, search_unit, &search, diag);
	entries->count = 0;
	if (debug_find_functions(info, pattern, file, true, entries, diag))
		return diag->code;
	vector_sort(entries, compare_functions);
	vector_for_each(entry, entries) {
		bool is_new = entry == entries->items || compare_functions(entry - 1, entry);

		if (is_new && origin_address(entry) && search_function(info, entry, line, sites))
			return diag_no_memory(diag);
	}
	return 0;
}
#endif

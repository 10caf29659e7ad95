/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds every site where a function is entered: its own code, clones and inlined copies. */
#ifndef GRAFT_NO_DWARF
#include "base/text.h"
#include "symbols/dwarf/units.h"

#define CLANG_VERSION "clang version "

struct function_search {
	struct debug_info *info;
	struct name_pattern pattern;
	const char *file;
	dwarf_site_list *sites;
	bool with_inlined;

	/* Of the unit that is being searched. */
	bool may_be_inlined;
	bool has_scopes; /* its entries have unqualified names, as in C++ and Rust */
};

/* Working out a qualified name is slow, so two cheap tests rule out most functions first. */
static bool is_named_in_scope(struct function_search *search, Dwarf_Die *function)
{
	const struct name_pattern *pattern = &search->pattern;
	struct function_name name;
	const char *symbol;

	if (!pattern->is_open_ended &&
	    strncmp(die_name(function), pattern->stem, strcspn(pattern->stem, "*")) != 0)
		return false;
	symbol = die_linkage_name(function);
	if (symbol && is_mangled(symbol) && !strstr(symbol, pattern->word))
		return false;
	name = function_name_of(search->info, function);
	return name_matches(pattern, name.signature, strlen(name.name));
}

static bool is_named(struct function_search *search, Dwarf_Die *function)
{
	const struct name_pattern *pattern = &search->pattern;
	const char *name = die_name(function);

	if (is_mangled(pattern->text))
		return glob_matches(pattern->text, die_linkage_name(function) ?: name);
	if (!*name)
		return false;
	if (search->has_scopes)
		return is_named_in_scope(search, function);
	if (pattern->is_plain && !strchr(name, '['))
		return glob_matches(pattern->text, name);
	return name_matches(pattern, name, strlen(name));
}

const char *debug_linkage_name(const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->scope);

	return function.addr ? die_linkage_name(&function) : NULL;
}

bool debug_covers(const struct dwarf_site *site, uint64_t address)
{
	Dwarf_Die copy = die_of(&site->scope);

	return copy.addr && die_covers(&copy, address, END_EXCLUDED);
}

static bool is_wanted(struct function_search *search, Dwarf_Die *function)
{
	Dwarf_Die origin, unit;

	if (!is_named(search, function))
		return false;
	if (!search->file)
		return true;
	origin = die_origin(function);
	unit = die_unit(&origin);
	return unit_read_lines(search->info, &unit) > 0 &&
	       line_table_file_is(&search->info->lines,
				  die_number(function, DW_AT_decl_file, UINT64_MAX), search->file);
}

bool debug_is_from_header(struct debug_info *info, const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->scope), origin = die_origin(&function);
	Dwarf_Die unit = die_unit(&origin);
	int found = unit_read_lines(info, &unit);
	char path[PATH_MAX];

	if (found < 0)
		libdw_abandon_work();
	if (found)
		line_table_path(&info->lines, die_number(&origin, DW_AT_decl_file, UINT64_MAX),
				path);
	return found && text_ends_with(path, ".h");
}

bool debug_function_matches(struct debug_info *info, const struct dwarf_site *site,
			    const struct name_pattern *pattern, const char *file)
{
	Dwarf_Die function = die_of(&site->scope), unit = die_unit(&function);
	struct function_search search = { info, *pattern, file,
					  .has_scopes = !unit_is_go(&unit) && !unit_is_c(&unit) };

	return is_wanted(&search, &function);
}

void debug_use_cold_test(struct debug_info *info, cold_test test, const void *context)
{
	info->is_cold = test;
	info->cold_context = context;
}

/* Most compilers list the range with the entry first, but clang 19 lists the cold part first. */
uint64_t function_entry(const struct debug_info *info, Dwarf_Die *function)
{
	Dwarf_Addr base, low, high;
	uint64_t start;

	if (!die_start(function, &start))
		return 0;
	if (!info->is_cold || !die_has(function, DW_AT_ranges) ||
	    !info->is_cold(info->cold_context, start))
		return start;
	for (ptrdiff_t next = 0; (next = dw.ranges(function, next, &base, &low, &high)) > 0;)
		if (!info->is_cold(info->cold_context, low))
			return low;
	return start;
}

struct dwarf_site entry_site(Dwarf_Die *function, uint64_t address)
{
	Dwarf_Die unit = die_unit(function);

	return (struct dwarf_site){ .kind = DWARF_SITE_ENTRY,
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
	address = function_entry(search->info, die);
	if (!address) {
		search->may_be_inlined |= is_wanted(search, die);
		return 0;
	}
	if (vector_push(&search->info->functions, *die))
		return -ENOMEM;
	/* A Go wrapper may have the name of what it calls, but is not that function. */
	if (die_has(die, DW_AT_trampoline) || !is_wanted(search, die))
		return 0;
	return vector_push(search->sites, entry_site(die, address));
}

bool debug_is_same_source(const struct dwarf_site *one, const struct dwarf_site *other)
{
	Dwarf_Die left = die_of(&one->frame), right = die_of(&other->frame);

	if (die_origin(&left).addr == die_origin(&right).addr)
		return true;
	return die_is_declared_at(&left, die_number(&right, DW_AT_decl_line, 0),
				  die_number(&right, DW_AT_decl_column, 0)) &&
	       text_equal(dw.decl_file(&left) ?: "", dw.decl_file(&right) ?: "");
}

/*
 * Whether an inlined copy stands for a call in the source. GCC invents some calls: from a
 * function's head to the part that it split off, and from one function to another with the same
 * code. It gives them the position of the callee's own declaration. A real call has that position
 * only if one macro defines both functions.
 */
static bool is_call_of_source(Dwarf_Die *copy, Dwarf_Die *caller)
{
	uint64_t line = die_number(copy, DW_AT_call_line, 0);
	uint64_t column = die_number(copy, DW_AT_call_column, 0);

	if (!line || !die_is_declared_at(copy, line, column) ||
	    die_number(copy, DW_AT_call_file, 0) != die_number(copy, DW_AT_decl_file, 0))
		return true;
	return die_origin(copy).addr != die_origin(caller).addr &&
	       die_is_declared_at(caller, line, column);
}

/* Whether a variant of a constructor or destructor has inlined another (see is_later_variant()). */
static bool is_inner_variant(struct debug_info *info, Dwarf_Die *copy, uint64_t entry,
			     Dwarf_Die *caller)
{
	const char *inner = die_linkage_name(copy), *outer = die_linkage_name(caller);
	uint64_t start;

	if (!text_equal(die_name(copy), die_name(caller)))
		return false;
	/* GCC describes all variants as one function. Real recursion would test something first. */
	if (die_origin(copy).addr == die_origin(caller).addr)
		return *die_name(copy) == '~' && die_start(caller, &start) && start == entry;
	/* With -Os it describes each, and only the shared one has no symbol. */
	if (outer && !inner)
		return die_is_declared_at(copy, die_number(caller, DW_AT_decl_line, 0),
					  die_number(caller, DW_AT_decl_column, 0));
	return outer && is_later_variant(&info->names.demangler, outer, inner);
}

static bool find_start(const struct debug_info *info, struct instance *instance)
{
	if (info->is_rewritten)
		return die_first_range(&instance->die, &instance->address);
	instance->view = die_number(&instance->die, DW_AT_GNU_entry_view, 0);
	instance->is_marked = die_has(&instance->die, DW_AT_GNU_entry_view);
	return die_start(&instance->die, &instance->address);
}

static int collect_instances(struct function_search *search, Dwarf_Die *frame, Dwarf_Die *caller,
			     Dwarf_Die *parent, bool is_shared, int depth)
{
	die_for_each_child(child, parent) {
		int tag = dw.tag(&child);
		bool is_copy = tag == DW_TAG_inlined_subroutine;
		struct instance instance = { .die = child, .frame = *frame };

		instance.is_shared =
			is_shared || (is_copy && !die_number(&child, DW_AT_call_line, 0));

		if (is_copy && is_wanted(search, &child) && find_start(search->info, &instance)) {
			instance.origin = die_origin(&child);
			instance.is_call =
				is_call_of_source(&child, caller) &&
				!is_inner_variant(search->info, &child, instance.address, caller);
			if (vector_push(&search->info->instances, instance))
				return -ENOMEM;
		}
		if ((is_copy || tag == DW_TAG_lexical_block) && depth < NESTING_LIMIT &&
		    collect_instances(search, frame, is_copy ? &child : caller, &child,
				      instance.is_shared, depth + 1))
			return -ENOMEM;
	}
	return 0;
}

static int search_unit(struct candidate_unit *unit, void *context)
{
	struct function_search *search = context;
	struct debug_info *info = search->info;

	search->may_be_inlined = unit->borrows;
	search->has_scopes = !unit_is_go(&unit->die) && (unit->borrows || !unit_is_c(&unit->die));
	info->functions.count = info->instances.count = 0;
	if (unit_for_each_declaration(&unit->die, note_function, search))
		return -ENOMEM;
	if (!search->with_inlined || !search->may_be_inlined)
		return 0;
	vector_for_each(function, &info->functions)
		if (collect_instances(search, function, function, function, false, 0))
			return -ENOMEM;
	return add_inlined_entries(info, &unit->die, search->sites);
}

int debug_find_functions(struct debug_info *info, const char *pattern, const char *file,
			 bool with_inlined, dwarf_site_list *sites, struct diag *diag)
{
	struct function_search search = {
		.info = info, .file = file, .sites = sites, .with_inlined = with_inlined
	};

	name_pattern_init(&search.pattern, pattern);
	return debug_for_each_unit(info, pattern, search_unit, &search, diag);
}

/*
 * DWARF does not list the members of a parameter pack as parameters, and only some variants of a
 * constructor are passed __vtt_parm.
 */
static bool has_hidden_parameters(Dwarf_Die *function)
{
	Dwarf_Die origin = die_origin(function);

	die_for_each_child(child, &origin)
		if (dw.tag(&child) == DW_TAG_GNU_formal_parameter_pack ||
		    text_equal(die_name(&child), "__vtt_parm"))
			return true;
	return false;
}

enum convention debug_convention(const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->frame), unit = die_unit(&function);

	if (die_number(&function, DW_AT_calling_convention, DW_CC_normal) != DW_CC_normal)
		return CONVENTION_CHANGED;
	if (unit_is_cpp(&unit) ? has_hidden_parameters(&function) : !unit_is_c(&unit))
		return CONVENTION_DOUBTFUL;
	/*
	 * On i386, GCC may pass arguments in registers, and only their DWARF locations show that.
	 */
	if (unit_is_from_gcc(&unit) && die_address_size(&unit) == sizeof(uint32_t))
		return CONVENTION_DOUBTFUL;
	/*
	 * GCC renames a function whose convention it changes. Other compilers change a static
	 * function without renaming it.
	 */
	if (is_optimised_without_gcc(&function) && !die_flag(&function, DW_AT_external))
		return CONVENTION_DOUBTFUL;
	return CONVENTION_KEPT;
}

/* Since version 15, clang marks a function's convention as changed when it drops the result. */
bool debug_result_is_doubtful(const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->frame), unit = die_unit(&function);
	const char *version = strstr(unit_producer(&unit), CLANG_VERSION);
	enum convention convention = debug_convention(site);

	if (convention != CONVENTION_DOUBTFUL)
		return convention == CONVENTION_CHANGED;
	return version && strtol(version + strlen(CLANG_VERSION), NULL, 10) < 15 &&
	       is_optimised_without_gcc(&function) && !die_flag(&function, DW_AT_external);
}

uint64_t debug_frame_entry(const struct debug_info *info, const struct dwarf_site *site)
{
	Dwarf_Die function = die_of(&site->frame);

	return function_entry(info, &function);
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Replaces the rest of this directory in a build without libdw's headers. debug_info_open() always
 * fails there, so most of these functions are never called.
 */
#include "symbols/dwarf/debug_info.h"
#include "symbols/dwarf/frames.h"
#include "symbols/dwarf/unwind_table.h"

#ifdef GRAFT_NO_DWARF
#pragma GCC diagnostic ignored "-Wunused-parameter"

static int refuse(struct diag *diag)
{
	return diag_fail(
		diag, -EOPNOTSUPP,
		"cannot read DWARF: this library was built without it; build it again with "
		"libdw's headers (libdw-dev) installed");
}

int debug_info_open(struct elf_file *file, struct elf_file *program,
		    const struct progress *progress, struct debug_info **info, struct diag *diag)
{
	return refuse(diag);
}

void debug_info_close(struct debug_info *info)
{
}

int frame_is_in_use(struct frame_table *table, struct elf_file *file,
		    const struct calling_convention *calls, uint64_t address, struct diag *diag)
{
	return 0;
}

int unwind_tables_prepare(struct diag *diag)
{
	return refuse(diag);
}

int unwind_table_open_eh_frame(struct unwind_table *table, const struct elf_file *file,
			       const struct frame_layout *layout, struct diag *diag)
{
	return 0;
}

int unwind_table_open_debug_frame(struct unwind_table *table, const struct debug_info *info,
				  const struct frame_layout *layout, struct diag *diag)
{
	return 0;
}

int unwind_table_rule(struct unwind_table *table, uint64_t address, struct frame_rule *rule)
{
	return 0;
}

int unwind_table_step(const struct frame_rule *rule, const struct stack_copy *copy,
		      const struct frame_state *callee, struct frame_state *caller)
{
	return 0;
}

void unwind_table_close(struct unwind_table *table)
{
}

int debug_source_at(struct debug_info *info, uint64_t address, bool with_lines,
		    struct graft_source sources[SOURCE_LIMIT])
{
	return 0;
}

void frame_table_close(struct frame_table *table)
{
}

int debug_guard(int (*work)(void *context), void *context, struct diag *diag)
{
	return work(context);
}

const char *debug_missing_part(struct debug_info *info, uint64_t address)
{
	return NULL;
}

int debug_expect(struct debug_info *info, const char *pattern)
{
	return 0;
}

int debug_find_functions(struct debug_info *info, const char *pattern, const char *file,
			 bool with_inlined, dwarf_site_list *sites, struct diag *diag)
{
	return refuse(diag);
}

int debug_find_line(struct debug_info *info, const char *pattern, const char *file, uint32_t line,
		    dwarf_site_list *sites, struct diag *diag)
{
	return refuse(diag);
}

int debug_entry_at(struct debug_info *info, uint64_t address, const char *symbol,
		   struct dwarf_site *site)
{
	return 0;
}

bool debug_is_from_header(struct debug_info *info, const struct dwarf_site *site)
{
	return false;
}

bool debug_function_matches(struct debug_info *info, const struct dwarf_site *site,
			    const struct name_pattern *pattern, const char *file)
{
	return false;
}

bool debug_is_same_source(const struct dwarf_site *one, const struct dwarf_site *other)
{
	return false;
}

int debug_definitions_near(struct debug_info *info, const dwarf_site_list *sites,
			   definition_visitor visit, void *context)
{
	return 0;
}

int debug_definitions_named(struct debug_info *info, const char *symbol, definition_visitor visit,
			    void *context, struct diag *diag)
{
	return refuse(diag);
}

bool debug_may_merge_units(const struct debug_info *info, const struct dwarf_site *site)
{
	return false;
}

bool debug_is_rust(const struct dwarf_site *site)
{
	return false;
}

uint64_t debug_smallest_caller(const struct dwarf_site *site)
{
	return 0;
}

int debug_move_into(struct debug_info *info, struct dwarf_site *site, uint64_t offset)
{
	return 0;
}

int debug_pass_prologue(struct debug_info *info, struct dwarf_site *site)
{
	return 0;
}

int debug_for_each_result(const struct dwarf_site *site, type_part_visitor visit, void *context)
{
	return 0;
}

const struct expression *debug_frame_address(struct debug_info *info,
					     const struct variable_query *query)
{
	return NULL;
}

void debug_done_with(struct debug_info *info, const struct dwarf_site *site)
{
}

const char *debug_function_name(struct debug_info *info, const struct dwarf_site *site)
{
	return site->function;
}

const char *debug_linkage_name(const struct dwarf_site *site)
{
	return NULL;
}

bool debug_covers(const struct dwarf_site *site, uint64_t address)
{
	return false;
}

void debug_for_each_range(const struct dwarf_site *site,
			  void (*visit)(uint64_t start, uint64_t end, void *context), void *context)
{
}

void debug_for_each_dead_end(const struct dwarf_site *site,
			     void (*visit)(uint64_t return_address, void *context), void *context)
{
}

bool debug_is_from_gcc(const struct dwarf_site *site)
{
	return false;
}

bool debug_may_be_rearranged(const struct dwarf_site *site)
{
	return false;
}

uint32_t debug_declared_line(const struct dwarf_site *site)
{
	return 0;
}

bool debug_is_earlier_line(const struct dwarf_site *site, struct source_position other)
{
	return false;
}

bool debug_goes_back_between(struct debug_info *info, const struct dwarf_site *site, uint64_t first,
			     uint64_t second)
{
	return false;
}

struct source_position debug_position_at(struct debug_info *info, const struct dwarf_site *site,
					 uint64_t address)
{
	return (struct source_position){};
}

int debug_statement_at(struct debug_info *info, const struct dwarf_site *site, uint64_t address)
{
	return -1;
}

bool debug_steps_between(const struct dwarf_site *site, uint64_t first, uint64_t second)
{
	return false;
}

bool debug_has_signature(struct debug_info *info, const struct dwarf_site *site)
{
	return false;
}

struct source_type debug_function_type(const struct dwarf_site *site)
{
	return (struct source_type){};
}

enum convention debug_convention(const struct dwarf_site *site)
{
	return CONVENTION_DOUBTFUL;
}

bool debug_result_is_doubtful(const struct dwarf_site *site)
{
	return true;
}

void debug_use_cold_test(struct debug_info *info, cold_test test, const void *context)
{
}

uint64_t debug_frame_entry(const struct debug_info *info, const struct dwarf_site *site)
{
	return 0;
}

bool debug_variable(struct debug_info *info, const struct variable_query *query,
		    struct variable *variable)
{
	return false;
}

void debug_for_each_local(const struct dwarf_site *site,
			  void (*visit)(const char *name, void *context), void *context)
{
}

int debug_for_each_local_struct(struct debug_info *info, source_type_visitor visit, void *context)
{
	return 0;
}

int debug_find_type(struct debug_info *info, enum type_class class, const char *name,
		    struct source_type *type, struct diag *diag)
{
	return refuse(diag);
}

int debug_find_enumerator(struct debug_info *info, struct enumerator_search *search,
			  struct diag *diag)
{
	return refuse(diag);
}

int debug_unpack_file(struct elf_file *file, const char *path, struct diag *diag)
{
	return refuse(diag);
}

int debug_complete_type(struct debug_info *info, struct source_type *type, struct diag *diag)
{
	return refuse(diag);
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The internals of struct debug_info, and the walks over its compilation units that the files of
 * this directory share.
 */
#pragma once

#include "symbols/dwarf/function_names.h"
#include "symbols/dwarf/line_table.h"

struct candidate_unit {
	Dwarf_Die die;
	uint64_t patterns; /* a bit for each pattern that it may mention, by index modulo 64 */
	bool borrows; /* its entries may take their names from another unit */
};

/* An inlined copy of a function, found in the unit that is being searched. */
struct instance {
	Dwarf_Die die, frame, origin;
	uint64_t address;
	uint32_t view;
	bool is_call; /* the call is in the source; the compiler did not invent it */
	bool is_marked; /* the compiler recorded its entry; otherwise `address` is a guess */
	bool is_shared; /* it, or a copy around it, has no line because it serves several calls */
	bool may_hide_duplicates; /* as in struct dwarf_site */
	bool is_superseded; /* the line table gave a better entry than that guess */
};

struct statement {
	struct line_row row;
	bool repeats; /* the next one is at the same position, as a macro's statements are */
};

struct die_range {
	uint64_t start, end;
	Dwarf_Die die;
};

/* The part of `function_ranges` that belongs to one unit. */
struct indexed_unit {
	const void *entry;
	size_t first, count;
};

struct split_unit {
	const void *skeleton;
	Dwarf_Die die; /* the split unit, or the skeleton if the .dwo file is unusable */
	const char *fault; /* why it is unusable, or NULL */
};

/* Where the symbols put a global variable. Each is an address in the file, or 0. */
struct global_symbol {
	const char *name;
	uint64_t address;
	uint64_t slot; /* the GOT slot that holds its run-time address */
};

struct debug_info {
	Dwarf *dwarf, *supplement;
	VECTOR(struct split_unit) splits;
	uint64_t split_bytes; /* of their files */
	struct elf_file *file;
	const struct elf_file *program;
	/* BOLT has moved the code, and left GCC's entry addresses and views as they were. */
	bool is_rewritten;
	const struct progress *progress;
	cold_test is_cold; /* or NULL */
	const void *cold_context;
	struct line_sections line_sections;
	struct cursor entries, abbreviations, string_offsets, locations, location_lists;

	VECTOR(const char *) patterns;
	size_t patterns_scanned;
	VECTOR(struct candidate_unit) candidates;
	const Dwarf_CU *last_unit; /* that debug_done_with() has counted */
	uint64_t bytes_touched; /* since pages were last dropped */

	VECTOR(struct die_range) unit_ranges; /* sorted; listed on first need */
	bool has_unit_ranges;
	VECTOR(struct indexed_unit) indexed_units; /* those that frames have been named in */
	VECTOR(struct die_range) function_ranges; /* sorted within each unit */
	VECTOR(struct line_row) rows; /* of one unit, by address */
	const Dwarf_CU *unit_of_rows;
	struct global_symbol last_global;
	Dwarf_CFI *exception_frames;
	bool exception_frames_tried;
	/* 1 if .debug_frame is safe to read, -1 if not, and 0 until it has been checked. */
	int described_frames_fitness;

	/* Working memory, kept here because debug_guard() may abandon its users. */
	struct arena arena;
	VECTOR(struct instance) instances;
	VECTOR(struct statement) statements;
	dwarf_site_list entries_found;
	VECTOR(Dwarf_Die) functions, units;
	struct function_names names;
	struct line_table lines;
};

/* A result other than 0 ends the walk and is returned. */
typedef int (*unit_visitor)(struct candidate_unit *unit, void *context);

/* Visits the units that may mention a name that matches; with a NULL pattern, all of them. */
int debug_for_each_unit(struct debug_info *info, const char *pattern, unit_visitor visit,
			void *context, struct diag *diag);

/*
 * Whether functions can be declared inside this entry, in languages other than C. That includes
 * functions, because of lambdas.
 */
bool die_holds_declarations(Dwarf_Die *die, int tag);

/* Visits what a unit declares at its top level and in such entries. */
typedef int (*declaration_visitor)(Dwarf_Die *die, int tag, void *context);
int unit_for_each_declaration(Dwarf_Die *unit, declaration_visitor visit, void *context);

/* The rules of .debug_frame, or NULL. */
Dwarf_CFI *debug_described_frames(struct debug_info *info);

int compare_die_ranges(const void *a, const void *b);

/* Of sorted ranges, the one that holds an address; or NULL. */
const struct die_range *die_range_at(const struct die_range *ranges, size_t count,
				     uint64_t address);

/* Fills `info->unit_ranges`, once. Returns 0 or -ENOMEM. */
int debug_list_unit_ranges(struct debug_info *info);

/* Finds the unit that contains an address. Returns 1, 0 if there is none, or -ENOMEM. */
int debug_unit_at(struct debug_info *info, uint64_t address, Dwarf_Die *unit);

/* Reads the head of a unit's line table into `info->lines`. Returns 1, 0 for none, or -ENOMEM. */
int unit_read_lines(struct debug_info *info, Dwarf_Die *unit);

/*
 * After unit_read_lines(), fills `info->statements` in the table's order. Sets `*is_selective`,
 * unless it is NULL, if any row changes the source position without starting a statement. Returns 0
 * or -ENOMEM.
 */
int unit_read_statements(struct debug_info *info, bool *is_selective);

/* 0 if the function has no code. */
uint64_t function_entry(const struct debug_info *info, Dwarf_Die *function);
struct dwarf_site entry_site(Dwarf_Die *function, uint64_t address);

/* Appends a site for each entry of `info->instances`. Returns 0 or -ENOMEM. */
int add_inlined_entries(struct debug_info *info, Dwarf_Die *unit, dwarf_site_list *sites);

/* Steps `*cu`, which starts as NULL, to the next unit of code. */
bool debug_next_unit(struct debug_info *info, Dwarf_CU **cu, Dwarf_Die *unit);

/* The unit's bytes in .debug_info; none if it lies in a file of its own. */
struct cursor unit_bytes(const struct debug_info *info, Dwarf_Die *unit);

/*
 * Notes that a unit has been read, and drops the file's pages now and then, so that a large file is
 * never all in memory.
 */
void unit_finished(struct debug_info *info, Dwarf_Die *unit);

/* Fills `info->candidates` for all of `info->patterns`. */
int debug_scan(struct debug_info *info, struct diag *diag);

#define SEARCH_STEP "searching debug information"

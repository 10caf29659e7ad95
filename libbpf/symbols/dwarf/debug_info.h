/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What a program's DWARF says: where source code runs, and where its variables are then.
 * Addresses are those of the file. Strings and types last until debug_info_close().
 */
#pragma once

#include <bpf/graft.h>

#include "base/diag.h"
#include "base/progress.h"
#include "base/vector.h"
#include "symbols/names/pattern.h"
#include "symbols/source_type.h"
#include "elf/reader.h"
#include "insn/expression.h"

struct debug_info;

/*
 * `file` holds the DWARF; `program` is the same file or the stripped one that it belongs to. Both
 * are borrowed. Without libdw, at build time or at run time, gives -EOPNOTSUPP.
 */
int debug_info_open(struct elf_file *file, struct elf_file *program,
		    const struct progress *progress, struct debug_info **info, struct diag *diag);
void debug_info_close(struct debug_info *info);

/* DWARF does not say which part of a split function has its entry, so a symbol must. */
typedef bool (*cold_test)(const void *context, uint64_t address);
void debug_use_cold_test(struct debug_info *info, cold_test test, const void *context);

/* Like elf_file_open(), for a file that may be compressed. It has no limits, so trust the file. */
int debug_unpack_file(struct elf_file *file, const char *path, struct diag *diag);

/*
 * Runs `work`. libdw's handler for running out of memory must not return, so it leaves `work` by
 * longjmp(), and this returns -ENOMEM. Work that costs far more than the size of the DWARF explains
 * is abandoned in the same way, with -E2BIG.
 *
 * All the functions below, and all reading of DWARF types, must be called inside `work`. It must
 * not rely on cleanup by scope, which longjmp() skips.
 */
int debug_guard(int (*work)(void *context), void *context, struct diag *diag);

/* Announces a name or glob, so that one pass over the file serves all. Returns 0 or -ENOMEM. */
int debug_expect(struct debug_info *info, const char *pattern);

/*
 * A site is a function's entry, the entry of an inlined copy, or an instruction inside a function.
 */
enum dwarf_site_kind { DWARF_SITE_ENTRY, DWARF_SITE_INLINED, DWARF_SITE_INSIDE };

/* The line is 0 for an instruction that stands for no single place in the source. */
struct source_position {
	uint32_t file, line, column;
};

struct dwarf_site {
	enum dwarf_site_kind kind;
	uint32_t view; /* GCC's location view, which orders source steps at one address */
	uint64_t address;
	struct source_position position; /* of a line's site; else zeroed */
	bool is_guess; /* the compiler did not record where this step of the source starts */
	bool is_statement; /* it is a line, whose start GCC has recorded in optimised code */
	bool is_shared; /* the compiler has merged it from parts of several inlined copies */
	/* A macro defines the function, so duplicates of this entry look like its statements. */
	bool may_hide_duplicates;
	uint64_t body; /* for a site at an offset: where its function's prologue ends; else 0 */
	const char *function;
	const char *unit; /* the source file that was compiled */
	struct debug_entry scope; /* this copy of the function; zeroed if that is ambiguous */
	struct debug_entry origin; /* for an inlined copy: the function that it is a copy of */
	struct debug_entry frame; /* the function whose machine code contains the site */
};

typedef VECTOR(struct dwarf_site) dwarf_site_list;

/*
 * Appends a site for each copy of each matching function. If `file` is not NULL, only functions
 * that are defined in that source file match.
 */
int debug_find_functions(struct debug_info *info, const char *pattern, const char *file,
			 bool with_inlined, dwarf_site_list *sites, struct diag *diag);

/*
 * Appends the sites where a line of `file` runs. If `pattern` is not NULL, `line` counts from the
 * declaration of each matching function.
 */
int debug_find_line(struct debug_info *info, const char *pattern, const char *file, uint32_t line,
		    dwarf_site_list *sites, struct diag *diag);

/* The entry of the function whose symbol is at an address. Returns 1, 0 for none, or -ENOMEM. */
int debug_entry_at(struct debug_info *info, uint64_t address, const char *symbol,
		   struct dwarf_site *site);

/* Whether the site's function is defined in a header. */
bool debug_is_from_header(struct debug_info *info, const struct dwarf_site *site);

/* Whether debug_find_functions() would take the site's function. */
bool debug_function_matches(struct debug_info *info, const struct dwarf_site *site,
			    const struct name_pattern *pattern, const char *file);

/* Whether the code of two sites comes from one definition, as the instances of a template do. */
bool debug_is_same_source(const struct dwarf_site *one, const struct dwarf_site *other);

/* A function of the source. */
struct definition {
	struct dwarf_site site; /* its entry, with the address 0 if DWARF gives it no code */
	const char *symbol;
	bool is_inline; /* the entry only describes what its copies have in common */
};

/* Returns 0 or -ENOMEM. */
typedef int (*definition_visitor)(const struct definition *definition, void *context);

/* Visits the functions of each unit that holds one of the sites. Returns 0 or -ENOMEM. */
int debug_definitions_near(struct debug_info *info, const dwarf_site_list *sites,
			   definition_visitor visit, void *context);

/* Visits the functions of each unit that may define a symbol. NULL stands for every unit. */
int debug_definitions_named(struct debug_info *info, const char *symbol, definition_visitor visit,
			    void *context, struct diag *diag);

/* Whether the site's function may be merged with one that debug_definitions_near() misses. */
bool debug_may_merge_units(const struct debug_info *info, const struct dwarf_site *site);

bool debug_is_rust(const struct dwarf_site *site);

/*
 * The size of the smallest function that calls the site's from the same unit. It is UINT64_MAX if
 * none does, and 0 if the compiler did not record calls.
 */
uint64_t debug_smallest_caller(const struct dwarf_site *site);

/*
 * After a search, returns why the .dwo file for an address could not be used, or NULL. An address
 * of 0 asks about any .dwo file.
 */
const char *debug_missing_part(struct debug_info *info, uint64_t address);

/* As graft_symbolizer__user_sources(). Returns how many there are, or -ENOMEM. */
enum { SOURCE_LIMIT = 64 };
int debug_source_at(struct debug_info *info, uint64_t address, bool with_lines,
		    struct graft_source sources[SOURCE_LIMIT]);

/*
 * Moves a site from a function's entry to the instruction `offset` bytes further. Returns 0 or
 * -ENOMEM.
 */
int debug_move_into(struct debug_info *info, struct dwarf_site *site, uint64_t offset);

/*
 * If the function was not optimised, moves its entry site past the prologue, to where its arguments
 * are stored in its frame. Returns 1 if it moved, 0 if not, or -ENOMEM.
 */
int debug_pass_prologue(struct debug_info *info, struct dwarf_site *site);

/*
 * Call this after reading a site's variables. It lets pages be dropped, so that a large file is
 * never all in memory.
 */
void debug_done_with(struct debug_info *info, const struct dwarf_site *site);

/* The name of a site's function with its scopes, such as "shop::Cart::add". */
const char *debug_function_name(struct debug_info *info, const struct dwarf_site *site);

/* The mangled name of a site's function, which tells overloads apart. NULL if DWARF has none. */
const char *debug_linkage_name(const struct dwarf_site *site);

/* Whether the types of its parameters are known as a pattern spells them. */
bool debug_has_signature(struct debug_info *info, const struct dwarf_site *site);

/* Whether an instruction belongs to the same copy of the function as the site. */
bool debug_covers(const struct dwarf_site *site, uint64_t address);

/* The same for all of its instructions at once: visits the ranges that they lie in. */
void debug_for_each_range(const struct dwarf_site *site,
			  void (*visit)(uint64_t start, uint64_t end, void *context),
			  void *context);

/* Visits the return address of each call in the code around a site that is known not to return. */
void debug_for_each_dead_end(const struct dwarf_site *site,
			     void (*visit)(uint64_t return_address, void *context), void *context);

bool debug_is_from_gcc(const struct dwarf_site *site);

/* Whether the instructions of a site's copy or line may be out of the source's order. */
bool debug_may_be_rearranged(const struct dwarf_site *site);

/* The line that has the name of the site's function, or 0. The site must have a scope. */
uint32_t debug_declared_line(const struct dwarf_site *site);

/* For a line's site: whether a position is above it, in the same function. */
bool debug_is_earlier_line(const struct dwarf_site *site, struct source_position other);

/* Whether a statement of such a position starts after `first`, and by `second`. */
bool debug_goes_back_between(struct debug_info *info, const struct dwarf_site *site, uint64_t first,
			     uint64_t second);

/* What an instruction stands for. It must be in the same unit as the site. */
struct source_position debug_position_at(struct debug_info *info, const struct dwarf_site *site,
					 uint64_t address);

/*
 * The view of the first statement that starts at such an instruction, or -1. For a line, or with
 * `may_hide_duplicates`, only the statements at the site's own position count.
 */
int debug_statement_at(struct debug_info *info, const struct dwarf_site *site, uint64_t address);

/*
 * Whether a variable of the code around a site has another value at `second` than at `first`, as
 * the counter of an unrolled loop has.
 */
bool debug_steps_between(const struct dwarf_site *site, uint64_t first, uint64_t second);

/* The type of a site's function, whose parts are its parameters. */
struct source_type debug_function_type(const struct dwarf_site *site);

/* Visits the results of a Go function. A result other than 0 ends the walk and is returned. */
int debug_for_each_result(const struct dwarf_site *site, type_part_visitor visit, void *context);

/* Whether a function takes its arguments and returns its result as the calling convention says. */
enum convention { CONVENTION_KEPT, CONVENTION_DOUBTFUL, CONVENTION_CHANGED };
enum convention debug_convention(const struct dwarf_site *site);

/* Whether the compiler may have optimised the function's result away, or moved it elsewhere. */
bool debug_result_is_doubtful(const struct dwarf_site *site);

/* The entry of the function whose machine code a site lies in. */
uint64_t debug_frame_entry(const struct debug_info *info, const struct dwarf_site *site);

/* A part of a variable. */
struct piece {
	uint64_t size; /* in bytes; UINT64_MAX for all the rest */
	bool in_memory;
	const struct expression *expression; /* its address, or else its value */
	/* Go changes such a pointer when it moves the stack that it points into. */
	bool is_go_pointer;
};

enum { MAX_PIECES = 12 };

struct variable {
	struct source_type type;
	struct piece pieces[MAX_PIECES];
	size_t piece_count; /* at least one */
	bool is_parameter;
};

/* Puts the whole of it in one place. */
static inline void variable_set(struct variable *variable, bool in_memory,
				const struct expression *expression)
{
	variable->pieces[0] = (struct piece){ UINT64_MAX, in_memory, .expression = expression };
	variable->piece_count = 1;
}

struct variable_query {
	const struct dwarf_site *site; /* its `scope` must be set */
	const char *name;
	const struct architecture *architecture;
	const struct expression *bias; /* what is added to the file's addresses at run time */
	struct arena *arena;
};

/*
 * Finds a variable by name. Returns false if there is none. A variable that was optimised out is
 * found, and has an unknown expression.
 */
bool debug_variable(struct debug_info *info, const struct variable_query *query,
		    struct variable *variable);

/*
 * Returns the canonical frame address, which is the stack pointer before the call. `query->name` is
 * not used.
 */
const struct expression *debug_frame_address(struct debug_info *info,
					     const struct variable_query *query);

/* For messages: visits the names of the site's parameters and local variables. */
void debug_for_each_local(const struct dwarf_site *site,
			  void (*visit)(const char *name, void *context), void *context);

/*
 * Visits the struct that each local variable is or points to, or else its typedef, unless a header
 * of the kernel or the system defines it. A result other than 0 ends the walk and is returned.
 */
typedef int (*source_type_visitor)(struct source_type type, void *context);
int debug_for_each_local_struct(struct debug_info *info, source_type_visitor visit, void *context);

/*
 * Replaces a struct that is only declared with its definition, provided that all definitions of
 * that name have the same size.
 */
int debug_complete_type(struct debug_info *info, struct source_type *type, struct diag *diag);

/*
 * Finds a struct, union, enum or typedef by name. Leaves `*type` alone if there is none, or if its
 * definitions differ in size.
 */
int debug_find_type(struct debug_info *info, enum type_class class, const char *name,
		    struct source_type *type, struct diag *diag);

struct enumerator_search;
int debug_find_enumerator(struct debug_info *info, struct enumerator_search *search,
			  struct diag *diag);

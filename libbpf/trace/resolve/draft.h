/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A draft is a candidate for a site: an address in an image (vmlinux, a module or a user program),
 * with what its symbols and DWARF say about it. drafts.c finds drafts, kernel_drafts.c and
 * user_drafts.c check them, and code.c turns them into sites.
 */
#pragma once

#include "symbols/exits.h"
#include "symbols/flow_graph.h"
#include "symbols/image.h"
#include "symbols/stubs.h"
#include "trace/resolve/resolver.h"

struct draft {
	struct image *image;
	const struct code_symbol *symbol;
	uint64_t address;
	enum graft_site_kind kind;
	enum symbol_role role;
	const char *function;
	struct dwarf_site dwarf; /* zeroed without DWARF */
	bool has_namesake; /* another function has the same name, or may have */
	bool can_join_link;
	int32_t jump_back; /* how far on a loop that starts an inlined copy is closed, or 0 */
	const char *skip_reason;
	const char *doubt; /* why its hits or values may be wrong, or NULL */
	/* Why its function's hits would be wrong, and what to do about it; or NULL. */
	const char *flaw;
	const char *owners; /* "f|g", if those functions were merged into this code */

	/*
	 * These describe a C++ thunk. It is entered with a different `this`, so it counts as a
	 * clone.
	 */
	const struct code_symbol *method; /* the method that it stands for; NULL if no thunk */
	bool method_is_other; /* the function that is sought is only inlined into that method */

	/* The remaining fields describe a return in a user program (see symbols/exits.h). */
	uint64_t entry; /* the function's address */
	struct exit exit;
	bool uses_marks;
	/* This is not an exit, but the hidden draft that marks calls at the entry. */
	bool marks_calls;
};

typedef VECTOR(struct draft) draft_list;

/*
 * The state of resolving one point. It owns all the memory of that work, and must be declared
 * outside debug_guard(), which jumps out of the functions inside it if libdw runs out of memory.
 */
struct search {
	struct resolver *resolver;
	struct resolution *resolution;
	struct catalog *catalog; /* the resolver's */
	struct diag *diag; /* the catalog's */
	bool with_debug;
	struct image *image; /* the user program, the module that was named, or vmlinux */
	draft_list drafts;
	struct site_list entries; /* hidden sites at the entries that returns are paired with */
	dwarf_site_list found;
	struct name_table names;
	instruction_list code; /* of the function whose drafts are being judged */
	struct flow_graph graph;
	import_list imports; /* of the user program, for variants.c */
	draft_list checked; /* what guesses.c is replacing the drafts by */
	draft_list neighbours; /* the drafts in the code of one function */
	struct name_table modules; /* those that have a matching symbol */
	VECTOR(const char *) loaded_modules;
	/* One that may have inlined the point, but has no DWARF; "" for any; or NULL. */
	const char *unsearched_module;
};

static inline bool draft_has_scope(const struct draft *draft)
{
	return draft->dwarf.scope.words[0] != NULL;
}

/* The drafts in the code of the same symbol as one of them. The result borrows their memory. */
static inline draft_list drafts_in_host(const draft_list *drafts, size_t index)
{
	const struct code_symbol *host = drafts->items[index].symbol;
	size_t first = index, end = index;

	while (first && drafts->items[first - 1].symbol == host)
		first--;
	while (end < drafts->count && drafts->items[end].symbol == host)
		end++;
	return (draft_list){ .items = &drafts->items[first], .count = end - first };
}

/* A Go program may contain C too. Only Go's names have a package, and so a dot. */
static inline bool draft_is_go(const struct draft *draft)
{
	return draft->image->is_go && strchr(draft->symbol->name, '.');
}

/*
 * Go's register ABI, or NULL if the function does not use it. Functions in Go's assembly language,
 * whose names have ".abi0", still pass everything on the stack.
 */
static inline const struct go_convention *draft_go_convention(const struct draft *draft)
{
	const struct image *image = draft->image;

	if (!image->has_go_registers || !image->architecture || !image->architecture->calls ||
	    !draft_is_go(draft) || strstr(draft->symbol->name, ".abi0"))
		return NULL;
	return image->architecture->calls->go;
}

/* Whether it lies in code that the compiler has copied into another function. */
static inline bool dwarf_site_is_inlined(const struct dwarf_site *dwarf)
{
	return dwarf->scope.words[0] != dwarf->frame.words[0];
}

/* Makes the code around a draft readable. Returns 1, 0 if no file has it, or an error. */
static inline int draft_open_code(struct search *search, const struct draft *draft)
{
	return draft->image->kind == IMAGE_USER
		       ? 1
		       : kernel_code_open(search->catalog, draft->image, draft->address);
}

/* drafts.c: opens an image, and appends a draft for each place where the point runs in it. */
int drafts_find_in(struct search *search, struct image key, struct image **image);

/* modules.c: the same for the module that module= names. */
int drafts_find_in_module(struct search *search, const char *given);

/* The same for each loaded module that may hold the point, after vmlinux. */
int drafts_find_in_modules(struct search *search);

/*
 * For listing: visits each draft that can be probed. code_expect() must have been called. The
 * kernel's DWARF is not read unless vmlinux= names it. A visitor's failure ends the walk.
 */
typedef int (*draft_visitor)(const struct draft *draft, void *context);
int code_for_each_draft(struct resolver *resolver, struct resolution *resolution,
			draft_visitor visit, void *context);

/*
 * merges.c: sets `flaw` in the drafts whose code also serves a function that the point does not
 * name. Those of `image` start at index `first`.
 */
int drafts_check_merges(struct search *search, struct image *image, size_t first);

/* kernel_drafts.c: sets `skip_reason` in each draft that the kernel would refuse to probe. */
int drafts_check_with_kernel(struct search *search);

/* prototypes.c: sets `has_namesake` where the prototype in BTF may be another function's. */
int drafts_check_prototypes(struct search *search);

/*
 * user_drafts.c: moves or skips drafts to suit the machine code, and replaces each return by the
 * function's exits.
 */
int drafts_fit_to_code(struct search *search);

/*
 * variants.c: skips the C++ thunks, constructors and destructors that would count a call twice. It
 * must run before drafts_fit_to_code().
 */
int drafts_skip_wrappers(struct search *search);

/* Whether that applies to this search. A mangled name, a line or an offset means only one place. */
bool drafts_may_be_wrappers(const struct search *search, const struct image *image);

/* Puts the instructions around a draft into `search->code`, or none if they cannot be decoded. */
int draft_decode_host(struct search *search, const struct draft *draft);

/* Builds `search->graph` for the function whose code a draft lies in. */
int draft_build_graph(struct search *search, const struct draft *draft);

/*
 * guesses.c: moves, multiplies or finds flaws in the drafts whose addresses DWARF does not give, or
 * not clearly. It must run before drafts_fit_to_code().
 */
int drafts_check_guesses(struct search *search);

/*
 * witnesses.c: lifts the flaw of each draft that has `jump_back`, if another copy shows that the
 * loop is its function's own.
 */
int drafts_find_witnesses(struct search *search);

/*
 * loops.c: appends the hidden sites that an entry needs if a loop leads back to it, or skips the
 * entry. It looks at the sites from index `first` on.
 */
int sites_guard_loops(struct search *search, size_t first);

/* The same for the inlined copies whose drafts have `jump_back`. Draft i belongs to site i. */
int sites_guard_copies(struct search *search);

/* prologues.c: moves an entry past its prologue, if a value needs that and the code allows it. */
int draft_pass_prologue(struct search *search, struct draft *draft);

/* For a return in a user program, sets the site's exit test and facts. Returns 0 or -ENOMEM. */
int draft_describe_exit(const struct draft *draft, struct arena *arena, struct graft_site *site);

void kernel_limits_free(struct kernel_limits *limits);

/* Sites that are skipped for these reasons lose no calls, so the user gets no notice of them. */
#define SKIP_SPLIT "it is the rest of a function whose entry is probed"
#define SKIP_WRAPPER "it runs another variant of the same function, which is probed"
#define SKIP_CHOOSER "it only chooses the code of an indirect function"

/* SPDX-License-Identifier: BSD-2-Clause */
/* A draft: a place in an image, on its way to becoming a site. */
#pragma once

#include "symbols/exits.h"
#include "symbols/image.h"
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
	const char *skip_reason;
	const char *doubt; /* why its hits or values may be wrong, or NULL */

	/* Of a C++ thunk. It is entered with another `this`, so its role is that of a clone. */
	const struct code_symbol *method; /* which it stands for; NULL for any other draft */
	bool method_is_other; /* the function that is sought is only inlined into that method */

	/* Of a return in a user program. */
	uint64_t entry; /* the function's address */
	struct exit exit;
	bool uses_marks;
	bool marks_calls; /* it is no exit, but the hidden draft at the entry */
};

typedef VECTOR(struct draft) draft_list;

/*
 * The work on one specification. It holds all of that work's memory, and lies in a frame outside
 * debug_guard(), which abandons the frames inside it if libdw runs out of memory.
 */
struct search {
	struct resolver *resolver;
	struct resolution *resolution;
	struct catalog *catalog; /* the resolver's */
	struct diag *diag; /* and its */
	bool with_debug;
	struct image *image; /* the user program, the module that was named, or vmlinux */
	draft_list drafts;
	struct site_list entries; /* hidden ones, for the returns that want them */
	dwarf_site_list found;
	struct name_table names;
};

static inline bool draft_has_scope(const struct draft *draft)
{
	return draft->dwarf.scope.words[0] != NULL;
}

/* A Go program may hold C too, whose names have no package. */
static inline bool draft_is_go(const struct draft *draft)
{
	return draft->image->is_go && strchr(draft->symbol->name, '.');
}

/* NULL unless the function follows it. Go's assembly language has kept to the stack. */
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

/* Appends the drafts that the specification stands for in an image. */
int drafts_find(struct search *search, struct image *image);

/*
 * For listing: visits the drafts of an announced specification that can be probed. The kernel's
 * DWARF is not read unless vmlinux= names it. A visitor's failure ends the walk.
 */
typedef int (*draft_visitor)(const struct draft *draft, void *context);
int code_for_each_draft(struct resolver *resolver, struct resolution *resolution,
			draft_visitor visit, void *context);

/* Gives the drafts that the kernel forbids their reasons. */
int drafts_check_with_kernel(struct search *search);

/* Marks the drafts that cannot rely on their prototype in the kernel's BTF as having a namesake. */
int drafts_check_prototypes(struct search *search);

/* In a user program: moves or skips drafts as their code needs, and turns returns into exits. */
int drafts_fit_to_code(struct search *search);

/* Before that, leaves out the C++ thunks, constructors and destructors that would repeat a hit. */
int drafts_skip_wrappers(struct search *search);

/* Whether it does so for this search. A mangled name, a line or an offset means just one place. */
bool drafts_may_be_wrappers(const struct search *search, const struct image *image);

/* Moves an entry past its prologue, if a value needs that and the code allows it. */
int draft_pass_prologue(struct search *search, struct draft *draft);

/* For a return in a user program. Returns 0 or -ENOMEM. */
int draft_describe_exit(const struct draft *draft, struct arena *arena, struct graft_site *site);

void kernel_limits_free(struct kernel_limits *limits);

/* These leave no call out, so they need no notice. */
#define SKIP_SPLIT "it is the rest of a function whose entry is probed"
#define SKIP_WRAPPER "it runs another variant of the same function, which is probed"
#define SKIP_CHOOSER "it only chooses the code of an indirect function"

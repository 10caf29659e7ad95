/* SPDX-License-Identifier: BSD-2-Clause */
/* A spot: a place in an image, on its way to becoming a site. */
#pragma once

#include "probe/exits.h"
#include "probe/image.h"

struct spot {
	struct image *image;
	const struct code_symbol *symbol;
	uint64_t address;
	enum graft_site_kind kind;
	enum symbol_role role;
	const char *function;
	struct dwarf_site place; /* zeroed without DWARF */
	bool has_namesake; /* another function has the same name, or may have */
	bool is_ftrace_entry;
	const char *skip_reason;
	const char *doubt; /* why its hits or values may be wrong, or NULL */

	/* Of a return in a user program. */
	uint64_t entry; /* the function's address */
	struct exit exit;
	bool uses_marks;
	bool marks_calls; /* it is no exit, but the hidden spot at the entry */
};

static inline bool spot_has_scope(const struct spot *spot)
{
	return spot->place.scope.words[0] != NULL;
}

/* Whether it lies in code that the compiler has copied into another function. */
static inline bool dwarf_site_is_inlined(const struct dwarf_site *place)
{
	return place->scope.words[0] != place->frame.words[0];
}

/* Appends to `resolver->spots` the places in an image that a specification stands for. */
int spots_find(struct resolver *resolver, struct image *image,
	       const struct specification *specification);

/* Gives the spots that the kernel forbids their reasons. */
int spots_check_with_kernel(struct resolver *resolver);

/* Marks the spots that cannot rely on their prototype in the kernel's BTF as having a namesake. */
int spots_check_prototypes(struct resolver *resolver);

/* In a user program: moves or skips spots as their code needs, and turns returns into exits. */
int spots_fit_to_code(struct resolver *resolver);

/* For such a return. Returns 0 or -ENOMEM. */
int spot_describe_exit(const struct spot *spot, struct arena *arena, struct exit_test *test);

void kernel_limits_free(struct kernel_limits *limits);

/* These leave no call out, so they need no notice. */
#define SKIP_SPLIT "it is the rest of a function whose entry is probed"
#define SKIP_CHOOSER "it only chooses the code of an indirect function"

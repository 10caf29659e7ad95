/* SPDX-License-Identifier: BSD-2-Clause */
/* A spot: a place in an image, on its way to becoming a site. */
#pragma once

#include "probe/image.h"

struct spot {
	struct image *image;
	const struct code_symbol *symbol;
	uint64_t address;
	enum graft_site_kind kind;
	enum symbol_role role;
	const char *function;
	struct code_place place; /* zeroed without DWARF */
	bool has_namesake; /* another symbol has the same name */
	bool is_ftrace_entry;
	const char *skip_reason;
	const char *doubt; /* why its hits or values may be wrong, or NULL */
};

static inline bool spot_has_scope(const struct spot *spot)
{
	return spot->place.scope.words[0] != NULL;
}

/* Whether it lies in code that the compiler has copied into another function. */
static inline bool place_is_inlined(const struct code_place *place)
{
	return place->scope.words[0] != place->frame.words[0];
}

/* Appends to `resolver->spots` the places in an image that a specification stands for. */
int spots_find(struct resolver *resolver, struct image *image,
	       const struct specification *specification);

/* Gives the spots that the kernel forbids their reasons. */
int spots_check_with_kernel(struct resolver *resolver);

/* The same in a user program. */
void spots_check_instructions(spot_list *spots);

void kernel_limits_free(struct kernel_limits *limits);

/* These leave no call out, so they need no notice. */
#define SKIP_SPLIT "it is the rest of a function whose entry is probed"
#define SKIP_CHOOSER "it only chooses the code of an indirect function"

/* SPDX-License-Identifier: BSD-2-Clause */
/* GCC moves a function's rarely run branches into a cold part, far from the rest. */
#pragma once

#include "symbols/image.h"

/* Whether a symbol says that the address lies in a cold part. */
bool is_cold_part(const struct image *image, uint64_t address);

/*
 * Finds the cold part of the function that has the code `hot`, although no instruction may name it.
 * Without symbols it can mistake another function for that. Returns 1, 0 or an error.
 */
int cold_part_guess(struct image *image, struct code_range hot, struct code_range *cold,
		    struct diag *diag);

/* A function's code, in the order of its addresses. */
struct function_parts {
	struct code_range items[2];
	size_t count;
	uint64_t entry;
};

/* Completes one part with the other, if the DWARF of the site's function has just those two. */
struct function_parts function_parts_of(struct code_range part, const struct dwarf_site *site);

/* SPDX-License-Identifier: BSD-2-Clause */
/* A compiler may move a function's rarely run branches into a cold part, far from the rest. */
#pragma once

#include "symbols/image.h"

/* Whether a symbol says that the address lies in a cold part. */
bool is_cold_part(const struct image *image, uint64_t address);

/* Without a symbol, it may be another function. Most linkers put cold code first. */
enum cold_evidence { COLD_NONE, COLD_UNLIKELY, COLD_LIKELY, COLD_NAMED };

/*
 * Finds the cold part of the function that has the code `hot`, although no instruction may name it.
 * Returns one of the above, or an error.
 */
int cold_part_find(struct image *image, struct code_range hot, struct code_range *cold,
		   struct diag *diag);

/* A function's code, in the order of its addresses. */
struct function_parts {
	struct code_range items[2];
	size_t count;
	uint64_t entry;
};

/* In a program, completes one part with the other if the site's DWARF has just those two. */
struct function_parts function_parts_of(const struct image *image, struct code_range part,
					const struct dwarf_site *site);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A compiler may move a function's rarely run branches into a cold part, far from the rest. Clang
 * can make several.
 */
#pragma once

#include "symbols/image.h"

/* Whether a symbol says that the address lies in a cold part. */
bool is_cold_part(const struct image *image, uint64_t address);

enum { COLD_PART_LIMIT = 1024 };

/* Without a symbol, it may be another function. Most linkers put cold code first. */
enum cold_evidence { COLD_NONE, COLD_UNLIKELY, COLD_LIKELY, COLD_NAMED };

/*
 * Finds the cold part of the function that has the code `hot`, although no instruction may name it.
 * Given a cold part, it finds the next. Returns one of the above, or an error.
 */
int cold_part_find(struct image *image, struct code_range hot, struct code_range *cold,
		   struct diag *diag);

/* A function's code, in the order of its addresses. */
struct function_parts {
	VECTOR(struct code_range) ranges;
	uint64_t entry;
};

/* In a program, completes one part with the others that DWARF gives. Returns 0 or -ENOMEM. */
int function_parts_find(struct function_parts *parts, const struct image *image,
			struct code_range part, const struct dwarf_site *site);

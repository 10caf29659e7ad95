/* SPDX-License-Identifier: BSD-2-Clause */
/* Rewrites the BTF of externs, which the kernel accepts only if they look like definitions. */
#pragma once

#include "btf/types.h"
#include "parse/parser.h"

/* The IDs of the DATASECs .kconfig and .ksyms, or 0 for one that is absent. */
struct extern_sections {
	uint32_t kconfig, ksyms;
};

struct extern_sections extern_sections_of(const struct btf *btf);

/*
 * Turns the declarations in both sections into definitions. `indices` maps names to indices in the
 * description's `externs`. This adds types, so any pointer into the BTF becomes invalid.
 */
int extern_sections_define(struct parser *parser, const struct extern_sections *sections,
			   const struct name_table *indices);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The BTF of externs, which the kernel accepts only once it looks like that of definitions. */
#pragma once

#include "btf/types.h"
#include "parse/parser.h"

/* The IDs of the two DATASECs, or 0. */
struct extern_sections {
	uint32_t kconfig, ksyms;
};

struct extern_sections extern_sections_of(const struct btf *btf);

/*
 * `indices` maps names to indices in the description's `externs`. This adds types, so any pointer
 * into the BTF becomes invalid.
 */
int extern_sections_define(struct parser *parser, const struct extern_sections *sections,
			   const struct name_table *indices);

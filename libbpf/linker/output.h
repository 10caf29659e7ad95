/* SPDX-License-Identifier: BSD-2-Clause */
/* Builds the output from a plan. Nothing here changes the plan, so a failure can be retried. */
#pragma once

#include "elf/writer.h"
#include "linker/plan.h"

/* Fills `sections`, which is zeroed and indexed like the plan's, with memory from `arena`. */
int linker_contents(const struct linker_plan *plan, struct elf_new_section *sections,
		    struct arena *arena, struct diag *diag);

/* The output's types and records. Both are the caller's to free, and NULL if there are none. */
struct linker_types {
	struct btf *btf;
	struct btf_ext *ext;
};

int linker_types(const struct linker_plan *plan, struct linker_types *types, struct diag *diag);

/* ids[INPUT][ID] is the ID in the output of that input's type. */
typedef uint32_t *const *linker_id_maps;

/* The steps of linker_types() that follow the copying of types: the DATASECs, and .BTF.ext. */
int linker_data_sections(const struct linker_plan *plan, linker_id_maps ids, struct btf *btf,
			 struct diag *diag);
int linker_records(const struct linker_plan *plan, linker_id_maps ids, struct linker_types *types,
		   struct diag *diag);

/* The global that an input's VAR or FUNC describes, or NULL. */
const struct linker_global *linker_global_of(const struct linker_plan *plan,
					     const struct linker_input *input, uint32_t id);

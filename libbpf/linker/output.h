/* SPDX-License-Identifier: BSD-2-Clause */
/* Carrying out a plan. Nothing here changes the plan or its inputs, so it can be tried again. */
#pragma once

#include "elf/writer.h"
#include "linker/plan.h"

/* Fills `sections`, which is zeroed and indexed like the plan's, with memory from `arena`. */
int link_contents(const struct link_plan *plan, struct elf_new_section *sections,
		  struct arena *arena, struct diag *diag);

/* The output's types and records. Both are the caller's to free, and NULL if there are none. */
struct link_types {
	struct btf *btf;
	struct btf_ext *ext;
};

int link_types(const struct link_plan *plan, struct link_types *types, struct diag *diag);

/* For each input, by its place in the plan: what each of its type IDs has become. */
typedef uint32_t *const *link_id_maps;

/* The steps of link_types() that follow the copying of types: the DATASECs, and .BTF.ext. */
int link_data_sections(const struct link_plan *plan, link_id_maps ids, struct btf *btf,
		       struct diag *diag);
int link_records(const struct link_plan *plan, link_id_maps ids, struct link_types *types,
		 struct diag *diag);

/* The global that an input's VAR or FUNC describes, or NULL. */
const struct link_global *link_global_of(const struct link_plan *plan,
					 const struct link_input *input, uint32_t id);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The plan of the output: where each input's sections go, and what each of its symbols resolves to.
 * Every conflict between inputs is found here, as each is added. No bytes are copied until
 * output.h.
 */
#pragma once

#include "linker/input.h"

struct output_section {
	struct elf_section header; /* its data is only that of its first piece */
	const struct linker_input *origin; /* of that piece */
	size_t relocation_count;
	uint32_t symbol; /* the one that stands for the section, or 0 */
};

/* A name that all inputs share. */
struct linker_global {
	/* The strongest definition so far or, if there is none, the first declaration. */
	const struct linker_input *input;
	const struct input_symbol *source;
	uint32_t symbol; /* in the output */
};

/* A zeroed plan is empty. Sections and symbols are indexed as in ELF, from a null one. */
struct linker_plan {
	VECTOR(const struct linker_input *) inputs;
	VECTOR(struct output_section) sections;
	VECTOR(struct elf_symbol) symbols;
	VECTOR(struct linker_global) globals;
	struct name_table section_names, global_names;
	uint32_t record_sizes[BTF_EXT_PARTS];
	bool big_endian;
};

/* Makes an empty plan ready for inputs. */
int linker_plan_start(struct linker_plan *plan, struct diag *diag);

/* The input must outlive the plan. After a failure, the plan is good only for being freed. */
int linker_plan_add(struct linker_plan *plan, struct linker_input *input, struct diag *diag);
void linker_plan_free(struct linker_plan *plan);

/* The part of linker_plan_add() that follows the placing of sections. */
int linker_plan_symbols(struct linker_plan *plan, struct linker_input *input, struct diag *diag);

static inline bool symbol_is_defined(const struct input_symbol *symbol)
{
	return symbol->elf.section != SHN_UNDEF;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The plan of the output: where the sections of each input go, and what each of its symbols
 * resolves to. Every conflict between inputs is found here, as each one is added. No bytes are
 * copied until the functions of output.h run.
 */
#pragma once

#include "linker/input.h"

struct output_section {
	struct elf_section header; /* `data` points only to the first input's part */
	const struct linker_input *origin; /* the first input that has this section */
	size_t relocation_count;
	uint32_t symbol; /* the index of its STT_SECTION symbol, or 0 */
};

/* A global symbol, which all inputs that use its name share. */
struct linker_global {
	/* The strongest definition so far or, if there is none, the first declaration. */
	const struct linker_input *input;
	const struct input_symbol *source;
	uint32_t symbol; /* its index in the output's symbols */
};

/* A zeroed plan is empty. As in ELF, entry 0 of `sections` and of `symbols` is a null entry. */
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

/* Adds an input, which must outlive the plan. After a failure, the plan can only be freed. */
int linker_plan_add(struct linker_plan *plan, struct linker_input *input, struct diag *diag);
void linker_plan_free(struct linker_plan *plan);

/* The part of linker_plan_add() that follows the placing of sections. */
int linker_plan_symbols(struct linker_plan *plan, struct linker_input *input, struct diag *diag);

static inline bool symbol_is_defined(const struct input_symbol *symbol)
{
	return symbol->elf.section != SHN_UNDEF;
}

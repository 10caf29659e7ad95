/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * One object that was given to the linker: a checked copy of the parts that reach the output.
 * Every index, offset and ID in it is known to be in range.
 */
#pragma once

#include "base/hash.h"
#include "base/text.h"
#include "btf/ext.h"
#include "elf/reader.h"

/* The relocations of data, which <elf.h> may not know. */
enum { RELOCATION_ABSOLUTE_64 = 2, RELOCATION_ABSOLUTE_32 = 3 };

/* BTF describes sections with 32-bit sizes and offsets. */
#define LINKER_SECTION_LIMIT UINT32_MAX

struct input_section {
	struct elf_section header; /* all zero if the section is dropped */
	struct elf_relocation *relocations;
	size_t relocation_count;

	/* Filled in when the input is added to the plan. */
	uint32_t output; /* the index of the output section */
	uint32_t offset; /* within that */
	bool repeated; /* "license" or "version", which an earlier input has supplied */
};

struct input_symbol {
	struct elf_symbol elf;
	uint32_t type_id; /* the VAR or FUNC, for every global symbol */
	const char *home; /* the section that the source code gives a global symbol, or "" */

	uint32_t output; /* from the plan: the index of the output symbol, or 0 if it is dropped */
};

struct linker_input {
	const char *name; /* for messages */
	bool big_endian;

	/* Both by their index in the file. */
	struct input_section *sections;
	size_t section_count;
	struct input_symbol *symbols;
	size_t symbol_count;

	struct name_table section_names;
	struct btf *btf; /* either may be NULL */
	struct btf_ext *ext;

	struct arena arena;
	uint64_t allowance; /* how many more bytes may be copied from the file */
};

int linker_input_read(const struct elf_file *file, const char *name, struct linker_input **result,
		      struct diag *diag);
void linker_input_free(struct linker_input *input);

DEFINE_SCOPED(linker_input_free_at, struct linker_input, linker_input_free)

/* The part of linker_input_read() that reads BTF, and finds the type of each global symbol. */
int linker_input_read_types(struct linker_input *input, const struct elf_file *file,
			    struct diag *diag);

/* How many bytes a relocation covers, where it applies to data. */
static inline size_t relocation_data_size(struct elf_relocation relocation)
{
	return relocation.type == RELOCATION_ABSOLUTE_32 || relocation.type == R_BPF_64_32 ? 4 : 8;
}

static inline bool section_is_kept(const struct input_section *section)
{
	return section->header.type != SHT_NULL;
}

static inline bool section_is_code(const struct input_section *section)
{
	return section->header.flags & SHF_EXECINSTR;
}

static inline bool section_is_jump_tables(const struct input_section *section)
{
	return section_is_kept(section) && text_equal(section->header.name, ".jumptables");
}

/* The kept section of that name, or NULL. */
static inline const struct input_section *input_section_named(const struct linker_input *input,
							      const char *name)
{
	const uint32_t *index = name_table_find(&input->section_names, name);

	return index ? &input->sections[*index] : NULL;
}

/* NULL for a symbol that is undefined or absolute. */
static inline const struct input_section *input_section_of(const struct linker_input *input,
							   const struct elf_symbol *symbol)
{
	if (symbol->section == SHN_UNDEF || symbol->section >= SHN_LORESERVE)
		return NULL;
	return &input->sections[symbol->section];
}

/* Whether this is a VAR or FUNC that other objects can see. */
bool btf_is_shared(const struct btf_type *type);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads and checks the sections, symbols and relocations of one input of the linker. Its BTF is
 * read in input_types.c.
 */
#include "linker/input.h"

#include <bpf/libbpf.h>
#include <inttypes.h>

#include "base/cursor.h"
#include "insn/insn.h"

enum {
	SECTION_TYPE_LLVM_ADDRSIG = 0x6fff4c03,
	/* Sections and names can overlap in the file, so limit how much we copy out of it. */
	COPIES_PER_BYTE = 8,
	ALIGNMENT_ALWAYS_ALLOWED = 1 << 16,
};

#define damaged(diag, format, ...)                                                                 \
	diag_fail(diag, -EINVAL, "damaged object: " format, ##__VA_ARGS__)

static int keep(struct linker_input *input, const void *bytes, uint64_t size, const void **copy,
		struct diag *diag)
{
	if (size > input->allowance)
		return damaged(diag, "its sections or names overlap many times over");
	input->allowance -= size;
	*copy = arena_copy(&input->arena, bytes, size);
	return *copy ? 0 : diag_no_memory(diag);
}

static int keep_name(struct linker_input *input, const char **name, struct diag *diag)
{
	const void *copy = NULL;
	int err = keep(input, *name, strlen(*name), &copy, diag);

	if (!err)
		*name = copy;
	return err;
}

/* The ELF tables and BTF are rebuilt. DWARF is dropped, as nothing would relocate it. */
static bool is_dropped(const struct elf_section *section)
{
	switch (section->type) {
	case SHT_NULL:
	case SHT_STRTAB:
	case SHT_SYMTAB:
	case SHT_REL:
	case SECTION_TYPE_LLVM_ADDRSIG:
		return true;
	default:
		return text_starts_with(section->name, ".debug_") ||
		       text_equal(section->name, ".BTF") || text_equal(section->name, ".BTF.ext") ||
		       (text_equal(section->name, ".text") && !section->size);
	}
}

static int check_section(const struct elf_file *file, const struct elf_section *section,
			 struct diag *diag)
{
	uint64_t widest = section->data ? MAX(file->image_size, (size_t)ALIGNMENT_ALWAYS_ALLOWED)
					: LINKER_SECTION_LIMIT;

	if (section->type != SHT_PROGBITS && section->type != SHT_NOBITS)
		return diag_fail(
			diag, -EINVAL,
			"cannot be linked: its ELF type is %#x, which is neither code nor data",
			section->type);
	if (!*section->name)
		return damaged(diag, "it has no name");
	if ((section->alignment & (section->alignment - 1)) || section->alignment > widest)
		return damaged(diag, "it asks for an alignment of %" PRIu64 " bytes",
			       section->alignment);
	if ((section->flags & SHF_EXECINSTR) && (section->size % INSN_SIZE || !section->data))
		return damaged(diag, "it is code, but does not hold whole instructions");
	return 0;
}

static int read_sections(struct linker_input *input, const struct elf_file *file, struct diag *diag)
{
	uint64_t widest = 0, repeats = 0;

	input->sections = arena_new(&input->arena, struct input_section, file->section_count);
	if (!input->sections)
		return diag_no_memory(diag);
	input->section_count = file->section_count;
	for (size_t i = 1; i < file->section_count; i++) {
		struct elf_section header = file->sections[i];

		if (is_dropped(&header))
			continue;
		if (check_section(file, &header, diag))
			return diag_within(diag, "section '%s'", header.name);
		if (keep_name(input, &header.name, diag) ||
		    (header.data && keep(input, header.data, header.size, &header.data, diag)))
			return diag->code;
		widest = MAX(widest, header.data ? header.alignment : 0);
		repeats += input_section_named(input, header.name) != NULL;
		if (name_table_add(&input->section_names, header.name, i))
			return diag_no_memory(diag);
		input->sections[i].header = header;
	}
	/* Each repeat of a name may be padded to the widest alignment. */
	if (repeats && widest > input->allowance / repeats)
		return damaged(diag, "its sections would be mostly padding");
	return 0;
}

static int check_symbol(const struct linker_input *input, const struct elf_symbol *symbol,
			struct diag *diag)
{
	const struct input_section *section;

	if (symbol->binding > STB_WEAK)
		return damaged(diag, "its binding (%u) is not local, global or weak",
			       symbol->binding);
	if (symbol->visibility != STV_DEFAULT && symbol->visibility != STV_HIDDEN)
		return diag_fail(
			diag, -EINVAL,
			"cannot be linked: its visibility must be \"default\" or \"hidden\"");
	if (symbol->section == SHN_UNDEF &&
	    (symbol->binding == STB_LOCAL || symbol->type != STT_NOTYPE))
		return damaged(diag, "it is undefined, but is local or has a type");
	if (symbol->section == SHN_COMMON)
		return diag_fail(
			diag, -ENOENT,
			"cannot be linked: it is a common symbol; compile with -fno-common");
	if (symbol->section >= MIN(input->section_count, (size_t)SHN_LORESERVE) &&
	    symbol->section != SHN_ABS)
		return damaged(diag, "it is in section %u, which does not exist", symbol->section);
	section = input_section_of(input, symbol);
	if (symbol->type == STT_SECTION &&
	    (!section || symbol->value || symbol->binding != STB_LOCAL))
		return damaged(diag, "it should stand for the start of a section");
	if (section && section_is_kept(section) && symbol->value > section->header.size)
		return damaged(diag, "it lies beyond the end of section '%s'",
			       section->header.name);
	return 0;
}

static int read_symbols(struct linker_input *input, const struct elf_file *file,
			const struct elf_section *table, struct diag *diag)
{
	input->symbol_count = elf_symbol_count(file, table);
	input->symbols = arena_new(&input->arena, struct input_symbol, input->symbol_count);
	if (!input->symbols)
		return diag_no_memory(diag);
	for (size_t i = 1; i < input->symbol_count; i++) {
		struct elf_symbol *symbol = &input->symbols[i].elf;
		const struct input_section *section;

		if (elf_symbol_at(file, table, i, symbol, diag) ||
		    keep_name(input, &symbol->name, diag))
			return diag->code;
		if (check_symbol(input, symbol, diag))
			return diag_within(diag, "symbol '%s'", symbol->name);
		/* Clang makes jump tables global, with the same names in every object. */
		section = input_section_of(input, symbol);
		if (section && section_is_jump_tables(section))
			symbol->binding = STB_LOCAL;
	}
	return 0;
}

static int check_relocation(const struct linker_input *input, const struct input_section *section,
			    struct elf_relocation relocation, struct diag *diag)
{
	bool code = section_is_code(section);
	size_t size = code ? INSN_SIZE : relocation_data_size(relocation);

	if (relocation.type != R_BPF_64_64 && relocation.type != R_BPF_64_32 &&
	    relocation.type != RELOCATION_ABSOLUTE_64 && relocation.type != RELOCATION_ABSOLUTE_32)
		return diag_fail(diag, -EINVAL, "cannot be linked: its type (%u) is unknown",
				 relocation.type);
	if (!relocation.symbol || relocation.symbol >= input->symbol_count)
		return damaged(diag, "there is no symbol %u", relocation.symbol);
	if (!section->header.data || !range_within(relocation.offset, size, section->header.size))
		return damaged(diag, "it lies beyond the end of the section");
	if (code && relocation.offset % INSN_SIZE)
		return damaged(diag, "it lies in the middle of an instruction");
	return 0;
}

static int read_relocations(struct linker_input *input, const struct elf_file *file,
			    const struct elf_section *table, struct diag *diag)
{
	size_t count = elf_relocation_count(table);
	struct input_section *section;

	if (table->info >= input->section_count)
		return damaged(diag, "'%s' relocates a section that does not exist", table->name);
	section = &input->sections[table->info];
	if (!section_is_kept(section))
		return 0;
	if (section->relocations || table->size > input->allowance)
		return damaged(diag, "'%s' repeats the relocations of another table", table->name);
	input->allowance -= table->size;
	section->relocations = arena_new(&input->arena, struct elf_relocation, count);
	if (!section->relocations)
		return diag_no_memory(diag);
	section->relocation_count = count;
	for (size_t i = 0; i < count; i++) {
		section->relocations[i] = elf_relocation_at(file, table, i);
		if (check_relocation(input, section, section->relocations[i], diag))
			return diag_within(diag, "relocation %zu of section '%s'", i,
					   section->header.name);
	}
	return 0;
}

static int read_parts(struct linker_input *input, const struct elf_file *file, struct diag *diag)
{
	const struct elf_section *symbols = elf_section_of_type(file, SHT_SYMTAB);

	if (!symbols)
		return diag_fail(
			diag, -EINVAL,
			"no symbol table: it was stripped; 'llvm-strip -g' removes only DWARF");
	if (read_sections(input, file, diag) || read_symbols(input, file, symbols, diag))
		return diag->code;
	for (size_t i = 1; i < file->section_count; i++)
		if (file->sections[i].type == SHT_REL &&
		    read_relocations(input, file, &file->sections[i], diag))
			return diag->code;
	return linker_input_read_types(input, file, diag);
}

int linker_input_read(const struct elf_file *file, const char *name, struct linker_input **result,
		      struct diag *diag)
{
	scoped(linker_input_free_at) struct linker_input *input = NULL;

	if (elf_require_bpf_object(file, diag))
		return diag->code == -LIBBPF_ERRNO__FORMAT ? diag_recode(diag, -EOPNOTSUPP)
							   : diag->code;
	input = calloc(1, sizeof(*input));
	if (!input)
		return diag_no_memory(diag);
	input->name = arena_strdup(&input->arena, name);
	if (!input->name)
		return diag_no_memory(diag);
	input->big_endian = file->big_endian;
	input->allowance = COPIES_PER_BYTE * (uint64_t)file->image_size;
	if (read_parts(input, file, diag))
		return diag->code;
	*result = take(input);
	return 0;
}

void linker_input_free(struct linker_input *input)
{
	btf_ext__free(input->ext);
	btf__free(input->btf);
	name_table_free(&input->section_names);
	arena_free(&input->arena);
	free(input);
}

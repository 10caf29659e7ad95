/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the tables of relocations, with and without addends. */
#include "elf/relocations.h"

static int visit_table(const struct elf_file *file, const struct elf_section *table,
		       relocation_visitor visit, void *context, struct diag *diag)
{
	struct section_relocation relocation = { &file->sections[table->info],
						 .lacks_addend = table->type == SHT_REL };
	size_t entry_size = relocation.lacks_addend ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
	struct cursor entries = elf_section_cursor(file, table, 0);
	int result = 0;

	while (!result && entries.left >= entry_size) {
		struct elf_symbol symbol;
		uint64_t info;

		relocation.offset = cursor_u64(&entries);
		info = cursor_u64(&entries);
		if (elf_symbol_at(file, &file->sections[table->link], ELF64_R_SYM(info), &symbol,
				  diag))
			return diag->code;
		relocation.type = ELF64_R_TYPE(info);
		relocation.value =
			symbol.value + (relocation.lacks_addend ? 0 : cursor_u64(&entries));
		if (symbol.section < file->section_count)
			relocation.value += file->sections[symbol.section].address;
		result = visit(&relocation, context, diag);
	}
	return result;
}

int elf_for_each_relocation(const struct elf_file *file,
			    bool (*is_wanted)(const struct elf_section *section),
			    relocation_visitor visit, void *context, struct diag *diag)
{
	int result = 0;

	for (size_t i = 1; !result && i < file->section_count; i++) {
		const struct elf_section *table = &file->sections[i];

		if ((table->type == SHT_RELA || table->type == SHT_REL) &&
		    table->info < file->section_count && table->link < file->section_count &&
		    is_wanted(&file->sections[table->info]))
			result = visit_table(file, table, visit, context, diag);
	}
	return result;
}

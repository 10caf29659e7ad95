/* SPDX-License-Identifier: BSD-2-Clause */
/* The parsing step that reads the ELF symbol table, and the lookups in it that later steps use. */
#include "parse/parser.h"

static int compare_addresses(const void *left, const void *right)
{
	const struct elf_symbol *a = *(const struct elf_symbol *const *)left;
	const struct elf_symbol *b = *(const struct elf_symbol *const *)right;

	return COMPARE(a->section, b->section) ?: COMPARE(a->value, b->value) ?: COMPARE(a->size, b->size);
}

int parse_symbols(struct parser *parser)
{
	const struct elf_section *table = elf_section_of_type(parser->file, SHT_SYMTAB);

	if (!table)
		return diag_fail(parser->diag, -ENOENT,
				 "no symbol table: the file was stripped; 'llvm-strip -g' removes "
				 "DWARF and keeps what loading needs");
	parser->symbols.count = elf_symbol_count(parser->file, table);
	parser->symbols.items =
		arena_new(&parser->scratch, struct elf_symbol, parser->symbols.count);
	if (!parser->symbols.items)
		return diag_no_memory(parser->diag);
	vector_for_each(symbol, &parser->symbols) {
		size_t index = symbol - parser->symbols.items;
		int err = elf_symbol_at(parser->file, table, index, symbol, parser->diag);

		if (err)
			return err;
		if (symbol->type == STT_OBJECT && vector_push(&parser->variables, symbol))
			return diag_no_memory(parser->diag);
	}
	vector_sort(&parser->variables, compare_addresses);
	return 0;
}

const struct elf_symbol *parser_symbol(struct parser *parser, uint32_t index)
{
	if (index < parser->symbols.count)
		return &parser->symbols.items[index];
	malformed(parser, "a relocation names symbol %u, of %zu", index, parser->symbols.count);
	return NULL;
}

const struct elf_symbol *parser_variable_at(const struct parser *parser, uint32_t section,
					    uint64_t offset)
{
	const struct elf_symbol *const *variables = parser->variables.items;
	size_t after = PARTITION_POINT(i, parser->variables.count,
				       (COMPARE(variables[i]->section, section)
						?: COMPARE(variables[i]->value, offset)) <= 0);
	const struct elf_symbol *last = after ? variables[after - 1] : NULL;

	return last && last->section == section && offset - last->value < last->size ? last : NULL;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the symbols that a stripped file has kept. MiniDebugInfo, as Fedora and Android ship it, is
 * an xz-compressed ELF file with those function symbols that .dynsym lacks.
 */
#include "elf/kept_symbols.h"

#include "elf/code.h"
#include "elf/decompress.h"
#include "elf/go_table.h"

static int open_mini_debug_info(struct elf_file *mini, struct cursor packed, struct diag *diag)
{
	size_t size = 0;

	if (unpack_xz(packed, &mini->copy, &size, diag) ||
	    elf_file_open_memory(mini, mini->copy, size, diag)) {
		elf_file_close(mini);
		return diag_within(diag, "its .gnu_debugdata");
	}
	return 0;
}

static int read_kept_symbols(struct binary *binary, struct diag *diag)
{
	struct elf_file *file = &binary->elf;
	const struct elf_section *packed = elf_section_named(file, ".gnu_debugdata");
	struct kept_symbols *kept = &binary->kept;
	int err = 0;

	if (elf_section_of_type(file, SHT_SYMTAB))
		return 0;
	if (packed)
		err = open_mini_debug_info(&kept->mini_debug_info,
					   elf_section_cursor(file, packed, 0), diag);
	else if (binary_is_go(binary))
		err = go_table_read(binary, &kept->go_functions, diag);
	if (elf_file_check(file, diag) || is_shortage(err)) {
		vector_free(&kept->go_functions);
		return diag->code;
	}
	if (err)
		kept->fault = arena_strdup(&file->arena, diag_reason(diag).text);
	return err && !kept->fault ? diag_no_memory(diag) : 0;
}

int binary_for_each_kept_symbol(struct binary *binary, symbol_visitor visit, void *context,
				struct diag *diag)
{
	struct kept_symbols *kept = &binary->kept;

	if (!kept->is_read && read_kept_symbols(binary, diag))
		return diag->code;
	kept->is_read = true;
	vector_for_each(function, &kept->go_functions) {
		struct versioned_symbol symbol = { *function,
						   .name_length = strlen(function->name) };
		int result = visit(&symbol, context);

		if (result)
			return result;
	}
	return elf_for_each_symbol(&kept->mini_debug_info, SHT_SYMTAB, visit, context, diag);
}

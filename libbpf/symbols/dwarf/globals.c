/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds global variables, and where the linkers have put them. */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/globals.h"

#include "base/text.h"

/* Go prefixes a variable's name with its package, which is also the unit's name. */
static bool is_called(Dwarf_Die *variable, Dwarf_Die *unit, const char *name)
{
	const char *own = die_name(variable), *rest = text_after(own, die_name(unit));

	return text_equal(own, name) || (rest && *rest == '.' && text_equal(rest + 1, name));
}

/* Prefers a definition to a declaration. */
bool global_find(Dwarf_Die *function, const char *name, Dwarf_Die *found)
{
	Dwarf_Die origin = die_origin(function);
	Dwarf_Die units[] = { die_unit(function), die_unit(&origin) };
	bool any = false;

	for (size_t i = 0; i < ARRAY_SIZE(units) && !any; i++) {
		die_for_each_child(child, &units[i]) {
			if (dw.tag(&child) != DW_TAG_variable ||
			    !is_called(&child, &units[i], name))
				continue;
			*found = child;
			any = true;
			if (!die_has(&child, DW_AT_declaration))
				break;
		}
	}
	return any;
}

static uint64_t find_symbol(const struct elf_file *file, const char *name)
{
	const struct elf_section *table = elf_section_of_type(file, SHT_SYMTAB);
	struct elf_symbol symbol;
	DIAG(ignored);

	for (size_t i = 0; table && !elf_symbol_at(file, table, i, &symbol, &ignored); i++) {
		if (symbol.binding == STB_LOCAL || symbol.type == STT_TLS || !symbol.section ||
		    symbol.section >= file->section_count || !text_equal(symbol.name, name))
			continue;
		return symbol.value +
		       (file->header.e_type == ET_REL ? file->sections[symbol.section].address : 0);
	}
	return 0;
}

/* Returns the address of the GOT slot that this table's relocations fill for `name`, or 0. */
static uint64_t find_slot_in(const struct elf_file *file, const struct elf_section *table,
			     const char *name)
{
	uint32_t type =
		file->header.e_machine == EM_AARCH64 ? R_AARCH64_GLOB_DAT : R_X86_64_GLOB_DAT;
	struct cursor entries = elf_section_cursor(file, table, 0);
	struct elf_symbol symbol;
	DIAG(ignored);

	while (entries.left >= sizeof(Elf64_Rela)) {
		uint64_t slot = cursor_u64(&entries), info = cursor_u64(&entries);

		cursor_u64(&entries); /* the addend, which this type has no use for */
		if (ELF64_R_TYPE(info) == type &&
		    !elf_symbol_at(file, &file->sections[table->link], ELF64_R_SYM(info), &symbol,
				   &ignored) &&
		    text_equal(symbol.name, name))
			return slot;
	}
	return 0;
}

static uint64_t find_slot(const struct elf_file *file, const char *name)
{
	uint64_t slot = 0;

	for (size_t i = 1; !slot && i < file->section_count; i++) {
		const struct elf_section *table = &file->sections[i];

		if (table->type == SHT_RELA && table->link < file->section_count &&
		    file->sections[table->link].type == SHT_DYNSYM)
			slot = find_slot_in(file, table, name);
	}
	return slot;
}

const struct expression *global_address(const struct location_context *context, Dwarf_Die *die)
{
	struct debug_info *info = context->info;
	struct global_symbol *global = &info->last_global;
	const char *name = die_name(die);

	if (!die_flag(die, DW_AT_external))
		return NULL;
	if (!global->name || !text_equal(global->name, name))
		*global = (struct global_symbol){ name, find_symbol(info->file, name),
						  find_slot(info->program, name) };
	/*
	 * A program that uses a library's variable gets its own copy of it (a copy relocation), and
	 * the library's is then unused. The GOT has the address of the one in use.
	 */
	if (global->slot)
		return expression_load(context->query->arena,
				       location_address(context, global->slot), 8);
	if (!die_has(die, DW_AT_declaration))
		return NULL;
	return global->address ? location_address(context, global->address) : NULL;
}
#endif

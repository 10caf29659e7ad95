/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A relocation refers to its symbol's value plus the addend that is stored in place. The GNU
 * assembler from the time of GCC 12 adds the symbol's value to that addend too. A global that is
 * not the first in its section would then be looked for at twice its offset. An object does not
 * name its assembler, so the error cannot be told from a real addend, and such an object is
 * rejected.
 */
#include "elf/early_gcc.h"

#include <bpf/libbpf.h>
#include <stdlib.h>

#include "base/text.h"

/* From this version on, GCC requires an assembler without the bug. */
enum { FIRST_SOUND_GCC = 14 };

/*
 * Returns the major version of a GCC that may have the bug, or 0. The .comment section has a string
 * such as "GCC: (Debian 12.2.0-14) 12.2.0".
 */
static unsigned long early_gcc_version(const struct elf_file *file)
{
	struct cursor comments = elf_section_cursor(file, elf_section_named(file, ".comment"), 0);

	while (comments.left && !comments.overrun) {
		const char *rest = text_after(cursor_string(&comments), "GCC: (");
		const char *end = rest ? strstr(rest, ") ") : NULL;
		unsigned long version = end ? strtoul(end + 2, NULL, 10) : FIRST_SOUND_GCC;

		if (version < FIRST_SOUND_GCC)
			return version;
	}
	return 0;
}

static bool has_addend(const struct elf_file *file, const struct elf_section *section,
		       uint64_t offset)
{
	struct cursor place = elf_section_cursor(file, section, offset);
	bool is_call;

	if (!(section->flags & SHF_EXECINSTR))
		return cursor_u64(&place) != 0;
	is_call = cursor_u8(&place) == (BPF_JMP | BPF_CALL);
	cursor_take(&place, offsetof(struct bpf_insn, imm) - 1);
	/* A call is relative to the next instruction, so -1 means no addend. */
	return cursor_u32(&place) != (is_call ? UINT32_MAX : 0);
}

/*
 * Returns the name of a symbol whose relocation may be wrong, or NULL. A damaged relocation is
 * skipped here, and rejected later by the parser.
 */
static const char *miscounted_in(const struct elf_file *file, const struct elf_section *table)
{
	for (size_t i = 0; i < elf_relocation_count(table); i++) {
		struct elf_relocation relocation = elf_relocation_at(file, table, i);
		struct elf_symbol symbol;
		DIAG(ignored);

		if (!elf_symbol_at(file, &file->sections[table->link], relocation.symbol, &symbol,
				   &ignored) &&
		    symbol.value && symbol.section < SHN_LORESERVE &&
		    has_addend(file, &file->sections[table->info], relocation.offset))
			return symbol.name;
	}
	return NULL;
}

int elf_refuse_early_gcc(const struct elf_file *file, struct diag *diag)
{
	unsigned long version = early_gcc_version(file);
	uint64_t table_bytes = 0;

	for (size_t i = 1; version && i < file->section_count; i++) {
		const struct elf_section *table = &file->sections[i];
		const char *name;

		if (table->type != SHT_REL ||
		    MAX(table->info, table->link) >= file->section_count ||
		    !(file->sections[table->info].flags & SHF_ALLOC))
			continue;
		/* Overlapping tables could make the work grow far faster than the file's size. */
		table_bytes += table->size;
		if (table_bytes > file->image_size)
			return diag_fail(diag, -LIBBPF_ERRNO__FORMAT,
					 "damaged ELF file: its relocations overlap");
		name = miscounted_in(file, table);
		if (name)
			return diag_fail(
				diag, -LIBBPF_ERRNO__RELOC,
				"cannot place '%s': the assembler of GCC %lu counts a global's offset twice; compile with clang, or with GCC %d or later",
				name, version, FIRST_SOUND_GCC);
	}
	return 0;
}

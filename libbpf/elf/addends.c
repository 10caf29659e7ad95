/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A relocation stands for its symbol's value plus the addend that is stored in place. The GNU
 * assembler of GCC 12's time stores the sum there, so a global that is not the first of its section
 * would be sought at twice its offset.
 *
 * An object does not name its assembler. It is taken to be affected if a GCC of that time made it,
 * and no reference is written as a sound assembler writes a plain one.
 */
#include "elf/addends.h"

#include <linux/bpf.h>
#include <stdlib.h>

#include "base/cursor.h"

/* It needs an assembler that has no such fault. */
enum { FIRST_SOUND_GCC = 14 };

/* The stored addend of a relocation whose symbol has a value. */
struct addend {
	uint64_t offset; /* in the file */
	size_t size;
	uint64_t stored;
	uint64_t plain; /* what stands for the symbol itself */
	uint64_t symbol_value;
};

/* Returns false to end the walk. */
typedef bool addend_visitor(const struct elf_file *file, const struct addend *addend,
			    void *context);

/*
 * The comment reads "GCC: (Debian 12.2.0-14) 12.2.0". A linker keeps it, but unlike the assembler
 * has no table apart for the names of sections.
 */
static bool is_from_early_gcc(const struct elf_file *file)
{
	static const char start[] = "\0GCC: (";
	const struct elf_section *comment = elf_section_named(file, ".comment");
	const char *text = comment ? comment->data : NULL, *version;

	if (!text || comment->size < sizeof(start) || text[comment->size - 1] ||
	    memcmp(text, start, sizeof(start) - 1) != 0 || !elf_section_named(file, ".shstrtab"))
		return false;
	version = strstr(text + 1, ") ");
	return version && strtoul(version + 2, NULL, 10) < FIRST_SOUND_GCC;
}

/* What is out of range is left for whoever reads the relocation to refuse. */
static bool read_addend(const struct elf_file *file, const struct elf_section *table, size_t index,
			struct addend *addend)
{
	struct elf_relocation relocation = elf_relocation_at(file, table, index);
	const struct elf_section *section = &file->sections[table->info];
	bool is_code = section->flags & SHF_EXECINSTR;
	struct elf_symbol symbol;
	struct cursor place;
	DIAG(ignored);

	if (!section->data || !range_within(relocation.offset, sizeof(uint64_t), section->size) ||
	    elf_symbol_at(file, &file->sections[table->link], relocation.symbol, &symbol,
			  &ignored) ||
	    !symbol.value || symbol.section >= SHN_LORESERVE)
		return false;
	place = cursor_over((const uint8_t *)section->data + relocation.offset, sizeof(uint64_t),
			    file->swapped);
	*addend = (struct addend){ section->offset + relocation.offset, sizeof(uint64_t),
				   .symbol_value = symbol.value };
	if (!is_code) {
		addend->stored = cursor_u64(&place);
		return true;
	}
	addend->plain = *place.at == (BPF_JMP | BPF_CALL) ? UINT32_MAX : 0;
	addend->offset += offsetof(struct bpf_insn, imm);
	addend->size = sizeof(uint32_t);
	cursor_take(&place, offsetof(struct bpf_insn, imm));
	addend->stored = cursor_u32(&place);
	return true;
}

/* Visits those of code and data, and returns whether it reached the end. */
static bool for_each_addend(const struct elf_file *file, addend_visitor *visit, void *context)
{
	uint64_t table_bytes = 0;

	for (size_t i = 1; i < file->section_count; i++) {
		const struct elf_section *table = &file->sections[i];
		struct addend addend;

		if (table->type != SHT_REL ||
		    MAX(table->info, table->link) >= file->section_count ||
		    !(file->sections[table->info].flags & SHF_ALLOC))
			continue;
		/* Tables that overlap could take far longer than the file is long. */
		table_bytes += table->size;
		if (table_bytes > file->image_size)
			return false;
		for (size_t j = 0; j < elf_relocation_count(table); j++)
			if (read_addend(file, table, j, &addend) && !visit(file, &addend, context))
				return false;
	}
	return true;
}

static bool may_be_a_sum(const struct elf_file *file maybe_unused, const struct addend *addend,
			 void *context maybe_unused)
{
	return addend->stored != addend->plain;
}

static bool subtract_symbol(const struct elf_file *file, const struct addend *addend, void *copy)
{
	uint64_t mended = addend->stored - addend->symbol_value;
	uint8_t *field = (uint8_t *)copy + addend->offset;

	for (size_t i = 0; i < addend->size; i++)
		field[file->big_endian ? addend->size - 1 - i : i] = (uint8_t)(mended >> 8 * i);
	return true;
}

int elf_mend_addends(struct elf_file *file, struct diag *diag)
{
	uint8_t *copy;

	if (file->header.e_machine != EM_BPF || !file->is_64_bit || !is_from_early_gcc(file) ||
	    !for_each_addend(file, may_be_a_sum, NULL))
		return 0;
	copy = arena_copy(&file->arena, file->image, file->image_size);
	if (!copy)
		return diag_no_memory(diag);
	for_each_addend(file, subtract_symbol, copy);
	for (size_t i = 1; i < file->section_count; i++)
		if (file->sections[i].data && (file->sections[i].flags & SHF_ALLOC))
			file->sections[i].data = copy + file->sections[i].offset;
	return 0;
}

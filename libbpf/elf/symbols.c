/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Walks a symbol table, and gives each symbol its version from the name or from the GNU version
 * sections. It also reads the dynamic section.
 */
#include "elf/symbols.h"

#include "base/cursor.h"
#include "base/vector.h"

enum { VERSION_HIDDEN = 0x8000, VERSION_INDEX = 0x7fff };

/* Versions that the file defines and versions that it needs share one range of indices. */
typedef VECTOR(const char *) version_names;

static int name_version(version_names *names, uint16_t index, const struct elf_file *file,
			const struct elf_section *section, uint32_t name_offset)
{
	struct cursor text;

	if (index <= VER_NDX_GLOBAL || index > VERSION_INDEX ||
	    section->link >= file->section_count)
		return 0;
	if (index >= names->count && !vector_extend(names, index + 1 - names->count))
		return -ENOMEM;
	text = elf_section_cursor(file, &file->sections[section->link], name_offset);
	names->items[index] = cursor_string(&text);
	return 0;
}

/*
 * Reads the record at `*offset`, and advances to the next. Each record's last word is an unsigned
 * distance to the next one, so even a damaged chain ends.
 */
static bool next_record(const struct elf_file *file, const struct elf_section *section,
			uint64_t *offset, size_t size, struct cursor *record)
{
	struct cursor last_word =
		elf_section_cursor(file, section, *offset + size - sizeof(uint32_t));
	uint32_t step = cursor_u32(&last_word);

	*record = elf_section_cursor(file, section, *offset);
	*offset += step ?: UINT32_MAX;
	return !last_word.overrun;
}

static int read_defined_versions(version_names *names, const struct elf_file *file)
{
	const struct elf_section *section = elf_section_of_type(file, SHT_GNU_verdef);
	struct cursor record, first_name;
	uint64_t offset = 0;
	int err = 0;

	while (!err && next_record(file, section, &offset, sizeof(Elf64_Verdef), &record)) {
		uint16_t index;

		first_name = record;
		cursor_take(&record, offsetof(Elf64_Verdef, vd_ndx));
		index = cursor_u16(&record);
		cursor_take(&record,
			    offsetof(Elf64_Verdef, vd_aux) - offsetof(Elf64_Verdef, vd_cnt));
		cursor_take(&first_name, cursor_u32(&record));
		err = name_version(names, index, file, section, cursor_u32(&first_name));
	}
	return err;
}

static int read_needed_versions(version_names *names, const struct elf_file *file)
{
	const struct elf_section *section = elf_section_of_type(file, SHT_GNU_verneed);
	uint64_t offset = 0, start = 0;
	size_t budget = VERSION_INDEX; /* damaged chains may share their records */
	struct cursor record;
	int err = 0;

	for (; !err && next_record(file, section, &offset, sizeof(Elf64_Verneed), &record);
	     start = offset) {
		cursor_take(&record, offsetof(Elf64_Verneed, vn_aux));
		start += cursor_u32(&record);
		for (; !err && budget &&
		       next_record(file, section, &start, sizeof(Elf64_Vernaux), &record);
		     budget--) {
			uint16_t index;

			cursor_take(&record, offsetof(Elf64_Vernaux, vna_other));
			index = cursor_u16(&record);
			err = name_version(names, index, file, section, cursor_u32(&record));
		}
	}
	return err;
}

const char *symbol_split_version(const char *name, size_t *name_length)
{
	const char *at = strchrnul(name, '@');

	*name_length = at - name;
	return *at ? at + 1 + (at[1] == '@') : NULL;
}

static void set_version(struct versioned_symbol *symbol, const version_names *names, uint16_t entry)
{
	size_t index = entry & VERSION_INDEX;

	symbol->version = symbol_split_version(symbol->elf.name, &symbol->name_length);
	if (symbol->version) {
		symbol->superseded = symbol->elf.name[symbol->name_length + 1] != '@';
	} else {
		symbol->version = index < names->count ? names->items[index] : NULL;
		symbol->superseded = entry & VERSION_HIDDEN;
	}
}

/*
 * Limits the total length of a table's names. Symbols can share one long name, so a small crafted
 * table could otherwise make its readers scan terabytes.
 */
static uint64_t name_allowance(const struct elf_file *file, const struct elf_section *table)
{
	enum { SHARING_FACTOR = 16 };

	return SHARING_FACTOR *
	       (table->size +
		(table->link < file->section_count ? file->sections[table->link].size : 0));
}

int elf_for_each_symbol(const struct elf_file *file, uint32_t table_type, symbol_visitor visit,
			void *context, struct diag *diag)
{
	const struct elf_section *table = elf_section_of_type(file, table_type);
	size_t count = table ? elf_symbol_count(file, table) : 0;
	auto_vector version_names names = {};
	uint64_t name_bytes = 0;
	struct cursor entries = {};
	int result = 0;

	if (table_type == SHT_DYNSYM) {
		entries = elf_section_cursor(file, elf_section_of_type(file, SHT_GNU_versym), 0);
		if (read_defined_versions(&names, file) || read_needed_versions(&names, file))
			return diag_no_memory(diag);
	}
	for (size_t i = 0; i < count && !result; i++) {
		struct versioned_symbol symbol;

		if (elf_symbol_at(file, table, i, &symbol.elf, diag))
			return diag->code;
		name_bytes += strlen(symbol.elf.name);
		if (name_bytes > name_allowance(file, table))
			return diag_fail(diag, -E2BIG, "its symbols' names are too long together");
		set_version(&symbol, &names, cursor_u16(&entries));
		result = visit(&symbol, context);
	}
	return elf_file_check(file, diag) ?: result;
}

uint64_t elf_dynamic_value(const struct elf_file *file, uint64_t tag)
{
	struct cursor entries = elf_section_cursor(file, elf_section_of_type(file, SHT_DYNAMIC), 0);
	size_t word = elf_word_size(file);

	while (entries.left) {
		uint64_t found = cursor_word(&entries, word), value = cursor_word(&entries, word);

		if (found == tag)
			return value;
	}
	return 0;
}

const char *elf_dynamic_string(const struct elf_file *file, uint64_t tag)
{
	const struct elf_section *dynamic = elf_section_of_type(file, SHT_DYNAMIC);
	uint64_t offset = elf_dynamic_value(file, tag);
	struct cursor text;

	if (!offset || dynamic->link >= file->section_count)
		return "";
	text = elf_section_cursor(file, &file->sections[dynamic->link], offset);
	return cursor_string(&text);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Decodes the line tables of DWARF 2 to 5. */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/line_table.h"

#include <stdio.h>

#include "base/text.h"
#include "symbols/dwarf/libdw.h"

struct header {
	struct cursor rest;
	const struct line_sections *sections;
	uint8_t offset_size;
};

static const char *string_in(struct cursor section, uint64_t offset)
{
	cursor_take(&section, offset);
	return cursor_string(&section);
}

/* Every form takes at least a byte, so a false count of entries soon overruns. */
static uint64_t read_form(struct header *header, uint64_t form, const char **text)
{
	struct cursor *rest = &header->rest;

	switch (form) {
	case DW_FORM_string:
		*text = cursor_string(rest);
		return 0;
	case DW_FORM_strp:
	case DW_FORM_line_strp:
		*text = string_in(form == DW_FORM_strp ? header->sections->strings
						       : header->sections->line_strings,
				  cursor_word(rest, header->offset_size));
		return 0;
	case DW_FORM_udata:
		return cursor_uleb128(rest);
	case DW_FORM_data1:
		return cursor_u8(rest);
	case DW_FORM_data2:
		return cursor_u16(rest);
	case DW_FORM_data4:
	case DW_FORM_GNU_strp_alt:
		return cursor_u32(rest);
	case DW_FORM_data8:
		return cursor_u64(rest);
	case DW_FORM_data16:
		cursor_take(rest, 16);
		return 0;
	default:
		cursor_take(rest, form == DW_FORM_block ? cursor_uleb128(rest) : UINT64_MAX);
		return 0;
	}
}

/*
 * DWARF 5 has one format for the lists of directories and files: a description of an entry's
 * fields, and then the entries.
 */
static int read_described_list(struct line_table *table, struct header *header, bool of_files)
{
	uint8_t field_count = cursor_u8(&header->rest);
	const struct cursor description = header->rest;
	uint64_t count;

	for (int i = 0; i < 2 * field_count; i++)
		cursor_uleb128(&header->rest);
	count = cursor_uleb128(&header->rest);
	for (; count && field_count && !header->rest.overrun; count--) {
		struct source_file file = { .name = "" };
		struct cursor fields = description;

		for (int i = 0; i < field_count; i++) {
			uint64_t content = cursor_uleb128(&fields);
			const char *text = "";
			uint64_t number = read_form(header, cursor_uleb128(&fields), &text);

			if (content == DW_LNCT_path)
				file.name = text;
			else if (content == DW_LNCT_directory_index)
				file.folder = number;
		}
		if (of_files ? vector_push(&table->files, file)
			     : vector_push(&table->folders, file.name))
			return -ENOMEM;
	}
	return 0;
}

/* Before DWARF 5, directories and files are numbered from 1, so entry 0 is left empty. */
static int read_plain_lists(struct line_table *table, struct cursor *rest)
{
	struct source_file file = { .name = "" };
	const char *folder = "";

	do {
		if (vector_push(&table->folders, folder))
			return -ENOMEM;
	} while (*(folder = cursor_string(rest)));
	while (!vector_push(&table->files, file)) {
		file.name = cursor_string(rest);
		if (!*file.name)
			return 0;
		file.folder = cursor_uleb128(rest);
		cursor_uleb128(rest); /* its time */
		cursor_uleb128(rest); /* its size */
	}
	return -ENOMEM;
}

int line_table_read(struct line_table *table, const struct line_sections *sections, uint64_t offset)
{
	struct header header = { .sections = sections };
	struct cursor all = sections->tables, *rest = &header.rest;
	uint16_t version;
	int err;

	table->folders.count = table->files.count = 0;
	cursor_take(&all, offset);
	table->program = cursor_contribution(&all, &header.offset_size);
	version = cursor_u16(&table->program);
	cursor_take(&table->program, version >= 5 ? 2 : 0); /* sizes of addresses and segments */
	*rest = cursor_split(&table->program, cursor_word(&table->program, header.offset_size));
	table->instruction_size = cursor_u8(rest);
	cursor_take(rest, version >= 4 ? 1 : 0); /* operations in an instruction */
	table->starts_as_statement = cursor_u8(rest);
	table->line_base = (int8_t)cursor_u8(rest);
	table->line_range = cursor_u8(rest);
	table->first_special = cursor_u8(rest);
	table->operand_counts = cursor_take(rest, (uint64_t)table->first_special - 1);
	if (rest->overrun || version > 5 || !table->line_range)
		return 0;
	if (version < 5)
		err = read_plain_lists(table, rest);
	else
		err = read_described_list(table, &header, false)
			      ?: read_described_list(table, &header, true);
	return err ?: !rest->overrun;
}

void line_table_free(struct line_table *table)
{
	vector_free(&table->folders);
	vector_free(&table->files);
}

void line_table_path(const struct line_table *table, uint64_t file, char path[PATH_MAX])
{
	const struct source_file *entry =
		file < table->files.count ? &table->files.items[file] : NULL;
	const char *folder = "";

	if (entry && entry->name[0] != '/' && entry->folder < table->folders.count)
		folder = table->folders.items[entry->folder];
	snprintf(path, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", entry ? entry->name : "");
}

static bool path_ends_with(const char *path, const char *end)
{
	while (text_starts_with(end, "./") || text_starts_with(end, "../"))
		end = strchr(end, '/') + 1;
	if (!text_ends_with(path, end))
		return false;
	return strlen(path) == strlen(end) || path[strlen(path) - strlen(end) - 1] == '/';
}

bool line_table_file_is(const struct line_table *table, uint64_t file, const char *path)
{
	char own[PATH_MAX];

	if (file >= table->files.count ||
	    !text_equal(basename(table->files.items[file].name), basename(path)))
		return false;
	line_table_path(table, file, own);
	/* The table's paths can be relative to wherever the compiler ran. */
	return path_ends_with(own, path) || (path[0] == '/' && path_ends_with(path, own));
}

struct machine {
	const struct line_table *table;
	struct cursor rest;
	struct line_row row;
};

static void start_run(struct machine *machine)
{
	machine->row = (struct line_row){ .file = 1,
					  .line = 1,
					  .is_statement = machine->table->starts_as_statement,
					  .is_first = true };
}

static void advance(struct machine *machine, uint64_t instructions)
{
	machine->row.address += instructions * machine->table->instruction_size;
	if (instructions)
		machine->row.view = 0;
}

static void run_extended(struct machine *machine)
{
	struct cursor operation = cursor_split(&machine->rest, cursor_uleb128(&machine->rest));
	uint8_t code = cursor_u8(&operation);

	if (code == DW_LNE_end_sequence) {
		start_run(machine);
	} else if (code == DW_LNE_set_address) {
		machine->row.address = cursor_word(&operation, operation.left);
		machine->row.view = 0;
	}
}

/* Executes one opcode, and returns whether it emits a row. */
static bool step(struct machine *machine)
{
	const struct line_table *table = machine->table;
	struct cursor *rest = &machine->rest;
	struct line_row *row = &machine->row;
	uint8_t code = cursor_u8(rest);

	if (code >= table->first_special) {
		code -= table->first_special;
		advance(machine, code / table->line_range);
		row->line += table->line_base + code % table->line_range;
		return true;
	}
	if (!code)
		run_extended(machine);
	else if (code == DW_LNS_advance_pc)
		advance(machine, cursor_uleb128(rest));
	else if (code == DW_LNS_const_add_pc)
		advance(machine, (255 - table->first_special) / table->line_range);
	else if (code == DW_LNS_fixed_advance_pc)
		row->address += cursor_u16(rest);
	else if (code == DW_LNS_advance_line)
		row->line += cursor_leb128(rest, true);
	else if (code == DW_LNS_set_file)
		row->file = cursor_uleb128(rest);
	else if (code == DW_LNS_set_column)
		row->column = cursor_uleb128(rest);
	else if (code == DW_LNS_negate_stmt)
		row->is_statement = !row->is_statement;
	else if (code == DW_LNS_set_prologue_end)
		row->ends_prologue = true;
	else
		for (int i = 0; i < table->operand_counts[code - 1]; i++)
			cursor_uleb128(rest);
	return code == DW_LNS_copy;
}

int line_table_for_each_row(const struct line_table *table, line_row_visitor visit, void *context)
{
	struct machine machine = { .table = table, .rest = table->program };
	int result = 0;

	start_run(&machine);
	while (!result && machine.rest.left) {
		if (!step(&machine))
			continue;
		result = visit(&machine.row, context);
		machine.row.view++;
		machine.row.is_first = machine.row.ends_prologue = false;
	}
	return result;
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens a file of DWARF and walks its units. */
#ifndef GRAFT_NO_DWARF
#include "symbols/dwarf/units.h"

#include <bpf/libbpf.h>

#include "base/text.h"
#include "symbols/dwarf/budget.h"
#include "symbols/dwarf/other_files.h"
#include "elf/debug_sections.h"

enum { RESIDENT_LIMIT = 8 << 20 };

static struct cursor section_bytes(const struct elf_file *file, const char *name)
{
	const struct elf_section *section = elf_section_named(file, name);

	if (!section || !section->data)
		return cursor_over(NULL, 0, false);
	return cursor_over(section->data, section->size, file->swapped);
}

int debug_info_open(struct elf_file *file, struct elf_file *program,
		    const struct progress *progress, struct debug_info **result, struct diag *diag)
{
	auto_free struct debug_info *info = NULL;

	if (libdw_open(diag) || elf_file_need_handle(program, diag) ||
	    elf_prepare_for_libdw(file, diag))
		return diag->code;
	if (file->header.e_type == ET_REL && elf_relocate_debug_sections(file, diag))
		return diag->code;
	if (budget_check_units(file, diag))
		return diag->code;
	info = malloc(sizeof(*info));
	if (!info)
		return diag_no_memory(diag);
	errno = 0;
	*info = (struct debug_info){
		.dwarf = dw.begin_elf(file->handle, DWARF_C_READ, NULL),
		.file = file,
		.program = program,
		.is_rewritten = elf_section_named(program, ".note.bolt_info"),
		.progress = progress,
		.line_sections = { section_bytes(file, ".debug_line"),
				   section_bytes(file, ".debug_str"),
				   section_bytes(file, ".debug_line_str") },
		.entries = section_bytes(file, ".debug_info"),
		.abbreviations = section_bytes(file, ".debug_abbrev"),
		.string_offsets = section_bytes(file, ".debug_str_offsets"),
		.locations = section_bytes(file, ".debug_loc"),
		.location_lists = section_bytes(file, ".debug_loclists"),
	};
	if (!info->dwarf && errno == ENOMEM)
		return diag_no_memory(diag);
	if (!info->dwarf)
		return diag_fail(diag, -LIBBPF_ERRNO__FORMAT, "cannot read DWARF: %s",
				 dw.errmsg(-1));
	libdw_catch_shortage(info->dwarf);
	budget_count_entries((int64_t)info->entries.left);
	if (debug_open_supplement(info, diag)) {
		debug_info_close(take(info));
		return diag->code;
	}
	*result = take(info);
	return 0;
}

void debug_info_close(struct debug_info *info)
{
	if (!info)
		return;
	if (info->exception_frames)
		dw.cfi_end(info->exception_frames);
	budget_count_entries(-(int64_t)(info->entries.left + info->split_bytes));
	dw.end(info->dwarf);
	dw.end(info->supplement);
	vector_free(&info->splits);
	vector_free(&info->patterns);
	vector_free(&info->candidates);
	vector_free(&info->unit_ranges);
	vector_free(&info->indexed_units);
	vector_free(&info->function_ranges);
	vector_free(&info->instances);
	vector_free(&info->statements);
	vector_free(&info->entries_found);
	vector_free(&info->functions);
	vector_free(&info->units);
	vector_free(&info->rows);
	function_names_free(&info->names);
	line_table_free(&info->lines);
	arena_free(&info->arena);
	free(info);
}

static size_t pattern_index(const struct debug_info *info, const char *pattern)
{
	size_t index = 0;

	while (index < info->patterns.count && !text_equal(info->patterns.items[index], pattern))
		index++;
	return index;
}

int debug_expect(struct debug_info *info, const char *pattern)
{
	if (pattern_index(info, pattern) < info->patterns.count)
		return 0;
	pattern = arena_strdup(&info->arena, pattern);
	return pattern ? vector_push(&info->patterns, pattern) : -ENOMEM;
}

bool debug_next_unit(struct debug_info *info, Dwarf_CU **cu, Dwarf_Die *unit)
{
	uint8_t type;

	while (!dw.get_units(info->dwarf, *cu, cu, NULL, &type, unit, NULL)) {
		if (type == DW_UT_skeleton)
			unit_follow_skeleton(info, unit);
		if (unit->addr && type != DW_UT_type && type != DW_UT_split_type)
			return true;
	}
	return false;
}

struct cursor unit_bytes(const struct debug_info *info, Dwarf_Die *unit)
{
	struct cursor rest = info->entries;
	uint8_t offset_size;

	if ((uintptr_t)unit->addr - (uintptr_t)rest.at >= rest.left)
		return cursor_over(NULL, 0, false);
	cursor_take(&rest, dw.dieoffset(unit) - dw.cuoffset(unit));
	return cursor_contribution(&rest, &offset_size);
}

void unit_finished(struct debug_info *info, Dwarf_Die *unit)
{
	info->bytes_touched += unit_bytes(info, unit).left;
	if (info->bytes_touched > RESIDENT_LIMIT) {
		elf_drop_pages(info->file);
		info->bytes_touched = 0;
	}
}

void debug_done_with(struct debug_info *info, const struct dwarf_site *site)
{
	Dwarf_Die frame = die_of(&site->frame), unit;

	if (!frame.addr || frame.cu == info->last_unit)
		return;
	info->last_unit = frame.cu;
	unit = die_unit(&frame);
	unit_finished(info, &unit);
}

int unit_read_lines(struct debug_info *info, Dwarf_Die *unit)
{
	uint64_t offset = die_number(unit, DW_AT_stmt_list, UINT64_MAX);

	return line_table_read(&info->lines, &info->line_sections, offset);
}

struct statement_reader {
	struct debug_info *info;
	struct line_row last;
	bool is_selective;
};

static bool is_same_position(const struct line_row *a, const struct line_row *b)
{
	return a->line == b->line && a->column == b->column && a->file == b->file;
}

static int note_row(const struct line_row *row, void *context)
{
	struct statement_reader *reader = context;
	struct debug_info *info = reader->info;

	reader->is_selective |= !row->is_statement && !is_same_position(row, &reader->last);
	reader->last = *row;
	if (!row->is_statement)
		return 0;
	if (info->statements.count) {
		struct statement *last = &info->statements.items[info->statements.count - 1];

		last->repeats = is_same_position(&last->row, row);
	}
	return vector_push(&info->statements, (struct statement){ .row = *row });
}

int unit_read_statements(struct debug_info *info, bool *is_selective)
{
	struct statement_reader reader = { .info = info };
	int err;

	info->statements.count = 0;
	err = line_table_for_each_row(&info->lines, note_row, &reader);
	if (is_selective)
		*is_selective = reader.is_selective;
	return err;
}

static int visit_unit(struct debug_info *info, struct candidate_unit *unit, unit_visitor visit,
		      void *context, struct diag *diag)
{
	int result;

	/* libdw reports some failed allocations as missing entries, so errno is checked too. */
	errno = 0;
	result = visit(unit, context);
	if (result == -ENOMEM || errno == ENOMEM)
		return diag_no_memory(diag);
	unit_finished(info, &unit->die);
	return result;
}

static int for_every_unit(struct debug_info *info, unit_visitor visit, void *context,
			  struct diag *diag)
{
	struct candidate_unit unit = { .borrows = true };
	size_t done = 0, total = info->entries.left;
	Dwarf_CU *cu = NULL;
	int result = 0;

	while (!result && debug_next_unit(info, &cu, &unit.die)) {
		result = progress_tell(info->progress, SEARCH_STEP, done, total, diag)
				 ?: visit_unit(info, &unit, visit, context, diag);
		done += unit_bytes(info, &unit.die).left;
	}
	return result ?: progress_tell(info->progress, SEARCH_STEP, total, total, diag);
}

int debug_for_each_unit(struct debug_info *info, const char *pattern, unit_visitor visit,
			void *context, struct diag *diag)
{
	size_t index, total;
	int result = 0;

	if (!pattern)
		return for_every_unit(info, visit, context, diag);
	if (debug_expect(info, pattern))
		return diag_no_memory(diag);
	index = pattern_index(info, pattern);
	if (index >= info->patterns_scanned && debug_scan(info, diag))
		return diag->code;
	total = info->candidates.count;
	for (size_t i = 0; !result && i < total; i++) {
		struct candidate_unit *unit = &info->candidates.items[i];

		if (unit->patterns >> index % 64 & 1)
			result = progress_tell(info->progress, SEARCH_STEP, i, total, diag)
					 ?: visit_unit(info, unit, visit, context, diag);
	}
	return result ?: progress_tell(info->progress, SEARCH_STEP, total, total, diag);
}

bool die_holds_declarations(Dwarf_Die *die, int tag)
{
	if (tag == DW_TAG_subprogram)
		return !die_has(die, DW_AT_declaration);
	return tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_class_type ||
	       tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
	       tag == DW_TAG_enumeration_type || tag == DW_TAG_lexical_block;
}

static int visit_declarations(Dwarf_Die *parent, int depth, declaration_visitor visit,
			      void *context)
{
	die_for_each_child(child, parent) {
		int tag = dw.tag(&child), result = visit(&child, tag, context);

		if (!result && depth && die_holds_declarations(&child, tag))
			result = visit_declarations(&child, depth - 1, visit, context);
		if (result)
			return result;
	}
	return 0;
}

int unit_for_each_declaration(Dwarf_Die *unit, declaration_visitor visit, void *context)
{
	return visit_declarations(unit, unit_is_c(unit) ? 0 : NESTING_LIMIT, visit, context);
}

#endif

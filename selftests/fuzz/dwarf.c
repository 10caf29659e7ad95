/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Targets for the DWARF that the library interprets itself: location expressions and line tables.
 * libdw, which decodes operations and finds what they refer to, is played.
 */
#ifndef GRAFT_NO_DWARF
#include "base/scope.h"
#include "symbols/dwarf/location.h"
#include "fuzz/fuzz.h"

enum { MOST_OPERATIONS = 256, OPERATION_SIZE = 3 };

/* What is left of the input, from which libdw's answers are taken. */
static struct cursor answers;

static int played_type(Dwarf_Attribute *attribute maybe_unused, const Dwarf_Op *op,
		       Dwarf_Die *type maybe_unused)
{
	return op->number2 & 1 ? -1 : 0;
}

static Dwarf_Attribute *played_attribute(Dwarf_Die *die maybe_unused, unsigned int name,
					 Dwarf_Attribute *attribute)
{
	*attribute = (Dwarf_Attribute){ .code = name, .form = DW_FORM_data1 };
	return attribute;
}

static int played_number(Dwarf_Attribute *attribute maybe_unused, Dwarf_Word *number)
{
	*number = cursor_u8(&answers);
	return 0;
}

static int played_operand(Dwarf_Attribute *attribute maybe_unused, const Dwarf_Op *op,
			  Dwarf_Attribute *operand maybe_unused)
{
	return op->number2 & 1 ? -1 : 0;
}

static ptrdiff_t played_locations(Dwarf_Attribute *attribute maybe_unused,
				  ptrdiff_t offset maybe_unused, Dwarf_Addr *base,
				  Dwarf_Addr *start, Dwarf_Addr *end, Dwarf_Op **ops, size_t *count)
{
	static Dwarf_Op inner;

	*base = *start = *end = 0;
	inner.atom = cursor_u8(&answers);
	*ops = &inner;
	*count = 1;
	return 1;
}

static int played_block(Dwarf_Attribute *attribute maybe_unused, const Dwarf_Op *op,
			Dwarf_Block *block)
{
	*block = (Dwarf_Block){ op->number, (void *)cursor_take(&answers, op->number) };
	return block->data ? 0 : -1;
}

/* A count, then for each an opcode and two numbers in LEB128. */
static size_t read_operations(struct cursor *input, Dwarf_Op *ops)
{
	size_t wanted = cursor_u8(input), count = 0;

	for (; count < wanted && input->left; count++) {
		ops[count] = (Dwarf_Op){ cursor_u8(input), .offset = count * OPERATION_SIZE };
		ops[count].number = cursor_leb128(input, true);
		ops[count].number2 = cursor_leb128(input, true);
	}
	return count;
}

static void compile(struct operations operations, const struct architecture *architecture,
		    bool at_entry)
{
	scoped(arena_free) struct arena arena = {};
	struct elf_file file = {};
	struct debug_info info = { .file = &file };
	const struct expression *frame = expression_field(&arena, 0, 8);
	struct variable_query query = { .architecture = architecture,
					.bias = frame,
					.arena = &arena };
	struct location_context context = { &info, &query, at_entry, frame, frame };
	struct variable variable;
	char text[64];

	location_compile(&context, operations, &variable);
	require(variable.piece_count >= 1 && variable.piece_count <= MAX_PIECES);
	for (size_t i = 0; i < variable.piece_count; i++)
		expression_describe(variable.pieces[i].expression, architecture, text,
				    sizeof(text));
}

void fuzz_location(const uint8_t *data, size_t size)
{
	Dwarf_Op ops[MOST_OPERATIONS];
	struct operations operations = { .items = ops };

	dw = (struct libdw){
		.getlocation_die = played_type,
		.attr_integrate = played_attribute,
		.formudata = played_number,
		.formaddr = played_number,
		.getlocation_attr = played_operand,
		.getlocations = played_locations,
		.getlocation_implicit_value = played_block,
	};
	answers = cursor_over(data, size, false);
	operations.count = read_operations(&answers, ops);
	compile(operations, architecture_of_elf(size & 1 ? EM_AARCH64 : EM_X86_64, true), size & 2);
}

static int name_file(const struct line_row *row, void *table)
{
	char path[PATH_MAX];

	line_table_path(table, row->file, path);
	line_table_file_is(table, row->file, "progs/calls.bpf.c");
	return 0;
}

/* The input is each of the three sections. */
void fuzz_line_table(const uint8_t *data, size_t size)
{
	struct cursor bytes = cursor_over(data, size, false);
	scoped(line_table_free) struct line_table table = {};

	if (line_table_read(&table, &(struct line_sections){ bytes, bytes, bytes }, 0) > 0)
		line_table_for_each_row(&table, name_file, &table);
}
#endif

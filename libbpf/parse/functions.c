/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The parsing step that finds programs and subprograms, which are the function symbols of
 * executable sections, and copies their code.
 */
#include "parse/parser.h"

#include "base/cursor.h"
#include "insn/insn.h"

/* Each alias of a function gets its own copy of the CO-RE records, so their number is limited. */
enum { ALIAS_LIMIT = 64 };

static int check_function(struct parser *parser, const struct elf_symbol *symbol, bool is_program)
{
	const struct elf_section *section = &parser->file->sections[symbol->section];

	if (symbol->value % INSN_SIZE || symbol->size % INSN_SIZE ||
	    !range_within(symbol->value, symbol->size, section->size))
		return malformed(parser, "function '%s' is not whole instructions of section '%s'",
				 symbol->name, section->name);
	if (is_program && symbol->binding == STB_LOCAL)
		return diag_fail(
			parser->diag, -ENOTSUP,
			"function '%s' in section '%s' is static: a program is global; drop "
			"'static', or drop SEC() if it is a subprogram",
			symbol->name, section->name);
	return 0;
}

static int add_function(struct parser *parser, const struct elf_symbol *symbol, bool is_program)
{
	struct description *description = parser->description;
	struct function function = {
		.name = arena_strdup(&description->arena, symbol->name),
		.section = symbol->section,
		.start = symbol->value / INSN_SIZE,
		.insn_count = symbol->size / INSN_SIZE,
		.is_program = is_program,
		.is_global = symbol->binding != STB_LOCAL,
	};

	function.is_hidden = function.is_global && symbol_is_hidden(symbol);
	if (!function.name || vector_push(&description->functions, function))
		return diag_no_memory(parser->diag);
	return 0;
}

static int compare_places(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	return COMPARE(a->section, b->section) ?: COMPARE(a->start, b->start) ?: COMPARE(a->insn_count, b->insn_count);
}

static int check_overlap(struct parser *parser, const struct function *previous,
			 const struct function *function, unsigned int *aliases)
{
	*aliases = compare_places(previous, function) == 0 ? *aliases + 1 : 0;
	if (*aliases >= ALIAS_LIMIT)
		return diag_fail(parser->diag, -E2BIG, "function '%s' has more than %d names",
				 function->name, ALIAS_LIMIT);
	if (!*aliases && function->start < previous->start + previous->insn_count)
		return malformed(parser, "functions '%s' and '%s' overlap", previous->name,
				 function->name);
	return 0;
}

/*
 * Copies one section's code, and points its functions at the copy. `first` is the section's first
 * function, and `limit` is the number of functions from there to the end of the array. Returns how
 * many of them belong to this section, or a failure.
 */
static int read_code(struct parser *parser, struct function *first, size_t limit)
{
	const struct elf_section *section = &parser->file->sections[first->section];
	struct arena *arena = &parser->description->arena;
	bool on_request = section->name[0] == '?';
	const char *name = arena_strdup(arena, section->name + on_request);
	struct bpf_insn *insns = arena_copy(arena, section->data, section->size);
	unsigned int aliases = 0;
	size_t count;

	if (!name || !insns)
		return diag_no_memory(parser->diag);
	if (parser->file->swapped)
		insn_swap_all(insns, section->size / INSN_SIZE);
	for (count = 0; count < limit && first[count].section == first->section; count++) {
		struct function *function = &first[count];

		if (count && check_overlap(parser, function - 1, function, &aliases))
			return parser->diag->code;
		function->section_name = name;
		function->on_request = on_request;
		function->insns = insns + function->start;
	}
	return (int)count;
}

int parse_functions(struct parser *parser)
{
	struct description *description = parser->description;
	size_t done = 0;

	vector_for_each(symbol, &parser->symbols) {
		enum section_role role = parser_role(parser, symbol->section);
		bool is_program = role == ROLE_PROGRAMS;

		if (symbol->type != STT_FUNC || (!is_program && role != ROLE_SUBPROGRAMS))
			continue;
		if (check_function(parser, symbol, is_program) ||
		    add_function(parser, symbol, is_program))
			return parser->diag->code;
	}
	vector_sort(&description->functions, compare_places);
	while (done < description->functions.count) {
		struct function *first = &description->functions.items[done];
		int count = read_code(parser, first, description->functions.count - done);

		if (count < 0)
			return count;
		parser->sections[first->section].functions.items = first;
		parser->sections[first->section].functions.count = count;
		done += count;
	}
	return 0;
}

uint32_t description_function_at(const struct description *description, uint32_t section,
				 uint64_t insn)
{
	const struct function *functions = description->functions.items;
	size_t after = PARTITION_POINT(
		i, description->functions.count,
		(COMPARE(functions[i].section, section) ?: COMPARE(functions[i].start, insn)) <= 0);
	const struct function *last = after ? &functions[after - 1] : NULL;

	if (!last || last->section != section || insn - last->start >= last->insn_count)
		return NO_INDEX;
	return after - 1;
}

uint32_t parser_program_at(const struct parser *parser, const struct elf_symbol *symbol)
{
	const struct description *description = parser->description;
	uint32_t index;

	if (parser_role(parser, symbol->section) != ROLE_PROGRAMS)
		return NO_INDEX;
	index = description_function_at(description, symbol->section, symbol->value / INSN_SIZE);
	if (index == NO_INDEX ||
	    (uint64_t)description->functions.items[index].start * INSN_SIZE != symbol->value)
		return NO_INDEX;
	return index;
}

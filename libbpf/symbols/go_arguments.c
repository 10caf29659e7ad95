/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Go passes each number and pointer of a value in a register of its own, or else puts the whole
 * value on the stack. Its DWARF omits parameters named "_", so counting parameters does not give an
 * argument's first register: that has to come from the argument's DWARF location. Results are all
 * listed but have no location, so their registers are counted.
 */
#include "symbols/go_arguments.h"

#include "base/text.h"
#include "symbols/types.h"

enum { WORD = 8 };

/* The state of splitting a value into one piece for each number and pointer. */
struct spread {
	const struct architecture *architecture;
	struct arena *arena;
	struct variable *variable;
	const struct expression *address; /* of the value; NULL if it is in registers */
	unsigned int registers, floats; /* used so far */
	uint64_t offset, covered;
	unsigned int budget; /* how many more members may be examined */
	bool is_on_stack, is_too_complex, has_pointer;
};

static void add_piece(struct spread *spread, struct piece piece)
{
	struct variable *variable = spread->variable;

	spread->is_too_complex |= variable->piece_count == MAX_PIECES;
	if (!spread->is_too_complex)
		variable->pieces[variable->piece_count++] = piece;
	spread->covered += piece.size;
}

static const struct expression *next_word(struct spread *spread, const struct type_facts *facts)
{
	const struct go_convention *go = spread->architecture->calls->go;
	struct arena *arena = spread->arena;

	if (spread->address && facts->size <= WORD)
		return expression_load(
			arena,
			expression_with(arena, EXPRESSION_ADD, spread->address, spread->offset),
			facts->size);
	/* In Go, only complex numbers are TYPE_OTHER. They take two registers. */
	if (facts->class == TYPE_FLOAT || facts->class == TYPE_OTHER) {
		spread->floats += facts->class == TYPE_FLOAT ? 1 : 2;
		spread->is_on_stack |= spread->floats > go->float_count;
	} else if (spread->registers < go->register_count) {
		return expression_register(arena, spread->architecture,
					   go->registers[spread->registers++]);
	} else {
		spread->is_on_stack = true;
	}
	return expression_unknown(arena, "it is in a register that probes do not save");
}

static void spread_type(struct spread *spread, struct source_type type);

static int spread_member(const struct type_part *part, void *context)
{
	struct spread *spread = context;

	spread->offset += part->bit_offset / 8;
	spread_type(spread, part->type);
	spread->offset -= part->bit_offset / 8;
	return !spread->budget;
}

static void spread_type(struct spread *spread, struct source_type type)
{
	struct type_facts facts = type_resolve(&type);
	bool is_pointer = facts.class == TYPE_POINTER || facts.class == TYPE_FUNCTION;

	if (!spread->budget || !--spread->budget) {
		spread->is_too_complex = spread->has_pointer = true;
	} else if (facts.class == TYPE_STRUCT) {
		type_for_each_part(&type, spread_member, spread);
	} else if (facts.class == TYPE_ARRAY) {
		spread->is_on_stack |= facts.length > 1;
		if (facts.length)
			spread_type(spread, facts.target);
	} else if (facts.size) {
		if (spread->offset > spread->covered)
			add_piece(spread,
				  (struct piece){ spread->offset - spread->covered,
						  .expression = expression_unknown(
							  spread->arena, "it is padding") });
		spread->has_pointer |= is_pointer;
		add_piece(spread, (struct piece){ facts.size, false, next_word(spread, &facts),
						  is_pointer });
	}
}

/* Replaces the variable's pieces. Returns false, and makes the variable unknown, if that fails. */
static bool spread_variable(struct spread *spread, struct variable *variable)
{
	spread->variable = variable;
	spread->budget = 256;
	variable->piece_count = 0;
	spread_type(spread, variable->type);
	if (variable->piece_count && !spread->is_on_stack && !spread->is_too_complex)
		return true;
	variable_set(variable, false,
		     expression_unknown(spread->arena,
					spread->is_on_stack
						? "it is on the stack, at an unknown place"
					: variable->piece_count ? "it has too many parts"
								: "it is empty"));
	return false;
}

/* Returns the position of the variable's first register among Go's argument registers, or -1. */
static int first_register(const struct architecture *architecture, const struct variable *variable)
{
	const struct go_convention *go = architecture->calls->go;

	for (size_t i = 0; i < variable->piece_count; i++) {
		const struct expression *word = variable->pieces[i].expression;

		if (!expression_is_known(word))
			continue;
		for (int k = 0; word->kind == EXPRESSION_FIELD && k < go->register_count; k++)
			if (!variable->pieces[i].in_memory &&
			    register_numbered(architecture, go->registers[k])->offset ==
				    word->number)
				return k;
		break;
	}
	return -1;
}

static size_t known_pieces(const struct variable *variable)
{
	size_t count = 0;

	for (size_t i = 0; i < variable->piece_count; i++)
		count += expression_is_known(variable->pieces[i].expression);
	return count;
}

void go_mend_variable(const struct architecture *architecture, bool at_entry, struct arena *arena,
		      struct variable *variable)
{
	int first =
		at_entry && architecture->calls->go ? first_register(architecture, variable) : -1;
	size_t described = known_pieces(variable);
	uint64_t size = 0;

	for (size_t i = 0; i < variable->piece_count; i++)
		size += variable->pieces[i].size;
	if (first >= 0)
		spread_variable(&(struct spread){ architecture, arena, .registers = first },
				variable);
	if (first >= 0 ? known_pieces(variable) != described
		       : size != UINT64_MAX && size != type_size(variable->type))
		variable_set(variable, false,
			     expression_unknown(arena, "the DWARF misplaces its parts"));
}

void go_split_variable(const struct architecture *architecture, struct arena *arena,
		       struct variable *variable)
{
	struct spread spread = { architecture, arena, .address = variable->pieces->expression };
	struct variable words = *variable;

	if (variable->piece_count > 1 || !variable->pieces->in_memory)
		return;
	spread_variable(&spread, &words);
	if (spread.has_pointer)
		*variable = words;
}

struct result_search {
	struct spread used;
	const char *name;
	struct variable *variable;
};

static int check_result(const struct type_part *result, void *context)
{
	struct result_search *search = context;
	struct spread spread = search->used;

	*search->variable = (struct variable){ .type = result->type };
	spread_variable(&spread, search->variable);
	if (!spread.is_on_stack) {
		search->used.registers = spread.registers;
		search->used.floats = spread.floats;
	}
	/* After a type that was not read to its end, the next register is not known. */
	search->used.is_too_complex |= !spread.budget;
	return !search->name ||
	       text_equal(text_after(result->name, "~") ?: result->name, search->name);
}

bool go_result_locate(const struct architecture *architecture, const struct dwarf_site *site,
		      const char *name, struct arena *arena, struct variable *variable)
{
	struct result_search search = { { architecture, .arena = arena }, name, variable };

	return debug_for_each_result(site, check_result, &search);
}

const struct expression *go_routine(const struct architecture *architecture, struct arena *arena)
{
	return expression_register(arena, architecture, architecture->calls->go->goroutine);
}

/*
 * The stack's bounds are the first two words of runtime.g. They stay there because the runtime's C
 * code relies on that.
 */
const struct expression *go_stack_limit(const struct architecture *architecture, bool is_top,
					struct arena *arena)
{
	return expression_load(arena,
			       expression_with(arena, EXPRESSION_ADD,
					       go_routine(architecture, arena), is_top ? WORD : 0),
			       WORD);
}

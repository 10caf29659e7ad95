/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Implements the calling conventions of x86-64, i386 and arm64 for the general registers and the
 * stack. Probes cannot read floating-point registers, so those are only counted.
 */
#include "symbols/arguments.h"

#include "base/text.h"
#include "symbols/types.h"

enum { WORD = 8, PAIR = 2 * WORD, FLOAT_REGISTERS = 8 };

enum passing {
	PASSED_IN_WORDS, /* one or two registers, if that many are left */
	PASSED_AS_FLOAT,
	PASSED_AS_LARGE, /* on the stack or by address; on i386, every argument */
	PASSED_SOMEHOW, /* unknown, so the places of later arguments are unknown too */
};

/* What inspect() found inside a type, which decides how the type is passed. */
struct contents {
	uint64_t bit_offset;
	int depth;
	unsigned int budget; /* how many more members may be examined */
	bool has_float, is_packed, is_strange, is_wide;
};

static void inspect(struct source_type type, struct contents *contents);

static int inspect_member(const struct type_part *part, void *context)
{
	struct contents *contents = context;

	contents->is_strange |= part->is_overaligned;
	contents->bit_offset += part->bit_offset;
	if (!part->bit_size)
		inspect(part->type, contents);
	contents->bit_offset -= part->bit_offset;
	return contents->is_strange;
}

static void inspect(struct source_type type, struct contents *contents)
{
	struct type_facts facts = type_resolve(&type);

	if (!contents->budget-- || contents->depth == TYPE_DEPTH_LIMIT ||
	    facts.class == TYPE_OTHER || facts.is_incomplete ||
	    (facts.is_foreign && type_is_record(&facts)) || facts.is_overaligned) {
		contents->is_strange = true;
		return;
	}
	contents->depth++;
	if (type_is_record(&facts)) {
		type_for_each_part(&type, inspect_member, contents);
	} else if (facts.class == TYPE_ARRAY) {
		inspect(facts.target, contents);
	} else {
		contents->has_float |= facts.class == TYPE_FLOAT;
		contents->is_wide |= facts.size > WORD;
		contents->is_packed |= facts.size && contents->bit_offset / 8 % facts.size;
	}
	contents->depth--;
}

static enum passing passing_of(const struct calling_convention *calls, struct source_type type)
{
	struct contents contents = { .budget = 1024 };
	struct type_facts facts = type_resolve(&type);

	inspect(type, &contents);
	if (contents.is_strange || contents.is_wide)
		return PASSED_SOMEHOW;
	if (!calls->argument_count)
		return PASSED_AS_LARGE;
	if (facts.class == TYPE_FLOAT)
		return PASSED_AS_FLOAT;
	/*
	 * arm64 passes a struct of up to four floating-point members in floating-point registers.
	 */
	if (facts.size > PAIR)
		return contents.has_float && calls->passes_large_by_address ? PASSED_SOMEHOW
									    : PASSED_AS_LARGE;
	return contents.has_float || contents.is_packed ? PASSED_SOMEHOW : PASSED_IN_WORDS;
}

struct assignment {
	const struct architecture *architecture;
	const char *name;
	struct arena *arena;
	struct variable *variable;
	unsigned int registers, floats; /* used so far */
	uint64_t stack;
	bool is_uncertain;
};

static const struct expression *argument_register(const struct assignment *state,
						  unsigned int index)
{
	return expression_register(state->arena, state->architecture,
				   state->architecture->calls->arguments[index]);
}

static void assign_stack(struct assignment *state, uint64_t size)
{
	const struct calling_convention *calls = state->architecture->calls;
	const struct expression *top =
		expression_register(state->arena, state->architecture, calls->stack_pointer);

	variable_set(state->variable, true,
		     expression_with(state->arena, EXPRESSION_ADD, top,
				     calls->entry_frame_size + state->stack));
	state->stack += round_up(size, state->architecture->word_size);
}

static void assign_words(struct assignment *state, uint64_t size)
{
	const struct calling_convention *calls = state->architecture->calls;
	unsigned int words = round_up(size, WORD) / WORD;
	struct variable *variable = state->variable;

	if (state->registers + words > calls->argument_count) {
		if (calls->never_returns_to_registers)
			state->registers = calls->argument_count;
		return assign_stack(state, size);
	}
	variable_set(variable, false, expression_constant(state->arena, 0));
	for (unsigned int i = 0; i < words; i++) {
		variable->pieces[i] = (struct piece){
			WORD, false, .expression = argument_register(state, state->registers++)
		};
		variable->piece_count = i + 1;
	}
}

static void assign_address(struct assignment *state)
{
	const struct piece *pointer = state->variable->pieces;

	assign_words(state, WORD);
	variable_set(state->variable, true,
		     pointer->in_memory ? expression_load(state->arena, pointer->expression, WORD)
					: pointer->expression);
}

static int assign(const struct type_part *parameter, void *context)
{
	struct assignment *state = context;
	const struct calling_convention *calls = state->architecture->calls;
	enum passing passing = passing_of(calls, parameter->type);
	uint64_t size = type_size(parameter->type);
	const char *unknown = NULL;

	state->is_uncertain |= passing == PASSED_SOMEHOW;
	if (state->is_uncertain)
		unknown = "its type or an earlier parameter's leaves doubt about its place";
	else if (passing == PASSED_IN_WORDS)
		assign_words(state, size);
	else if (passing == PASSED_AS_FLOAT && state->floats++ < FLOAT_REGISTERS)
		unknown = "it is in a register that probes do not save";
	else if (passing == PASSED_AS_LARGE && calls->passes_large_by_address)
		assign_address(state);
	else
		assign_stack(state, size);
	if (!text_equal(parameter->name, state->name))
		return 0;
	if (unknown)
		variable_set(state->variable, false,
			     expression_unknown(state->arena, "%s", unknown));
	state->variable->type = parameter->type;
	state->variable->is_parameter = true;
	return 1;
}

bool argument_locate(const struct architecture *architecture, struct source_type function,
		     const char *name, struct arena *arena, struct variable *variable)
{
	struct assignment state = { architecture, name, arena, variable, .registers = 0 };
	struct source_type result = type_describe(&function).target;
	struct type_facts facts = type_resolve(&result);

	/* A struct that is returned in memory adds a hidden first argument with its address. */
	if (type_is_record(&facts) && !architecture->calls->argument_count) {
		state.stack = architecture->word_size;
	} else if (type_is_record(&facts) && architecture->calls->result_address_is_argument) {
		struct contents contents = { .budget = 1024 };

		inspect(result, &contents);
		state.registers = facts.size > PAIR;
		state.is_uncertain =
			facts.size <= PAIR && (contents.is_strange || contents.is_packed);
	}
	return type_for_each_part(&function, assign, &state);
}

void result_locate(const struct architecture *architecture, struct source_type type,
		   struct arena *arena, struct variable *variable)
{
	const struct calling_convention *calls = architecture->calls;
	enum passing passing = passing_of(calls, type);
	struct source_type plain = type;
	struct type_facts facts = type_resolve(&plain);

	*variable = (struct variable){ .type = type, .piece_count = 2 };
	/*
	 * Rust returns a slice (a pointer and a length) in two registers. On i386, only structs and
	 * unions are returned in memory.
	 */
	if (facts.class == TYPE_STRUCT && *facts.name == '&' &&
	    facts.size == 2U * architecture->word_size)
		passing = PASSED_IN_WORDS;
	else if (!calls->argument_count && passing == PASSED_AS_LARGE && !type_is_record(&facts))
		passing = facts.class == TYPE_FLOAT ? PASSED_AS_FLOAT : PASSED_IN_WORDS;
	for (size_t i = 0; i < 2; i++)
		variable->pieces[i] =
			(struct piece){ architecture->word_size, false,
					.expression = expression_register(arena, architecture,
									  calls->results[i]) };
	/* If the caller passed the address of a large result, the function returns that address. */
	if (passing == PASSED_AS_LARGE && calls->result_address_is_argument)
		variable_set(variable, true, variable->pieces[0].expression);
	else if (passing != PASSED_IN_WORDS)
		variable_set(variable, false,
			     expression_unknown(arena, "it is not in a register that probes save"));
}

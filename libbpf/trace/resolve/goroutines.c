/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Go moves a goroutine between threads, and moves its stack when that grows or shrinks. This file
 * has what pairs.c and spans need to recognise both again at a later hit.
 */
#include "symbols/go_arguments.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

/*
 * Identifies the running goroutine, by a number that is no address or thread ID. Go reuses the
 * struct of a goroutine that has ended, so its address serves only without DWARF.
 */
static int identify(const struct value_source *source, const struct expression **id,
		    struct diag *diag)
{
	const struct image *image = source->draft->image;
	struct arena *arena = source->resolver->results;
	struct suggestion ignored = suggestion_for("goid");
	struct source_type type = {};
	struct type_part member;

	*id = go_routine(image->architecture, arena);
	if (image->debug && debug_find_type(image->debug, TYPE_STRUCT, "runtime.g", &type, diag))
		return diag->code;
	if (type.reader && type_find_member(type, "goid", &member, &ignored))
		*id = expression_load(
			arena, expression_with(arena, EXPRESSION_ADD, *id, member.bit_offset / 8),
			sizeof(uint64_t));
	*id = expression_with(arena, EXPRESSION_OR, *id, UINT64_C(1) << 63);
	return 0;
}

static const struct expression *stack_size(const struct architecture *machine, struct arena *arena)
{
	return expression_binary(arena, EXPRESSION_SUBTRACT, go_stack_limit(machine, true, arena),
				 go_stack_limit(machine, false, arena));
}

int go_fact_find(const struct value_source *source, enum go_fact fact, struct operand *operand,
		 struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	const struct draft *draft = source->draft;
	bool is_go = draft && draft_is_go(draft);
	const struct expression *value;

	if (!is_go && fact == GO_ROUTINE)
		return builtin_find(source, "tid", operand, diag);
	if (!is_go)
		value = expression_constant(arena, 0);
	else if (!draft_go_convention(draft))
		value = expression_unknown(
			arena,
			"Go moves goroutines, and this function has no register for its own");
	else if (fact == GO_STACK_TOP)
		value = go_stack_limit(draft->image->architecture, true, arena);
	else if (fact == GO_STACK_SIZE)
		value = stack_size(draft->image->architecture, arena);
	else if (identify(source, &value, diag))
		return diag->code;
	*operand = (struct operand){ .name = "goroutine" };
	variable_set(&operand->variable, false, value);
	return word_type(source, &operand->variable.type, diag);
}

/* Whether something at this distance below a stack's top lies in that stack. */
static const struct expression *is_inside(const struct expression *depth,
					  const struct expression *size, struct arena *arena)
{
	return expression_binary(arena, EXPRESSION_BELOW,
				 expression_with(arena, EXPRESSION_SUBTRACT, depth, 1), size);
}

const struct expression *go_follow_pointer(struct moved_stack stack,
					   const struct expression *pointer, struct arena *arena)
{
	const struct expression *depth =
		expression_binary(arena, EXPRESSION_SUBTRACT, stack.old_top, pointer);

	return expression_select(arena, is_inside(depth, stack.old_size, arena),
				 expression_binary(arena, EXPRESSION_SUBTRACT, stack.top, depth),
				 pointer);
}

int go_steady_key(const struct value_source *source, struct graft_value *key, struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	const struct expression *depth, *place;
	const struct architecture *machine;

	if (key->format != GRAFT_FORMAT_HEX || !source->draft ||
	    !draft_go_convention(source->draft))
		return 0;
	if (identify(source, &place, diag))
		return diag->code;
	machine = source->draft->image->architecture;
	depth = expression_binary(arena, EXPRESSION_SUBTRACT, go_stack_limit(machine, true, arena),
				  key->expression);
	place = expression_binary(arena, EXPRESSION_ADD, place,
				  expression_with(arena, EXPRESSION_SHIFT_LEFT, depth, 32));
	key->expression = expression_select(
		arena, is_inside(depth, stack_size(machine, arena), arena), place, key->expression);
	return 0;
}

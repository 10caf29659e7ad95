/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Go moves a goroutine between threads, and moves its stack when that grows or shrinks. This file
 * has what pairs.c and spans need to recognise both again at a later hit.
 */
#include "elf/go_types.h"
#include "symbols/go_arguments.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

/* Sets `image->goroutine_id_offset`, from DWARF or else from the runtime's own types. */
static int locate_id(struct image *image, struct diag *diag)
{
	struct suggestion ignored = suggestion_for("goid");
	struct source_type type = {};
	struct type_part member;
	int offset;

	if (image->debug && debug_find_type(image->debug, TYPE_STRUCT, "runtime.g", &type, diag))
		return diag->code;
	offset = type.reader && type_find_member(type, "goid", &member, &ignored)
			 ? (uint16_t)(member.bit_offset / 8)
			 : go_goroutine_id_offset(&image->binary);
	if (offset < 0)
		return diag_no_memory(diag);
	image->goroutine_id_offset = offset ?: -1;
	return 0;
}

/*
 * Identifies the running goroutine, by a number that is no address or thread ID. Its address would
 * not do, as Go reuses the struct of a goroutine that has ended.
 */
static int identify(const struct value_source *source, const struct expression **id,
		    struct diag *diag)
{
	struct image *image = source->draft->image;
	struct arena *arena = source->resolver->results;

	*id = go_routine(image->architecture, arena);
	if (!image->goroutine_id_offset && locate_id(image, diag))
		return diag->code;
	if (image->goroutine_id_offset < 0) {
		*id = expression_unknown(arena,
					 "the file does not say where Go keeps a goroutine's ID; "
					 "build it with DWARF, or give the span numbers as keys");
		return 0;
	}
	*id = expression_with(arena, EXPRESSION_ADD, *id, image->goroutine_id_offset);
	*id = expression_with(arena, EXPRESSION_OR, expression_load(arena, *id, sizeof(uint64_t)),
			      UINT64_C(1) << 63);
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

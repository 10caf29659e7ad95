/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Values that one hit saves for a later one: a call's entry for its return, and a span's start for
 * its end. The earlier hit writes them to a row (see site.h), and the later one reads them from its
 * slots. codegen/emit_rows.c generates the code for both.
 */
#include "symbols/go_arguments.h"
#include "symbols/types.h"
#include "trace/resolve/values.h"

/* The expression by which the later hit reads a saved number, or gets the address of saved data. */
static const struct expression *read_back(struct arena *arena, enum expression_kind row,
					  const struct graft_value *saved, size_t index)
{
	bool is_data = value_is_data(saved);

	if (!expression_is_known(saved->expression))
		return saved->expression;
	return expression_make(
		arena,
		(struct expression){ row, is_data ? 0 : sizeof(uint64_t),
				     .may_be_kernel = is_data || saved->expression->may_be_kernel,
				     .number = saved->slot | (uint64_t)index << 32 });
}

static int need_call(const struct value_source *source, struct diag *diag)
{
	if (!source->call)
		return diag_fail(diag, -EINVAL,
				 "that exists only at FUNCTION%%return, or at the end of a span");
	if (source->call->obstacle)
		return diag_fail(diag, -EOPNOTSUPP, "a return cannot be paired with its entry: %s",
				 source->call->obstacle);
	return 0;
}

/*
 * Adds `*value` to those that the entry saves, unless an equal one is there already, and changes
 * its expression to read the saved copy.
 */
static int call_save(const struct value_source *source, struct graft_value *value,
		     struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	struct call_values *call = source->call;
	size_t i = 0;

	if (value->expression->needs_entry)
		value->expression =
			expression_unknown(arena, "its place at the entry is not known");
	if (!expression_is_known(value->expression))
		return 0;
	while (i < call->count && !value_is_fetched_as(&call->values[i], value))
		i++;
	if (i == SAVED_LIMIT ||
	    (i == call->count && sizeof(struct row) + call->size + value_room(value) > ROW_LIMIT))
		return diag_fail(
			diag, -E2BIG,
			"too much to save at the entry: the limits are %d values and %d bytes",
			SAVED_LIMIT, ROW_LIMIT);
	if (i == call->count) {
		call->values[call->count] = *value;
		call->values[call->count++].slot = sizeof(struct row) + call->size;
		call->size += value_room(value);
	}
	call->is_needed = true;
	value->expression = read_back(arena, EXPRESSION_FROM_CALL, &call->values[i], i);
	return 0;
}

/*
 * Go may have moved the goroutine's stack since the entry. If the saved pointer pointed into the
 * old stack, this makes it point to the same depth in the current one.
 */
static int follow_stack(const struct value_source *source, struct piece *pointer, struct diag *diag)
{
	const struct architecture *machine = source->draft->image->architecture;
	struct arena *arena = source->resolver->results;
	const struct expression *top = go_stack_limit(machine, true, arena),
				*old = pointer->expression, *depth;
	struct graft_value old_top = { .expression = top, .memory = MEMORY_USER };
	struct graft_value old_size = { .expression = expression_binary(
						arena, EXPRESSION_SUBTRACT, top,
						go_stack_limit(machine, false, arena)),
					.memory = MEMORY_USER };

	if (call_save(source, &old_top, diag) || call_save(source, &old_size, diag))
		return diag->code;
	depth = expression_binary(arena, EXPRESSION_SUBTRACT, old_top.expression, old);
	pointer->expression = expression_select(
		arena,
		expression_binary(arena, EXPRESSION_BELOW,
				  expression_with(arena, EXPRESSION_SUBTRACT, depth, 1),
				  old_size.expression),
		expression_binary(arena, EXPRESSION_SUBTRACT, top, depth), old);
	return 0;
}

int call_save_variable(const struct value_source *source, struct variable *variable,
		       struct diag *diag)
{
	struct arena *arena = source->resolver->results;

	if (need_call(source, diag))
		return diag->code;
	if (draft_is_go(source->draft))
		go_split_variable(source->draft->image->architecture, arena, variable);
	for (struct piece *piece = variable->pieces;
	     piece < variable->pieces + variable->piece_count; piece++) {
		uint64_t size = MIN(piece->size, type_size(variable->type));
		struct graft_value value = { .expression = piece->expression,
					     .memory = source->site->memory };

		if (piece->in_memory && size > HANDLER_DATA_LIMIT) {
			value.expression = expression_unknown(
				arena, "it is too large to be saved at the entry");
		} else if (piece->in_memory && size > sizeof(uint64_t)) {
			value.format = GRAFT_FORMAT_BYTES;
			value.size = size;
		} else if (piece->in_memory) {
			value.expression = expression_load(arena, piece->expression, size ?: 1);
			piece->in_memory = false;
		}
		if (call_save(source, &value, diag))
			return diag->code;
		piece->expression = value.expression;
		if (piece->is_go_pointer && follow_stack(source, piece, diag))
			return diag->code;
	}
	return 0;
}

int start_find(const struct value_source *source, const struct node *node, struct operand *operand,
	       struct diag *diag)
{
	struct saved_value saved = {};

	if (node->number && source->started) {
		saved = source->started[node->number - 1];
		saved.value.expression = read_back(source->resolver->results, EXPRESSION_FROM_SPAN,
						   &saved.value, node->number - 1);
	} else if (need_call(source, diag) ||
		   value_find(source->call->entry, node->value, &saved.value, &saved.type, diag) ||
		   call_save(source, &saved.value, diag)) {
		return diag->code;
	}
	saved.value.name = node->name;
	saved.value.memory = source->site->memory;
	return operand_from_value(source, &saved.value, saved.type, operand, diag);
}

int latency_find(const struct value_source *source, const struct expression **latency,
		 struct diag *diag)
{
	const struct graft_value time = { .expression = *latency,
					  .slot = offsetof(struct row, time) };

	if (!source->started && need_call(source, diag))
		return diag->code;
	if (!source->started)
		source->call->is_needed = true;
	*latency = read_back(source->resolver->results,
			     source->started ? EXPRESSION_FROM_SPAN : EXPRESSION_FROM_CALL, &time,
			     SAVED_LIMIT);
	return 0;
}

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

/* A fact about the goroutine as it is at this site, or NULL after a failure. */
static const struct expression *fact_now(const struct value_source *source, enum go_fact fact,
					 struct diag *diag)
{
	struct operand operand = {};

	return go_fact_find(source, fact, &operand, diag) ? NULL
							  : operand.variable.pieces->expression;
}

/* Reads the value with this index from the row that the span's start saved. */
static const struct expression *from_span(const struct value_source *source, size_t index)
{
	return read_back(source->resolver->results, EXPRESSION_FROM_SPAN,
			 &source->started[index].value, index);
}

static int stack_since_entry(const struct value_source *source, struct moved_stack *stack,
			     struct diag *diag)
{
	struct graft_value top = { .expression = fact_now(source, GO_STACK_TOP, diag),
				   .memory = MEMORY_USER };
	struct graft_value size = { .expression = fact_now(source, GO_STACK_SIZE, diag),
				    .memory = MEMORY_USER };

	stack->top = top.expression;
	if (!top.expression || !size.expression || call_save(source, &top, diag) ||
	    call_save(source, &size, diag))
		return diag_negative(diag->code);
	stack->old_top = top.expression;
	stack->old_size = size.expression;
	return 0;
}

/* Another goroutine cannot tell where the stack is now, so there `top` fails to be fetched. */
static int stack_since_start(const struct value_source *source, struct moved_stack *stack,
			     struct diag *diag)
{
	struct arena *arena = source->resolver->results;
	const struct expression *routine = fact_now(source, GO_ROUTINE, diag);
	const struct expression *top = fact_now(source, GO_STACK_TOP, diag);

	if (!routine || !top)
		return diag_negative(diag->code);
	stack->old_top = from_span(source, GO_STACK_TOP);
	stack->old_size = from_span(source, GO_STACK_SIZE);
	stack->top = expression_provided(
		arena, top,
		expression_binary(arena, EXPRESSION_EQUAL, routine, from_span(source, GO_ROUTINE)));
	return 0;
}

/* Go may have moved the goroutine's stack since the variable was saved. Its pointers follow. */
static int follow_stack(const struct value_source *source, bool is_from_span,
			struct variable *variable, struct diag *diag)
{
	for (struct piece *piece = variable->pieces;
	     piece < variable->pieces + variable->piece_count; piece++) {
		struct moved_stack stack = {};

		if (!piece->is_go_pointer)
			continue;
		if ((is_from_span ? stack_since_start : stack_since_entry)(source, &stack, diag))
			return diag->code;
		piece->expression =
			go_follow_pointer(stack, piece->expression, source->resolver->results);
	}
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
	}
	return follow_stack(source, false, variable, diag);
}

/* Follows the pointers in a Go program's $start(), as call_save_variable() does for parameters. */
static int follow_started(const struct value_source *source, bool is_from_span,
			  struct operand *operand, struct diag *diag)
{
	struct variable *variable = &operand->variable;
	struct graft_value pointer = *operand->model;
	struct source_type type = variable->type;
	bool is_pointer = type_resolve(&type).class == TYPE_POINTER;

	variable->pieces->is_go_pointer = is_pointer;
	go_split_variable(source->draft->image->architecture, source->resolver->results, variable);
	if (follow_stack(source, is_from_span, variable, diag))
		return diag->code;
	pointer.expression = variable->pieces->expression;
	return is_pointer ? operand_from_value(source, &pointer, variable->type, operand, diag) : 0;
}

int start_find(const struct value_source *source, const struct node *node, struct operand *operand,
	       struct diag *diag)
{
	bool is_from_span = node->number && source->started;
	struct saved_value saved = {};

	if (is_from_span) {
		saved = source->started[node->number - 1];
		saved.value.expression = from_span(source, node->number - 1);
	} else if (need_call(source, diag) ||
		   value_find(source->call->entry, node->value, &saved.value, &saved.type, diag) ||
		   call_save(source, &saved.value, diag)) {
		return diag->code;
	}
	saved.value.name = node->name;
	saved.value.memory = source->site->memory;
	if (operand_from_value(source, &saved.value, saved.type, operand, diag))
		return diag->code;
	return source->draft && source->draft->image->has_go_registers
		       ? follow_started(source, is_from_span, operand, diag)
		       : 0;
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

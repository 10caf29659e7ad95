/* SPDX-License-Identifier: BSD-2-Clause */
/* Generates the rows that a call's entry and a span's start leave, and their being taken up again.
 */
#include "trace/codegen/generator.h"

void put_left_out(const struct generator *generator, size_t field)
{
	ir_add_atomically(generator->ir, sizeof(uint64_t),
			  ir_plus(ir_map_value(generator->recipe->state.index), (int32_t)field),
			  ir_constant(1));
}

/* A string that was cut short keeps one character more than its size allows, which tells. */
static void put_slot(const struct generator *generator, const struct graft_value *value,
		     struct label failure)
{
	struct ir_value slot = ir_plus(IN_SCRATCH(generator, row), (int32_t)value->slot);
	struct ir_value result = put_expression(generator, value->expression, failure);

	if (value->format == GRAFT_FORMAT_STRING)
		put_read_string(generator, memory_of(value), slot, value_read_size(value), result,
				failure);
	else if (value_is_data(value))
		put_read(generator, memory_of(value), slot, value->size, result, failure);
	else
		ir_store(generator->ir, sizeof(uint64_t), slot, result);
}

void put_whole_row(const struct generator *generator, struct label unfetched, struct label done)
{
	struct generator own = *generator;

	own.counted = &done;
	put_zeros(generator->ir, IN_SCRATCH(generator, row), generator->recipe->shape->key_size);
	site_for_each_value(value, generator->recipe->site)
		if (value->usage <= USED_IN_AGGREGATE)
			put_slot(&own, value, unfetched);
}

/* What cannot be fetched is flagged, and matters only if the later hit wants it. */
static void put_saved_row(const struct generator *generator)
{
	const struct graft_site *site = generator->recipe->site;
	struct ir_value failed = ir_plus(IN_SCRATCH(generator, row), offsetof(struct row, failed));
	struct ir *ir = generator->ir;

	ir_store(ir, sizeof(uint64_t), failed, ir_constant(0));
	for (size_t i = 0; i < site->value_count; i++) {
		struct label failure = ir_new_label(ir), end = ir_new_label(ir);

		put_slot(generator, &site->values[i], failure);
		ir_jump(ir, end);
		ir_label(ir, failure);
		ir_store(ir, sizeof(uint64_t), failed,
			 ir_compute(ir, BPF_OR, ir_load(ir, sizeof(uint64_t), failed),
				    ir_constant(1 << i)));
		ir_label(ir, end);
	}
	put_field(ir, IN_SCRATCH(generator, row), struct row, time,
		  ir_call(ir, BPF_FUNC_ktime_get_ns));
}

/*
 * Moves a row from its table to `copy`, where its time becomes the time since. Of two hits that
 * find it at once, the one that deletes it has it.
 */
static void put_take(const struct generator *generator, struct hidden_map table,
		     struct ir_value key, struct ir_value copy, uint32_t size, struct label absent)
{
	struct ir *ir = generator->ir;
	struct ir_value row = put_lookup(ir, table, key, absent), now;

	for (int32_t at = 0; at < (int32_t)size; at += sizeof(uint64_t))
		ir_store(ir, sizeof(uint64_t), ir_plus(copy, at),
			 ir_load(ir, sizeof(uint64_t), ir_plus(row, at)));
	now = ir_call(ir, BPF_FUNC_ktime_get_ns);
	put_field(ir, copy, struct row, time,
		  ir_compute(ir, BPF_SUB, now, get_field(ir, copy, struct row, time)));
	ir_unless_zero(ir, ir_call(ir, BPF_FUNC_map_delete_elem, ir_map(table.index), key), absent);
}

static struct ir_value put_call_key(const struct generator *generator, struct label failure)
{
	struct ir *ir = generator->ir;
	struct ir_value key = ir_buffer(ir, sizeof(struct call_key));
	struct ir_value function =
		get_field(ir, put_facts(generator, failure), struct site_facts, function);

	put_field(ir, key, struct call_key, function, function);
	put_field(ir, key, struct call_key, frame,
		  put_expression(generator, generator->recipe->site->frame, failure));
	put_field(ir, key, struct call_key, thread, ir_call(ir, BPF_FUNC_get_current_pid_tgid));
	return key;
}

/* If it fails, the return finds nothing and says so. */
void put_enter_call(const struct generator *generator, struct label done)
{
	put_saved_row(generator);
	ir_call(generator->ir, BPF_FUNC_map_update_elem, ir_map(generator->recipe->calls.index),
		put_call_key(generator, done), IN_SCRATCH(generator, row), ir_constant(BPF_ANY));
}

void put_leave_call(const struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir *ir = generator->ir;
	struct label absent = ir_new_label(ir), end = ir_new_label(ir);

	put_take(generator, recipe->calls, put_call_key(generator, absent),
		 IN_SCRATCH(generator, call), recipe->call_size, absent);
	ir_jump(ir, end);
	ir_label(ir, absent);
	put_field(ir, IN_SCRATCH(generator, call), struct row, failed, ir_constant(UINT64_MAX));
	ir_label(ir, end);
}

static struct ir_value put_span_key(const struct generator *generator, struct label failure)
{
	struct ir *ir = generator->ir;
	struct ir_value key = ir_buffer(ir, sizeof(struct span_key));
	int32_t at = offsetof(struct span_key, values);

	put_zeros(ir, key, sizeof(struct span_key));
	if (generator->recipe->shape->spans_are_per_process)
		put_field(ir, key, struct span_key, process,
			  ir_compute(ir, BPF_RSH, ir_call(ir, BPF_FUNC_get_current_pid_tgid),
				     ir_constant(32)));
	site_for_each_value(value, generator->recipe->site) {
		if (value->usage != USED_AS_SPAN_KEY)
			continue;
		ir_store(ir, sizeof(uint64_t), ir_plus(key, at),
			 put_expression(generator, value->expression, failure));
		at += sizeof(uint64_t);
	}
	return key;
}

void put_start_span(const struct generator *generator, struct label unfetched, struct label done)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir_value key = put_span_key(generator, unfetched);
	struct ir *ir = generator->ir;

	if (recipe->shape->is_unfinished)
		put_whole_row(generator, unfetched, done);
	else
		put_saved_row(generator);
	ir_if_zero(ir,
		   ir_call(ir, BPF_FUNC_map_update_elem, ir_map(recipe->spans.index), key,
			   IN_SCRATCH(generator, row), ir_constant(BPF_ANY)),
		   done);
	put_left_out(generator, offsetof(struct query_state, spans));
}

void put_end_span(const struct generator *generator, struct label unfetched, struct label done)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir_value key = put_span_key(generator, unfetched);

	if (recipe->shape->is_unfinished)
		ir_call(generator->ir, BPF_FUNC_map_delete_elem, ir_map(recipe->spans.index), key);
	else
		put_take(generator, recipe->spans, key, IN_SCRATCH(generator, span),
			 recipe->span_size, done);
}

struct ir_value put_saved(const struct generator *generator, const struct expression *saved,
			  struct label failure)
{
	struct ir_value row = saved->kind == EXPRESSION_FROM_CALL ? IN_SCRATCH(generator, call)
								  : IN_SCRATCH(generator, span);
	struct ir_value slot = ir_plus(row, (int32_t)saved->number);
	struct ir *ir = generator->ir;

	ir_branch(ir, BPF_JSET, get_field(ir, row, struct row, failed),
		  ir_constant(1 << (saved->number >> 32)), failure);
	return saved->size ? ir_load(ir, sizeof(uint64_t), slot) : slot;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the code that writes rows (see resolve/site.h) and reads them back. A call's entry or a
 * span's start saves a row in a hidden map, and the return or the span's end takes it out again.
 * query.h has the layout of those maps.
 */
#include "trace/codegen/generator.h"

void put_left_out(const struct generator *generator, size_t field)
{
	ir_add_atomically(generator->ir, sizeof(uint64_t),
			  ir_plus(ir_map_value(generator->recipe->state.index), (int32_t)field),
			  ir_constant(1));
}

/*
 * Fetches a value into its slot of the scratch row. A string that is too long keeps one character
 * more than its size allows, which is how the reader knows that it was cut.
 */
static void put_slot(const struct generator *generator, const struct graft_value *value,
		     struct label failure)
{
	struct ir_value slot = ir_plus(IN_SCRATCH(generator, row), (int32_t)value->slot);
	struct ir_value result = put_expression(generator, value->expression, failure);

	if (value->format == GRAFT_FORMAT_STRING)
		put_read_text(generator, value->expression, memory_of(value), slot,
			      value_read_size(value), result, failure);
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

/*
 * Fills the scratch row for a later hit. A value that cannot be fetched only sets its bit in
 * `failed`, because the later hit may never use it.
 */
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
}

static void put_timestamp(const struct generator *generator)
{
	put_field(generator->ir, IN_SCRATCH(generator, row), struct row, time,
		  ir_call(generator->ir, BPF_FUNC_ktime_get_ns));
}

static void put_copy(struct ir *ir, struct ir_value to, struct ir_value from, uint32_t size)
{
	for (int32_t at = 0; at < (int32_t)size; at += sizeof(uint64_t))
		ir_store(ir, sizeof(uint64_t), ir_plus(to, at),
			 ir_load(ir, sizeof(uint64_t), ir_plus(from, at)));
}

/*
 * Copies a row that an earlier hit saved, and replaces its timestamp by the time that has elapsed.
 */
static void put_read_row(const struct generator *generator, struct ir_value copy,
			 struct ir_value row, uint32_t size)
{
	struct ir *ir = generator->ir;
	struct ir_value now;

	put_copy(ir, copy, row, size);
	if (generator->recipe->site->spares_newer_spans)
		ir_store(ir, sizeof(uint64_t), IN_SCRATCH(generator, saved_at),
			 get_field(ir, copy, struct row, time));
	now = ir_call(ir, BPF_FUNC_ktime_get_ns);
	put_field(ir, copy, struct row, time,
		  ir_compute(ir, BPF_SUB, now, get_field(ir, copy, struct row, time)));
}

/* Takes a row out of a hash map. If two hits find it at once, only the one that deletes it wins. */
static void put_take(const struct generator *generator, struct hidden_map table,
		     struct ir_value key, struct ir_value copy, uint32_t size, struct label absent)
{
	struct ir *ir = generator->ir;

	put_read_row(generator, copy, put_lookup(ir, table, key, absent), size);
	ir_unless_zero(ir, ir_call(ir, BPF_FUNC_map_delete_elem, ir_map(table.index), key), absent);
}

/*
 * Adapts a call's key to Go. The goroutine replaces the thread, and the PID moves to the upper half
 * of `frame`, which holds only a depth in the stack.
 */
static void put_goroutine(const struct generator *generator, struct ir_value key,
			  struct label failure)
{
	struct ir *ir = generator->ir;
	struct ir_value process =
		ir_compute(ir, BPF_AND, get_field(ir, key, struct call_key, thread),
			   ir_constant(~(uint64_t)UINT32_MAX));

	put_field(ir, key, struct call_key, frame,
		  ir_compute(ir, BPF_ADD, process, get_field(ir, key, struct call_key, frame)));
	put_field(ir, key, struct call_key, thread,
		  put_expression(generator, generator->recipe->site->goroutine, failure));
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
	put_field(ir, key, struct call_key, thread,
		  ir_plus(ir_call(ir, BPF_FUNC_get_current_pid_tgid), 1));
	if (generator->recipe->site->goroutine)
		put_goroutine(generator, key, failure);
	return key;
}

/* The address of the seat (see struct call_seat) that a call's key hashes to. */
static struct ir_value put_find_seat(const struct generator *generator, struct ir_value key)
{
	enum { GOLDEN_RATIO = 0x61c88647 };
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir *ir = generator->ir;
	struct ir_value hash = ir_compute(ir, BPF_ADD, get_field(ir, key, struct call_key, thread),
					  get_field(ir, key, struct call_key, frame));

	hash = ir_compute(ir, BPF_RSH, ir_compute(ir, BPF_MUL, hash, ir_constant(GOLDEN_RATIO)),
			  ir_constant(15));
	return ir_compute(ir, BPF_ADD, ir_map_value(recipe->seats.index),
			  ir_compute(ir, BPF_AND, hash,
				     ir_constant(SEATS_SIZE - seat_size(recipe->call_size))));
}

static void put_unless_seated(struct ir *ir, struct ir_value key, struct ir_value seat,
			      struct label target)
{
	for (int32_t at = 0; at < (int32_t)sizeof(struct call_key); at += sizeof(uint64_t))
		ir_branch(ir, BPF_JNE, ir_load(ir, sizeof(uint64_t), ir_plus(key, at)),
			  ir_load(ir, sizeof(uint64_t), ir_plus(seat, at)), target);
}

/*
 * Claims the call's seat, copies the scratch row into it, and goes to `seated`. Falls through if
 * another call has the seat. A seat with our own key was left by a call that never returned, so we
 * take it over.
 */
static void put_take_seat(const struct generator *generator, struct ir_value key,
			  struct label seated)
{
	struct ir *ir = generator->ir;
	struct label occupied = ir_new_label(ir), ours = ir_new_label(ir);
	struct ir_value seat = put_find_seat(generator, key);

	ir_if_zero(
		ir,
		ir_exchange(ir, seat, ir_constant(0), get_field(ir, key, struct call_key, thread)),
		ours);
	put_unless_seated(ir, key, seat, occupied);
	ir_label(ir, ours);
	put_copy(ir, seat, key, sizeof(struct call_key));
	put_copy(ir, ir_plus(seat, offsetof(struct call_seat, row)), IN_SCRATCH(generator, row),
		 generator->recipe->call_size);
	ir_jump(ir, seated);
	ir_label(ir, occupied);
}

/*
 * If the call has its seat, reads the row, frees the seat and goes to `left`. Freeing is an atomic
 * exchange, so that the row is read before the next call can overwrite it.
 */
static void put_leave_seat(const struct generator *generator, struct ir_value key,
			   struct label left)
{
	struct ir *ir = generator->ir;
	struct label elsewhere = ir_new_label(ir);
	struct ir_value seat = put_find_seat(generator, key);

	put_unless_seated(ir, key, seat, elsewhere);
	put_read_row(generator, IN_SCRATCH(generator, call),
		     ir_plus(seat, offsetof(struct call_seat, row)), generator->recipe->call_size);
	put_field(ir, seat, struct call_key, frame, ir_constant(0));
	ir_exchange(ir, seat, get_field(ir, key, struct call_key, thread), ir_constant(0));
	ir_jump(ir, left);
	ir_label(ir, elsewhere);
}

/* A failure is not counted here: the return then finds no row, and its values are unknown. */
void put_enter_call(const struct generator *generator, struct label done)
{
	struct ir_value key = put_call_key(generator, done);

	put_saved_row(generator);
	put_timestamp(generator);
	if (generator->recipe->seats.exists)
		put_take_seat(generator, key, done);
	ir_call(generator->ir, BPF_FUNC_map_update_elem, ir_map(generator->recipe->calls.index),
		key, IN_SCRATCH(generator, row), ir_constant(BPF_ANY));
}

void put_leave_call(const struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir *ir = generator->ir;
	struct label absent = ir_new_label(ir), end = ir_new_label(ir);
	struct ir_value key = put_call_key(generator, absent);

	if (recipe->seats.exists)
		put_leave_seat(generator, key, end);
	put_take(generator, recipe->calls, key, IN_SCRATCH(generator, call), recipe->call_size,
		 absent);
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
	put_timestamp(generator);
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
	struct ir *ir = generator->ir;

	if (recipe->site->spares_newer_spans) {
		struct ir_value started =
			get_field(ir, put_lookup(ir, recipe->spans, key, done), struct row, time);

		ir_branch(ir, BPF_JGT, started,
			  ir_load(ir, sizeof(uint64_t), IN_SCRATCH(generator, saved_at)), done);
	}
	if (recipe->shape->is_unfinished)
		ir_call(ir, BPF_FUNC_map_delete_elem, ir_map(recipe->spans.index), key);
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

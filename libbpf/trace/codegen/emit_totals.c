/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the code that adds a hit to a query's totals (see query.h), which runtime/totals.c
 * reads. Each CPU has its own copy of a total, but another program can interrupt this one on the
 * same CPU, so changes are atomic.
 */
#include "trace/codegen/generator.h"

/*
 * How often to try a compare-and-exchange. A try fails only if another hit changes the word within
 * those few instructions.
 */
enum { EXCHANGE_TRIES = 4 };

/* Loads the value that this hit contributes to an aggregate, from the scratch row. */
static struct ir_value put_measure(const struct generator *generator, size_t aggregate)
{
	return ir_load(
		generator->ir, sizeof(uint64_t),
		ir_plus(IN_SCRATCH(generator, row), (int32_t)(generator->recipe->shape->key_size +
							      sizeof(uint64_t) * aggregate)));
}

/* The number of significant bits in a value, found without branches to spare the verifier. */
static struct ir_value put_bit_count(struct ir *ir, struct ir_value value)
{
	struct ir_value count = ir_constant(0);

	for (int power = 5; power >= 0; power--) {
		struct ir_value is_high =
			put_is_nonzero(ir, ir_compute(ir, BPF_RSH, value, ir_constant(1 << power)));
		struct ir_value shift = ir_compute(ir, BPF_LSH, is_high, ir_constant(power));

		value = ir_compute(ir, BPF_RSH, value, shift);
		count = ir_compute(ir, BPF_ADD, shift, count);
	}
	return ir_compute(ir, BPF_ADD, count, value);
}

static struct ir_value put_linear_bucket(struct ir *ir, const struct aggregate *histogram,
					 struct ir_value value, bool is_signed)
{
	struct ir_value bucket = ir_variable(ir), distance;
	struct label end = ir_new_label(ir);

	ir_set(ir, bucket, ir_constant(linear_bucket_count(histogram)));
	if (!is_signed)
		ir_branch(ir, BPF_JSLT, value, ir_constant(0), end);
	ir_branch(ir, BPF_JSGE, value, ir_constant(histogram->to), end);
	ir_set(ir, bucket, ir_constant(-1));
	ir_branch(ir, BPF_JSLT, value, ir_constant(histogram->from), end);
	distance = ir_compute(ir, BPF_SUB, value, ir_constant(histogram->from));
	ir_set(ir, bucket, ir_compute(ir, BPF_DIV, distance, ir_constant(histogram->step)));
	ir_label(ir, end);
	return bucket;
}

static struct ir_value put_bucket(const struct generator *generator, size_t index)
{
	const struct query_shape *shape = generator->recipe->shape;
	bool is_signed = shape->formats[index] == GRAFT_FORMAT_SIGNED;
	struct ir_value value = put_measure(generator, index), sign;
	struct ir *ir = generator->ir;

	if (shape->aggregates[index].step)
		return put_linear_bucket(ir, &shape->aggregates[index], value, is_signed);
	if (!is_signed)
		return put_bit_count(ir, value);
	sign = ir_compute(ir, BPF_ARSH, value, ir_constant(63));
	return ir_compute(ir, BPF_XOR, put_bit_count(ir, ir_compute(ir, BPF_XOR, value, sign)),
			  sign);
}

/* The address of this CPU's total for the scratch row with this tag. A new total starts at zero. */
static struct ir_value put_total(const struct generator *generator, struct ir_value tag,
				 struct label full)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir *ir = generator->ir;
	struct ir_value key = IN_SCRATCH(generator, row), map = ir_map(recipe->totals.index),
			total = ir_variable(ir);
	struct label found = ir_new_label(ir);

	put_field(ir, key, struct row, tag, tag);
	ir_set(ir, total, ir_call(ir, BPF_FUNC_map_lookup_elem, map, key));
	ir_unless_zero(ir, total, found);
	put_zeros(ir, IN_SCRATCH(generator, work), total_size(recipe->shape));
	ir_call(ir, BPF_FUNC_map_update_elem, map, key, IN_SCRATCH(generator, work),
		ir_constant(BPF_NOEXIST));
	ir_set(ir, total, put_lookup(ir, recipe->totals, key, full));
	ir_label(ir, found);
	return total;
}

/*
 * Raises the word to `value` if that is larger. See extreme_mask() for how that gives a minimum.
 * Without an exchange, no hit can interrupt this one (see shortcut_may_lose_update()).
 */
static void put_extreme(const struct generator *generator, struct ir_value word,
			struct ir_value value)
{
	struct ir *ir = generator->ir;
	struct label end = ir_new_label(ir);

	for (int i = 0; i < (generator->recipe->has_exchange ? EXCHANGE_TRIES : 1); i++) {
		struct ir_value old = ir_load(ir, sizeof(uint64_t), word);

		ir_branch(ir, BPF_JGE, old, value, end);
		if (generator->recipe->has_exchange)
			ir_exchange(ir, word, old, value);
		else
			ir_store(ir, sizeof(uint64_t), word, value);
	}
	ir_label(ir, end);
}

/* The caller adds to the count afterwards, so a reader never sees a hit without its extremes. */
static void put_scalars(const struct generator *generator, struct ir_value total)
{
	const struct query_shape *shape = generator->recipe->shape;
	struct ir *ir = generator->ir;

	for (size_t i = 0; i < shape->aggregate_count; i++) {
		enum graft_aggregate_kind kind = shape->aggregates[i].kind;
		struct ir_value word = ir_plus(total, (int32_t)(sizeof(uint64_t) * (1 + i)));

		if (kind == GRAFT_AGGREGATE_SUM || kind == GRAFT_AGGREGATE_AVG)
			ir_add_atomically(ir, sizeof(uint64_t), word, put_measure(generator, i));
		else if (kind == GRAFT_AGGREGATE_MIN || kind == GRAFT_AGGREGATE_MAX)
			put_extreme(generator, word,
				    ir_compute(ir, BPF_XOR, put_measure(generator, i),
					       ir_constant(extreme_mask(shape, i))));
	}
}

/*
 * All of a hit's entries are found or created before any is changed. So if the table is full, the
 * hit is left out of every aggregate, not just of some.
 */
void put_totals(const struct generator *generator, struct label unfetched, struct label done)
{
	const struct prologue_recipe *recipe = generator->recipe;
	const struct query_shape *shape = recipe->shape;
	struct ir_value totals[1 + AGGREGATE_LIMIT], generation = ir_constant(0);
	struct ir *ir = generator->ir;
	struct label full = ir_new_label(ir);
	size_t count = 0;

	put_whole_row(generator, unfetched, done);
	if (recipe->has_generations)
		generation = get_field(ir, ir_map_value(recipe->state.index), struct query_state,
				       generation);
	if (recipe->rules.exists)
		put_hand_over_row(generator, generation, done);
	if (shape_has_scalars(shape))
		totals[count++] = put_total(generator, generation, full);
	for (size_t i = 0; i < shape->aggregate_count; i++) {
		struct ir_value tag;

		if (shape->aggregates[i].kind != GRAFT_AGGREGATE_HIST)
			continue;
		tag = ir_compute(ir, BPF_LSH, put_bucket(generator, i),
				 ir_constant(TAG_BUCKET_SHIFT));
		tag = ir_compute(ir, BPF_ADD, tag,
				 ir_plus(generation, (int32_t)(i + 1) << TAG_AGGREGATE_SHIFT));
		totals[count++] = put_total(generator, tag, full);
	}
	if (shape_has_scalars(shape))
		put_scalars(generator, totals[0]);
	for (size_t i = 0; i < count; i++)
		ir_add_atomically(ir, sizeof(uint64_t), totals[i], ir_constant(1));
	ir_jump(ir, done);
	ir_label(ir, full);
	put_left_out(generator, offsetof(struct query_state, keys));
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the code that fetches a site's values for a handler or a sample, into the frame (see
 * frame.h) or into registers. A value that cannot be fetched is 0 or empty, and sets its bit in the
 * error bits.
 */
#include "trace/codegen/generator.h"

/* The state of generating the fetch of one value. */
struct fetch {
	const struct generator *generator;
	const struct graft_value *value;
	uint32_t bit;
	/* The offset of its data in the sample. In a packed sample, the largest possible offset. */
	uint32_t slot;
	struct ir_value number; /* the address of its word in the frame */
	struct label failure, end;
};

static bool is_packed(const struct generator *generator)
{
	return generator->recipe->arguments == ARGUMENTS_NO_HANDLER;
}

static struct ir_value slot_address(const struct fetch *fetch)
{
	return ir_plus(IN_FRAME(fetch->generator, header), (int32_t)fetch->slot);
}

/*
 * The bits are kept in the frame, whose contents the verifier does not track. In a register, it
 * would follow every combination of them.
 */
static void put_set_bit(const struct fetch *fetch, struct ir_value bits)
{
	struct ir *ir = fetch->generator->ir;

	ir_store(ir, sizeof(uint32_t), bits,
		 ir_compute(ir, BPF_OR, ir_load(ir, sizeof(uint32_t), bits),
			    ir_constant((int32_t)fetch->bit)));
}

static struct ir_value put_length(const struct generator *generator)
{
	return ir_load(generator->ir, sizeof(uint64_t), IN_FRAME(generator, length));
}

/*
 * The address to copy a value's data to. For a handler the slot is zeroed first, because the
 * handler may use the whole of it as a map key.
 */
static struct ir_value put_destination(const struct fetch *fetch)
{
	const struct generator *generator = fetch->generator;
	struct ir *ir = generator->ir;
	struct ir_value to = slot_address(fetch);

	if (is_packed(generator))
		return ir_compute(ir, BPF_ADD, IN_FRAME(generator, header),
				  ir_at_most(ir, put_length(generator), (int32_t)fetch->slot,
					     fetch->failure));
	put_zeros(ir, to, fetch->value->size);
	return to;
}

/* Copies a string, cutting it to the value's size. Gives its length with the terminator. */
static struct ir_value put_string(const struct fetch *fetch, struct ir_value to,
				  struct ir_value from)
{
	const struct generator *generator = fetch->generator;
	const struct graft_value *value = fetch->value;
	struct ir *ir = generator->ir;
	struct ir_value length = put_read_text(generator, value->expression, memory_of(value), to,
					       value_read_size(value), from, fetch->failure);
	struct label is_whole = ir_new_label(ir);

	if (!value->exceeds_size)
		return length;
	ir_branch(ir, BPF_JLE, length, ir_constant(value->size), is_whole);
	ir_store(ir, 1, ir_plus(to, (int32_t)value->size - 1), ir_constant(0));
	ir_set(ir, length, ir_constant(value->size));
	put_set_bit(fetch, IN_FRAME(generator, header.cut));
	ir_label(ir, is_whole);
	return length;
}

static void put_advance(const struct generator *generator, struct ir_value size)
{
	ir_store(generator->ir, sizeof(uint64_t), IN_FRAME(generator, length),
		 ir_compute(generator->ir, BPF_ADD, size, put_length(generator)));
}

/*
 * Copies a NULL-terminated array of strings, such as argv, one after another. The list is cut short
 * at a string that cannot be read or does not fit.
 */
static void put_strings(const struct fetch *fetch, struct ir_value list)
{
	const struct generator *generator = fetch->generator;
	enum memory_space memory = memory_of(fetch->value);
	unsigned int shift = generator->recipe->site->is_32_bit ? 2 : 3, step = 1U << shift;
	struct ir *ir = generator->ir;
	struct ir_value count = ir_variable(ir), word = ir_buffer(ir, sizeof(uint64_t)), string, to,
			length;
	struct label next = ir_new_label(ir), cut = ir_new_label(ir), end = ir_new_label(ir);

	put_read(generator, memory, word, step, list, fetch->failure);
	ir_set(ir, count, ir_constant(0));
	ir_loop_label(ir, next);
	ir_store(ir, sizeof(uint64_t), fetch->number, count);
	to = ir_compute(ir, BPF_ADD, ir_compute(ir, BPF_LSH, count, ir_constant(shift)), list);
	put_read(generator, memory, word, step, to, cut);
	string = ir_load(ir, step, word);
	ir_if_zero(ir, string, end);
	ir_branch(ir, BPF_JEQ, count, ir_constant(LISTED_STRINGS), cut);
	to = ir_compute(ir, BPF_ADD, IN_FRAME(generator, header),
			ir_at_most(ir, put_length(generator),
				   (int32_t)(fetch->slot + fetch->value->size), cut));
	length = put_read_string(generator, memory, to, LISTED_STRING_SIZE, string, cut);
	put_advance(generator, length);
	ir_set(ir, count, ir_plus(count, 1));
	ir_branch(ir, BPF_JLT, length, ir_constant(LISTED_STRING_SIZE), next);
	ir_store(ir, sizeof(uint64_t), fetch->number, count);
	ir_label(ir, cut);
	put_set_bit(fetch, IN_FRAME(generator, header.cut));
	ir_label(ir, end);
}

/* Copies data whose length is known only at run time. Gives the number of bytes copied. */
static struct ir_value put_buffer(const struct fetch *fetch, struct ir_value to,
				  struct ir_value from)
{
	const struct generator *generator = fetch->generator;
	const struct graft_value *value = fetch->value;
	struct ir *ir = generator->ir;
	struct ir_value length = put_expression(generator, value->length, fetch->failure);
	struct label fits = ir_new_label(ir);

	ir_branch(ir, BPF_JSLT, length, ir_constant(0), fetch->failure);
	ir_store(ir, sizeof(uint64_t), fetch->number, length);
	ir_branch(ir, BPF_JLE, length, ir_constant(value->size), fits);
	ir_store(ir, sizeof(uint64_t), fetch->number, ir_constant(value->size));
	put_set_bit(fetch, IN_FRAME(generator, header.cut));
	ir_label(ir, fits);
	length = ir_at_most(ir, ir_load(ir, sizeof(uint64_t), fetch->number), (int32_t)value->size,
			    fetch->failure);
	put_read_some(generator, memory_of(value), to, length, from, fetch->failure);
	return length;
}

/* Copies any kind of data. In a packed sample, data that cannot be fetched takes no room. */
static void put_data(const struct fetch *fetch)
{
	const struct generator *generator = fetch->generator;
	const struct graft_value *value = fetch->value;
	struct ir *ir = generator->ir;
	struct ir_value to = put_destination(fetch), size = ir_constant(value->size);
	struct ir_value from = put_expression(generator, value->expression, fetch->failure);

	if (value->format == GRAFT_FORMAT_STRING) {
		size = put_string(fetch, to, from);
	} else if (value->format == GRAFT_FORMAT_BUFFER) {
		size = put_buffer(fetch, to, from);
	} else if (value->format == GRAFT_FORMAT_STRINGS) {
		put_strings(fetch, from);
		size = ir_constant(0);
	} else {
		put_read(generator, memory_of(value), to, value->size, from, fetch->failure);
		if (value->exceeds_size)
			put_set_bit(fetch, IN_FRAME(generator, header.cut));
	}
	if (!is_packed(generator))
		return;
	size = ir_compute(ir, BPF_ADD, ir_plus(size, 7), put_length(generator));
	ir_store(ir, sizeof(uint64_t), IN_FRAME(generator, length),
		 ir_compute(ir, BPF_AND, size, ir_constant(-8)));
}

static struct ir_value number_address(const struct generator *generator, size_t index)
{
	return ir_plus(IN_FRAME(generator, numbers), (int32_t)(sizeof(uint64_t) * index));
}

/* Copies what a pointer points to. If that fails, the pointer itself is still reported. */
static void put_detail(const struct fetch *pointer)
{
	struct graft_value detail = value_detail(pointer->value);
	struct ir *ir = pointer->generator->ir;
	struct fetch fetch = *pointer;

	fetch.value = &detail;
	fetch.failure = ir_new_label(ir);
	put_data(&fetch);
	ir_jump(ir, fetch.end);
	ir_label(ir, fetch.failure);
	put_set_bit(&fetch, IN_FRAME(fetch.generator, header.undetailed));
}

/* With args=array, the array's element for a string or other data is its address in the frame. */
static void put_value_in_frame(const struct fetch *fetch)
{
	struct ir_value number = fetch->number;
	const struct generator *generator = fetch->generator;
	bool is_data = value_is_data(fetch->value);
	struct ir *ir = generator->ir;

	if (is_data && generator->recipe->arguments == ARGUMENTS_IN_ARRAY)
		ir_store(ir, sizeof(uint64_t), number, slot_address(fetch));
	if (is_data)
		put_data(fetch);
	else
		ir_store(ir, sizeof(uint64_t), number,
			 put_expression(generator, fetch->value->expression, fetch->failure));
	if (fetch->value->detail_size)
		put_detail(fetch);
	ir_jump(ir, fetch->end);
	ir_label(ir, fetch->failure);
	put_set_bit(fetch, IN_FRAME(generator, header.failed));
	if (!is_data)
		ir_store(ir, sizeof(uint64_t), number, ir_constant(0));
	ir_label(ir, fetch->end);
}

static struct fetch fetch_of(const struct generator *generator, size_t index, uint32_t slot)
{
	struct fetch fetch = { generator, &generator->recipe->site->values[index],
			       .bit = UINT32_C(1) << index, .slot = slot,
			       .number = number_address(generator, index) };

	fetch.failure = ir_new_label(generator->ir);
	fetch.end = ir_new_label(generator->ir);
	return fetch;
}

/* `values` receives the address of each value's data, for a handler that takes registers. */
static void put_values_in_frame(const struct generator *generator, struct ir_value *values)
{
	const struct prologue_recipe *recipe = generator->recipe;
	uint32_t slot = sample_data_start(recipe->site, recipe->arguments);
	size_t count = recipe->site->value_count;
	struct ir *ir = generator->ir;

	ir_store(ir, sizeof(uint32_t), IN_FRAME(generator, header.failed), ir_constant(0));
	ir_store(ir, sizeof(uint32_t), IN_FRAME(generator, header.cut), ir_constant(0));
	ir_store(ir, sizeof(uint32_t), IN_FRAME(generator, header.undetailed), ir_constant(0));
	if (is_packed(generator))
		ir_store(ir, sizeof(uint64_t), IN_FRAME(generator, length), ir_constant(slot));
	for (size_t i = 0; i < count; i++) {
		struct fetch fetch = fetch_of(generator, i, slot);

		put_value_in_frame(&fetch);
		if (recipe->arguments == ARGUMENTS_IN_REGISTERS && value_is_data(fetch.value))
			values[i] = slot_address(&fetch);
		slot += value_slot_size(fetch.value);
	}
	if (!is_packed(generator))
		ir_store(ir, sizeof(uint64_t), IN_FRAME(generator, length), ir_constant(slot));
	for (size_t i = count; recipe->arguments == ARGUMENTS_IN_ARRAY && i < ARRAY_VALUES; i++)
		ir_store(ir, sizeof(uint64_t), number_address(generator, i), ir_constant(0));
}

/* Fetches numbers without using a frame. Gives the error bits. */
static struct ir_value put_values_in_registers(const struct generator *generator,
					       struct ir_value *values)
{
	struct ir *ir = generator->ir;
	struct ir_value failed = ir_variable(ir);

	ir_set(ir, failed, ir_constant(0));
	for (size_t i = 0; i < generator->recipe->site->value_count; i++) {
		struct fetch fetch = fetch_of(generator, i, 0);

		values[i] = ir_variable(ir);
		ir_set(ir, values[i],
		       put_expression(generator, fetch.value->expression, fetch.failure));
		ir_jump(ir, fetch.end);
		ir_label(ir, fetch.failure);
		ir_set(ir, values[i], ir_constant(0));
		ir_set(ir, failed, ir_compute(ir, BPF_OR, failed, ir_constant(fetch.bit)));
		ir_label(ir, fetch.end);
	}
	return failed;
}

void put_values(const struct generator *generator, struct ir_value arguments[IR_MAX_ARGUMENTS])
{
	const struct prologue_recipe *recipe = generator->recipe;
	const struct graft_site *site = recipe->site;
	struct ir_value *failed = &arguments[1], *values = &arguments[2];
	bool in_registers = recipe->arguments == ARGUMENTS_IN_REGISTERS;

	if (!recipe->frames.exists) {
		if (in_registers)
			*failed = put_values_in_registers(generator, values);
		return;
	}
	put_values_in_frame(generator, values);
	if (recipe->arguments == ARGUMENTS_IN_ARRAY)
		values[0] = IN_FRAME(generator, numbers);
	else if (!in_registers)
		return;
	*failed = ir_load(generator->ir, sizeof(uint32_t), IN_FRAME(generator, header.failed));
	for (size_t i = 0; in_registers && i < site->value_count; i++)
		if (!value_is_data(&site->values[i]))
			values[i] = ir_load(generator->ir, sizeof(uint64_t),
					    number_address(generator, i));
}

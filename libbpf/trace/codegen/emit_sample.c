/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the code that completes a sample (see frame.h) with its call chains and header, and
 * writes it to the ring buffer or counts it as lost. runtime/samples.c decodes it.
 */
#include "trace/codegen/generator.h"

static int32_t longest_without_chains(const struct prologue_recipe *recipe)
{
	uint32_t length = sample_data_start(recipe->site, recipe->arguments);

	for (size_t i = 0; i < recipe->site->value_count; i++)
		length += value_slot_size(&recipe->site->values[i]);
	return (int32_t)length;
}

static int32_t longest_sample(const struct prologue_recipe *recipe)
{
	return longest_without_chains(recipe) + recipe->kernel_chain * KERNEL_CHAIN_SIZE +
	       recipe->user_chain * USER_CHAIN_SIZE;
}

uint32_t prologue_frame_size(const struct prologue_recipe *recipe)
{
	bool passes_data = false;

	for (size_t i = 0; i < recipe->site->value_count; i++)
		passes_data |= value_is_data(&recipe->site->values[i]) &&
			       recipe->arguments != ARGUMENTS_NO_HANDLER;
	if (!recipe->samples.exists && recipe->arguments != ARGUMENTS_IN_ARRAY && !passes_data &&
	    !recipe->state.exists)
		return 0;
	/* The padding lets a handler read HANDLER_DATA_LIMIT bytes from any data, however short. */
	return offsetof(struct frame, header) + longest_sample(recipe) +
	       passes_data * HANDLER_DATA_LIMIT;
}

static void put_chain(const struct generator *generator, bool is_user, int32_t latest_start,
		      struct ir_value size_field)
{
	struct ir *ir = generator->ir;
	struct ir_value length = IN_FRAME(generator, length), start, size;
	struct label none = ir_new_label(ir);

	ir_store(ir, sizeof(uint32_t), size_field, ir_constant(0));
	start = ir_at_most(ir, ir_load(ir, sizeof(uint64_t), length), latest_start, none);
	size = put_frames(generator, is_user,
			  ir_compute(ir, BPF_ADD, IN_FRAME(generator, header), start), none);
	ir_store(ir, sizeof(uint32_t), size_field, size);
	ir_store(ir, sizeof(uint64_t), length,
		 ir_compute(ir, BPF_ADD, size, ir_load(ir, sizeof(uint64_t), length)));
	ir_label(ir, none);
}

void put_chains(const struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;
	int32_t start = longest_without_chains(recipe);

	if (recipe->kernel_chain)
		put_chain(generator, false, start, IN_FRAME(generator, header.kernel_chain_size));
	if (recipe->user_chain)
		put_chain(generator, true, start + recipe->kernel_chain * KERNEL_CHAIN_SIZE,
			  IN_FRAME(generator, header.user_chain_size));
}

static void put_header(const struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir_value header = IN_FRAME(generator, header);
	struct ir *ir = generator->ir;

	put_field(ir, header, struct sample_header, time, ir_call(ir, BPF_FUNC_ktime_get_ns));
	put_field(ir, header, struct sample_header, ids,
		  put_current_ids(ir, &recipe->filter.namespace));
	put_field(ir, header, struct sample_header, cpu,
		  ir_call(ir, BPF_FUNC_get_smp_processor_id));
	put_field(ir, header, struct sample_header, program, ir_constant(recipe->program));
	ir_call(ir, BPF_FUNC_get_current_comm, IN_FRAME(generator, header.comm),
		ir_constant(sizeof(((struct sample_header *)0)->comm)));
}

/*
 * Guards against a deadlock. Writing to a ring buffer takes a lock, so a probe on the code that
 * releases that lock would wait for it for ever. The kernel prevents such nesting only among
 * kprobes and tracepoints. We therefore record which thread is writing on each CPU, and go to
 * `is_nested` if it is the current one.
 */
struct ir_value put_start_writing(const struct generator *generator, struct label is_nested)
{
	struct ir *ir = generator->ir;
	struct ir_value writer =
		put_element(ir, generator->recipe->writers, ir_constant(0), is_nested);
	struct ir_value self = ir_plus(ir_call(ir, BPF_FUNC_get_current_pid_tgid), 1);

	ir_branch(ir, BPF_JEQ, get_field(ir, writer, struct ring_writer, thread), self, is_nested);
	put_field(ir, writer, struct ring_writer, thread, self);
	return writer;
}

void put_stop_writing(const struct generator *generator, struct ir_value writer)
{
	put_field(generator->ir, writer, struct ring_writer, thread, ir_constant(0));
}

/* The flags for writing a sample, which say whether to wake the reader. */
static struct ir_value put_wake_flags(const struct generator *generator, struct ir_value writer)
{
	uint64_t pause = generator->recipe->wake_pause_ns;
	struct ir *ir = generator->ir;
	struct ir_value flags, now;
	struct label end;

	if (!pause)
		return ir_constant(0);
	flags = ir_variable(ir);
	end = ir_new_label(ir);
	now = get_field(ir, IN_FRAME(generator, header), struct sample_header, time);
	ir_set(ir, flags, ir_constant(BPF_RB_NO_WAKEUP));
	ir_branch(ir, BPF_JLT, now, get_field(ir, writer, struct ring_writer, quiet_until), end);
	put_field(ir, writer, struct ring_writer, quiet_until,
		  ir_compute(ir, BPF_ADD, now, ir_constant(pause)));
	ir_set(ir, flags, ir_constant(BPF_RB_FORCE_WAKEUP));
	ir_label(ir, end);
	return flags;
}

/* The generated value is the helper's result: 0 or a negative errno. */
static struct ir_value put_output(const struct generator *generator, struct ir_value length,
				  struct label is_nested)
{
	struct ir_value writer = put_start_writing(generator, is_nested);
	struct ir_value flags = put_wake_flags(generator, writer);
	struct ir_value result = ir_call(generator->ir, BPF_FUNC_ringbuf_output,
					 ir_map(generator->recipe->samples.index),
					 IN_FRAME(generator, header), length, flags);

	put_stop_writing(generator, writer);
	return result;
}

void put_sample(const struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir *ir = generator->ir;
	struct label lost = ir_new_label(ir), end = ir_new_label(ir);
	struct ir_value length;

	put_header(generator);
	length = ir_at_most(ir, ir_load(ir, sizeof(uint64_t), IN_FRAME(generator, length)),
			    longest_sample(recipe), lost);
	ir_if_zero(ir, put_output(generator, length, lost), end);
	ir_label(ir, lost);
	ir_add_atomically(ir, sizeof(uint64_t), ir_map_value(recipe->tallies.index),
			  ir_constant(1));
	ir_label(ir, end);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the code by which a function's entry helps later sites in the same call. It can save
 * the argument registers, for values that DWARF gives in terms of them. It can also mark the call,
 * so that an exit in another function's code knows whether it ends one (see symbols/exits.h).
 * The same marks tell an entry that a loop has led back to it (see resolve/loops.c).
 */
#include "trace/codegen/generator.h"

static const struct calling_convention *host_calls(void)
{
	return architecture_of_host()->calls;
}

static struct ir_value put_entry_key(struct ir *ir, struct ir_value frame)
{
	struct ir_value key = ir_buffer(ir, sizeof(struct entry_key));

	put_field(ir, key, struct entry_key, frame, frame);
	put_field(ir, key, struct entry_key, thread, ir_call(ir, BPF_FUNC_get_current_pid_tgid));
	return key;
}

void put_save_arguments(const struct generator *generator)
{
	const struct calling_convention *calls = host_calls();
	struct ir *ir = generator->ir;
	struct ir_value saved = ir_buffer(ir, sizeof(struct entry_arguments));
	struct ir_value key =
		put_entry_key(ir, ir_plus(put_register(generator, calls->stack_pointer),
					  calls->entry_frame_size));

	for (int i = 0; i < MAX_ARGUMENT_REGISTERS; i++)
		ir_store(ir, sizeof(uint64_t), ir_plus(saved, 8 * i),
			 i < calls->argument_count ? put_register(generator, calls->arguments[i])
						   : ir_constant(0));
	ir_call(ir, BPF_FUNC_map_update_elem, ir_map(generator->recipe->entries.index), key, saved,
		ir_constant(BPF_ANY));
}

struct ir_value put_saved_argument(const struct generator *generator, struct ir_value frame,
				   unsigned int index, struct label failure)
{
	struct ir *ir = generator->ir;
	struct ir_value saved =
		put_lookup(ir, generator->recipe->entries, put_entry_key(ir, frame), failure);

	return ir_load(ir, sizeof(uint64_t), ir_plus(saved, 8 * (int32_t)index));
}

static struct ir_value put_key(const struct generator *generator, struct ir_value facts,
			       struct ir_value thread, struct ir_value return_address)
{
	struct ir *ir = generator->ir;
	struct ir_value mark = ir_buffer(ir, sizeof(struct call_mark));

	put_field(ir, mark, struct call_mark, return_address, return_address);
	put_field(ir, mark, struct call_mark, thread, thread);
	put_field(ir, mark, struct call_mark, function,
		  get_field(ir, facts, struct site_facts, function));
	put_field(ir, mark, struct call_mark, stack_pointer,
		  put_register(generator, host_calls()->stack_pointer));
	return mark;
}

static struct ir_value put_mark(const struct generator *generator, struct ir_value facts,
				struct label missed)
{
	struct ir_value return_address =
		put_expression(generator, generator->recipe->site->exit.return_address, missed);

	return put_key(generator, facts, ir_call(generator->ir, BPF_FUNC_get_current_pid_tgid),
		       return_address);
}

/* Only the key matters, so its first byte serves as the value too. */
static void put_set_mark(const struct generator *generator, struct ir_value mark,
			 struct label missed)
{
	struct ir *ir = generator->ir;

	ir_unless_zero(ir,
		       ir_call(ir, BPF_FUNC_map_update_elem, ir_map(generator->recipe->marks.index),
			       mark, mark, ir_constant(BPF_ANY)),
		       missed);
}

/* Gives 0 if the mark was set. */
static struct ir_value put_clear_mark(const struct generator *generator, struct ir_value mark)
{
	return ir_call(generator->ir, BPF_FUNC_map_delete_elem,
		       ir_map(generator->recipe->marks.index), mark);
}

void put_mark_call(const struct generator *generator, struct ir_value site, struct label missed)
{
	struct ir_value facts = put_element(generator->ir, generator->recipe->facts, site, missed);

	put_set_mark(generator, put_mark(generator, facts, missed), missed);
}

/*
 * A loop's mark lasts for one jump, in which Go may change threads. So its key has the process, in
 * which the stack pointer is unique. The loop's number stands in for the return address.
 */
void put_loop_step(const struct generator *generator, struct ir_value site, struct label leave,
		   struct label missed)
{
	enum loop_step step = generator->recipe->site->loop_step;
	struct ir *ir = generator->ir;
	struct ir_value facts = put_element(ir, generator->recipe->facts, site, missed);
	struct ir_value process = ir_compute(
		ir, BPF_RSH, ir_call(ir, BPF_FUNC_get_current_pid_tgid), ir_constant(32));
	struct ir_value mark =
		put_key(generator, facts, process, get_field(ir, facts, struct site_facts, loop));

	if (step == LOOP_SETS_MARK)
		put_set_mark(generator, mark, missed);
	else if (step == LOOP_CLEARS_MARK)
		put_clear_mark(generator, mark);
	else
		ir_if_zero(ir, put_clear_mark(generator, mark), leave);
}

/*
 * An indirect jump that stays within its function is a switch or a computed goto, not a tail call.
 */
static void put_jump_test(const struct generator *generator, struct ir_value facts,
			  struct label stays, struct label missed)
{
	struct ir *ir = generator->ir;
	struct ir_value target =
		put_expression(generator, generator->recipe->site->exit.jump_target, missed);
	struct ir_value distance = ir_compute(
		ir, BPF_SUB, target, put_register(generator, host_calls()->program_counter));

	for (size_t i = 0; i < ARRAY_SIZE(generator->recipe->site->facts.within); i++) {
		struct ir_value range = ir_plus(facts, offsetof(struct site_facts, within[i]));
		struct ir_value high =
			ir_compute(ir, BPF_LSH, get_field(ir, range, struct near_range, start),
				   ir_constant(32));
		struct ir_value start = ir_compute(ir, BPF_ARSH, high, ir_constant(32));

		ir_branch(ir, BPF_JLT, ir_compute(ir, BPF_SUB, distance, start),
			  get_field(ir, range, struct near_range, size), stays);
	}
}

void put_exit_test(const struct generator *generator, struct ir_value site, struct label leave,
		   struct label missed)
{
	const struct prologue_recipe *recipe = generator->recipe;
	const struct exit_test *test = &recipe->site->exit;
	struct ir *ir = generator->ir;
	struct ir_value facts = put_element(ir, recipe->facts, site, missed), is_unmarked;

	if (test->jump_target)
		put_jump_test(generator, facts, leave, missed);
	if (test->mark == MARK_UNUSED)
		return;
	is_unmarked = put_clear_mark(generator, put_mark(generator, facts, missed));
	if (test->mark == MARK_NEEDED)
		ir_unless_zero(ir, is_unmarked, leave);
}

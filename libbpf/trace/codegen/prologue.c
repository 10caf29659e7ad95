/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Puts a prologue together from the parts in generator.h; put_hit() has their order. This file also
 * generates the code that finds out which site was hit, and that gets a frame for the hit.
 */
#include "trace/codegen/prologue.h"

#include "trace/codegen/generator.h"

/*
 * On x86, a kprobe's saved instruction pointer is one byte past the probe's address, as after an
 * int3. That is so even if ftrace serves the probe.
 */
#if defined(__x86_64__)
enum { BREAKPOINT_SIZE = 1 };
#else
enum { BREAKPOINT_SIZE = 0 };
#endif

/*
 * A hit can end early in two ways. It goes to `leave` if it is of no interest, such as another
 * process's, and to `missed` if it should have been reported but cannot be, which is counted.
 */
struct ways_out {
	struct label leave, missed;
};

/* The bits of the probe's address that distinguish it from the others in its batch. */
static struct ir_value put_probe_address(const struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir *ir = generator->ir;
	struct ir_value counter;

	if (!recipe->address_mask)
		return ir_constant(0);
	if (site_is_kretprobe(recipe->site))
		return ir_call(ir, BPF_FUNC_get_func_ip, generator->context);
	counter = put_register(generator, architecture_of_host()->calls->program_counter);
	if (recipe->site->is_in_process)
		return ir_compute(ir, BPF_AND, counter, ir_constant(recipe->address_mask));
	return ir_plus(counter, -BREAKPOINT_SIZE);
}

/* The index of the site that was hit. */
static struct ir_value put_site(const struct generator *generator, struct label unknown)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir_value batch = ir_constant(recipe->fixed_batch), key;
	struct ir *ir = generator->ir;

	if (recipe->identity == SITE_IS_FIXED)
		return ir_constant(recipe->fixed_site);
	if (recipe->identity != SITE_BY_ADDRESS)
		batch = ir_call(ir, BPF_FUNC_get_attach_cookie, generator->context);
	if (recipe->identity == SITE_BY_COOKIE)
		return batch;
	key = ir_buffer(ir, sizeof(struct address_key));
	put_field(ir, key, struct address_key, batch, batch);
	put_field(ir, key, struct address_key, address, put_probe_address(generator));
	return ir_load(ir, sizeof(uint32_t), put_lookup(ir, recipe->addresses, key, unknown));
}

/*
 * Gives the address of this hit's frame.
 *
 * The kernel runs only one kprobe or tracepoint program at a time on a CPU, so one frame for each
 * CPU is enough. Each shortcut has a further frame, as that rule does not cover it.
 *
 * A preemptible program stays on its CPU too, but another thread can run it there meanwhile. It
 * therefore claims one of several frames by its thread's ID. After the handler, it is called with
 * `claims` false to find that frame again.
 */
static struct ir_value put_frame(const struct generator *generator, bool claims, struct label none)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir *ir = generator->ir;
	struct ir_value cpu = ir_call(ir, BPF_FUNC_get_smp_processor_id);
	struct ir_value first = ir_compute(ir, BPF_MUL, cpu, ir_constant(recipe->frames_per_cpu));
	struct ir_value thread, tried, frame, owner;
	struct label next, found;

	if (!recipe->is_preemptible)
		return put_element(ir, recipe->frames, ir_plus(first, (int32_t)recipe->own_frame),
				   none);
	next = ir_new_label(ir);
	found = ir_new_label(ir);
	thread = ir_call(ir, BPF_FUNC_get_current_pid_tgid);
	tried = ir_variable(ir);
	ir_set(ir, tried, ir_constant(0));
	ir_label(ir, next);
	ir_branch(ir, BPF_JEQ, tried, ir_constant(CONTESTED_FRAMES), none);
	frame = put_element(ir, recipe->frames, ir_compute(ir, BPF_ADD, first, tried), none);
	ir_set(ir, tried, ir_plus(tried, 1));
	if (claims) {
		owner = ir_exchange(ir, ir_plus(frame, offsetof(struct frame, owner)),
				    ir_constant(0), thread);
		ir_if_zero(ir, owner, found);
	} else {
		owner = get_field(ir, frame, struct frame, owner);
	}
	ir_branch(ir, BPF_JNE, owner, thread, next);
	ir_label(ir, found);
	return frame;
}

static void put_release_frame(const struct generator *generator)
{
	if (generator->recipe->is_preemptible && generator->recipe->frames.exists)
		put_field(generator->ir, generator->frame, struct frame, owner, ir_constant(0));
}

/*
 * Runs the process filter and any exit test, and does the work of sites that only save arguments or
 * mark calls. Gives the site's index, or 0 if nothing needs it.
 */
static struct ir_value put_tests(const struct generator *generator, struct ways_out out)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir *ir = generator->ir;
	struct ir_value site = ir_constant(0);

	put_filter(ir, &recipe->filter, out.leave);
	if (recipe->counts.exists || recipe->samples.exists || site_needs_facts(recipe->site))
		site = put_site(generator, out.missed);
	if (recipe->site->loop_step)
		put_loop_step(generator, site, out.leave, out.missed);
	if (recipe->site->role == SITE_SAVES_ARGUMENTS)
		put_save_arguments(generator);
	else if (recipe->site->role == SITE_MARKS_CALL && !recipe->site->loop_step)
		put_mark_call(generator, site, out.missed);
	else if (site_tests_exit(recipe->site))
		put_exit_test(generator, site, out.leave, out.missed);
	/*
	 * These sites never run the handler. But the verifier rejects unreachable code, so they
	 * leave by a conditional jump that is always taken.
	 */
	if (recipe->site->role == SITE_SAVES_ARGUMENTS || recipe->site->role == SITE_MARKS_CALL)
		ir_if_zero(ir, ir_constant(0), out.leave);
	return site;
}

/*
 * Each site has a counter for each CPU. By the rule at put_frame(), only a preemptible program can
 * meet another hit at that counter, so only that one pays for an atomic instruction.
 */
static void put_count(const struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir *ir = generator->ir;
	struct label end = ir_new_label(ir);
	struct ir_value counter;

	if (!recipe->counts.exists || recipe->site->role != SITE_REPORTS)
		return;
	counter = put_element(ir, recipe->counts, generator->site, end);
	if (recipe->is_preemptible)
		ir_add_atomically(ir, sizeof(uint64_t), counter, ir_constant(1));
	else
		ir_store(ir, sizeof(uint64_t), counter,
			 ir_plus(ir_load(ir, sizeof(uint64_t), counter), 1));
	ir_label(ir, end);
}

/* Whether a hit that passes all tests goes on to a handler or a sample. */
static bool is_reported(const struct prologue_recipe *recipe)
{
	return recipe->site->role == SITE_REPORTS &&
	       (recipe->arguments != ARGUMENTS_NO_HANDLER || recipe->samples.exists);
}

static void put_query_steps(const struct generator *generator, struct label unfetched,
			    struct label done)
{
	const struct graft_site *site = generator->recipe->site;

	if (site->role == SITE_ENTERS_CALL)
		return put_enter_call(generator, done);
	if (site->frame)
		put_leave_call(generator);
	if (site->span == SPAN_ENDS)
		put_end_span(generator, unfetched, done);
	site_for_each_value(value, site)
		if (value->usage == USED_AS_CONDITION)
			put_unless(generator, value->expression, done, unfetched);
	put_count(generator);
	if (site->span == SPAN_STARTS)
		put_start_span(generator, unfetched, done);
	else if (site->role == SITE_REPORTS && generator->recipe->shape->aggregate_count)
		put_totals(generator, unfetched, done);
}

/*
 * Pairs the hit with an earlier one, tests the condition, and updates spans and totals. Falls
 * through only if the hit is still to be reported.
 */
static void put_query(const struct generator *generator, struct label leave)
{
	struct ir *ir = generator->ir;
	struct label unfetched = ir_new_label(ir), done = ir_new_label(ir),
		     onward = ir_new_label(ir);

	put_query_steps(generator, unfetched, done);
	ir_jump(ir, is_reported(generator->recipe) ? onward : done);
	ir_label(ir, unfetched);
	put_left_out(generator, offsetof(struct query_state, unfetched));
	ir_label(ir, done);
	put_release_frame(generator);
	ir_if_zero(ir, ir_constant(0), leave);
	ir_label(ir, onward);
}

/*
 * Taking call chains needs the context. If a spare register can keep it across the handler, they
 * are taken afterwards, and only for hits that become samples. Otherwise they are taken before.
 */
static bool keeps_context(const struct prologue_recipe *recipe)
{
	return (recipe->kernel_chain || recipe->user_chain) && recipe->spare_register;
}

/* After the handler: writes the sample if its result is not 0, and releases the frame. */
static void put_epilogue(struct generator *generator, struct ir_value result, struct label leave)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir *ir = generator->ir;
	struct label done = ir_new_label(ir);

	if (keeps_context(recipe))
		generator->context = ir_kept(ir);
	if (!recipe->is_preemptible)
		ir_if_zero(ir, result, leave);
	generator->frame = put_frame(generator, false, leave);
	if (recipe->samples.exists) {
		ir_if_zero(ir, result, done);
		if (keeps_context(recipe))
			put_chains(generator);
		put_sample(generator);
	}
	ir_label(ir, done);
	put_release_frame(generator);
	ir_exit(ir, recipe->samples.exists ? ir_constant(0) : result);
}

static void put_hit(struct generator *generator, struct ways_out out)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct ir_value arguments[IR_MAX_ARGUMENTS] = { generator->context };
	struct ir *ir = generator->ir;
	struct ir_value result;

	generator->site = put_tests(generator, out);
	if (recipe->frames.exists)
		generator->frame = put_frame(generator, true, out.missed);
	if (recipe->state.exists)
		put_query(generator, out.leave);
	else
		put_count(generator);
	if (is_reported(recipe)) {
		if (recipe->samples.exists)
			put_field(ir, generator->frame, struct frame, header.site, generator->site);
		put_values(generator, arguments);
		if (!keeps_context(recipe))
			put_chains(generator);
	}
	if (recipe->arguments == ARGUMENTS_NO_HANDLER) {
		if (is_reported(recipe))
			put_sample(generator);
		put_release_frame(generator);
		return ir_jump(ir, out.leave);
	}
	result = ir_run_handler(ir, arguments, generator->context);
	if (prologue_has_epilogue(recipe))
		put_epilogue(generator, result, out.leave);
	else
		ir_handler_exits(ir);
}

/*
 * Ends the program. Without a handler, the loader links only "return 0" after the prologue. The
 * verifier requires that to be reachable, so we fall into it or, to return something else, jump to
 * it on a condition that never holds.
 */
static void put_exit(struct ir *ir, const struct prologue_recipe *recipe)
{
	struct label behind = ir_new_label(ir);

	if (recipe->arguments != ARGUMENTS_NO_HANDLER)
		return ir_exit(ir, ir_constant(0));
	if (!recipe->idle_result)
		return;
	ir_unless_zero(ir, ir_constant(0), behind);
	ir_exit(ir, ir_constant(recipe->idle_result));
	ir_label(ir, behind);
}

int prologue_make(const struct prologue_recipe *recipe, struct arena *arena,
		  const struct function **code, struct diag *diag)
{
	struct ir ir = { .spare_register = keeps_context(recipe) ? recipe->spare_register : 0 };
	struct generator generator = { &ir, recipe, ir_context(&ir),
				       .memory = recipe->site->memory };
	struct ways_out out = { .leave = ir_new_label(&ir) };

	out.missed = recipe->tallies.exists ? ir_new_label(&ir) : out.leave;
	put_hit(&generator, out);
	if (recipe->tallies.exists) {
		ir_label(&ir, out.missed);
		ir_add_atomically(&ir, sizeof(uint64_t),
				  ir_plus(ir_map_value(recipe->tallies.index),
					  (int32_t)tally_offset_of_program(recipe->program)),
				  ir_constant(1));
	}
	ir_label(&ir, out.leave);
	put_exit(&ir, recipe);
	return ir_finish(&ir, arena, code, diag);
}

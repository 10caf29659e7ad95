/* SPDX-License-Identifier: BSD-2-Clause */
/* Puts a prologue together, and finds its site and its frame. */
#include "probe/prologue.h"

#include "probe/generator.h"
#include "probe/plan.h"

/* An x86 kprobe sees the instruction pointer after its breakpoint, even where ftrace serves it. */
#if defined(__x86_64__)
enum { BREAKPOINT_SIZE = 1 };
#else
enum { BREAKPOINT_SIZE = 0 };
#endif

static void put_context_call(struct generator *generator, int32_t helper)
{
	put(generator, insn_mov(BPF_REG_1, CONTEXT));
	put(generator, insn_call_helper(helper));
}

/* r0 = the bits of the probe's address that tell it from the others of its event. */
static void put_probe_address(struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;
	const struct architecture *host = architecture_of_host();
	const struct machine_register *counter;

	if (!recipe->address_mask)
		return put(generator, insn_mov_imm(BPF_REG_0, 0));
	if (recipe->site->kind == GRAFT_SITE_RETURN)
		return put_context_call(generator, BPF_FUNC_get_func_ip);
	counter = register_numbered(host, host->calls->program_counter);
	put(generator, insn_load(BPF_DW, BPF_REG_0, CONTEXT, (int16_t)counter->offset));
	if (recipe->in_process)
		put(generator, insn_alu_imm(BPF_AND, BPF_REG_0, (int32_t)recipe->address_mask));
	else
		emit_address(&generator->code, BPF_REG_0, BPF_REG_0, -BREAKPOINT_SIZE);
}

static void put_site(struct generator *generator, struct label leave)
{
	enum { KEY = -(int)sizeof(struct address_key) };
	const struct prologue_recipe *recipe = generator->recipe;

	if (recipe->identity == SITE_IS_FIXED)
		return put(generator, insn_mov_imm(SITE, (int32_t)recipe->fixed_site));
	put_context_call(generator, BPF_FUNC_get_attach_cookie);
	if (recipe->identity == SITE_BY_COOKIE)
		return put(generator, insn_mov(SITE, BPF_REG_0));
	put(generator,
	    insn_store(BPF_DW, STACK, KEY + (int)offsetof(struct address_key, batch), BPF_REG_0));
	put_probe_address(generator);
	put(generator,
	    insn_store(BPF_DW, STACK, KEY + (int)offsetof(struct address_key, address), BPF_REG_0));
	put_lookup(generator, recipe->addresses_map, KEY, leave);
	put(generator, insn_load(BPF_W, SITE, BPF_REG_0, 0));
}

static void put_count(struct generator *generator, struct label leave)
{
	put(generator, insn_store(BPF_W, STACK, SLOT, SITE));
	put_lookup(generator, generator->recipe->counts_map, SLOT, leave);
	put_increment(generator, BPF_REG_0);
}

/*
 * The kernel runs one kprobe or tracepoint program at a time on a CPU, so there a program needs one
 * frame. A uprobe's program stays on its CPU, but can be preempted: it claims one of several.
 */
static void put_frame(struct generator *generator, bool claims, struct label none)
{
	enum { THREAD = BPF_REG_9, KEY = SLOT };
	struct emitter *code = &generator->code;
	struct label next, found;

	emit(code, insn_store_imm(BPF_W, STACK, KEY, 0));
	if (!generator->recipe->in_process) {
		put_lookup(generator, generator->recipe->frames_map, KEY, none);
		return emit(code, insn_mov(FRAME, BPF_REG_0));
	}
	next = emit_new_label(code);
	found = emit_new_label(code);
	emit(code, insn_call_helper(BPF_FUNC_get_current_pid_tgid));
	emit(code, insn_mov(THREAD, BPF_REG_0));
	emit(code, insn_mov_imm(FRAME, 0)); /* it counts until one is found */
	emit_label(code, next);
	emit_branch_imm(code, BPF_JEQ, FRAME, CONTESTED_FRAMES, none);
	emit(code, insn_store(BPF_W, STACK, KEY, FRAME));
	emit(code, insn_alu_imm(BPF_ADD, FRAME, 1));
	put_lookup(generator, generator->recipe->frames_map, KEY, none);
	emit(code, insn_mov(BPF_REG_1, BPF_REG_0));
	if (claims) {
		emit(code, insn_mov_imm(BPF_REG_0, 0));
		emit(code, insn_atomic(BPF_CMPXCHG, BPF_DW, BPF_REG_1, IN_FRAME(owner), THREAD));
		emit_branch_imm(code, BPF_JEQ, BPF_REG_0, 0, found);
	} else {
		emit(code, insn_load(BPF_DW, BPF_REG_0, BPF_REG_1, IN_FRAME(owner)));
	}
	emit_branch(code, BPF_JNE, BPF_REG_0, THREAD, next);
	emit_label(code, found);
	emit(code, insn_mov(FRAME, BPF_REG_1));
}

/* Call chains need the context. If it cannot be kept, they are taken before the handler runs. */
static bool keeps_context(const struct prologue_recipe *recipe)
{
	return (recipe->kernel_chain || recipe->user_chain) && recipe->spare_register;
}

static void put_epilogue(struct generator *generator, struct label leave)
{
	enum { RESULT = BPF_REG_8 };
	const struct prologue_recipe *recipe = generator->recipe;
	struct emitter *code = &generator->code;
	struct label done = emit_new_label(code);
	bool samples = recipe->samples_map != NO_INDEX;

	if (keeps_context(recipe))
		emit(code, insn_mov(CONTEXT, recipe->spare_register));
	/* The handler returns an int. */
	emit(code, insn_make(BPF_ALU | BPF_MOV | BPF_X, RESULT, BPF_REG_0, 0, 0));
	if (!recipe->in_process)
		emit_branch_imm(code, BPF_JEQ, RESULT, 0, leave);
	put_frame(generator, false, leave);
	if (samples) {
		emit_branch_imm(code, BPF_JEQ, RESULT, 0, done);
		if (keeps_context(recipe))
			put_chains(generator);
		put_sample(generator);
	}
	emit_label(code, done);
	if (recipe->in_process)
		emit(code, insn_store_imm(BPF_DW, FRAME, IN_FRAME(owner), 0));
	emit(code, samples ? insn_mov_imm(BPF_REG_0, 0) : insn_mov(BPF_REG_0, RESULT));
	emit(code, insn_exit());
}

static void put_entry(struct generator *generator, struct label leave, struct label crowded)
{
	const struct prologue_recipe *recipe = generator->recipe;
	bool has_frame = recipe->frames_map != NO_INDEX;

	put(generator, insn_mov(CONTEXT, BPF_REG_1));
	put_filter(generator, &recipe->filter, leave);
	if (recipe->site->saves_arguments) {
		put_save_arguments(generator);
		/* The verifier wants a way to the handler, even one that is never taken. */
		put(generator, insn_mov_imm(BPF_REG_0, 0));
		return emit_branch_imm(&generator->code, BPF_JEQ, BPF_REG_0, 0, leave);
	}
	if (recipe->counts_map != NO_INDEX || recipe->samples_map != NO_INDEX)
		put_site(generator, leave);
	if (has_frame)
		put_frame(generator, true, recipe->in_process ? crowded : leave);
	if (recipe->counts_map != NO_INDEX)
		put_count(generator, leave);
	if (recipe->samples_map != NO_INDEX)
		put(generator, insn_store(BPF_W, FRAME, IN_FRAME(header.site), SITE));
	put_values(generator, has_frame);
	if (!keeps_context(recipe))
		put_chains(generator);
	if (has_frame)
		put_arguments(generator);
	put(generator, insn_mov(BPF_REG_1, CONTEXT));
	if (keeps_context(recipe))
		put(generator, insn_mov(recipe->spare_register, CONTEXT));
}

struct function *prologue_make(const struct prologue_recipe *recipe, struct arena *arena)
{
	struct generator generator = {
		.recipe = recipe,
		.layout = sample_layout_of(recipe->site, recipe->arguments == ARGUMENTS_IN_ARRAY),
	};
	struct emitter *code = &generator.code;
	struct label leave = emit_new_label(code), crowded = emit_new_label(code);
	struct label epilogue = emit_new_label(code), handler = emit_new_label(code);

	put_entry(&generator, leave, crowded);
	emit_jump(code, handler);
	emit_label(code, epilogue);
	if (prologue_has_epilogue(recipe))
		put_epilogue(&generator, leave);
	if (emit_is_wanted(code, crowded)) {
		emit_label(code, crowded);
		put_map_value(&generator, BPF_REG_0, recipe->tallies_map,
			      tally_offset_of_program(recipe->program));
		put_increment(&generator, BPF_REG_0);
	}
	if (emit_is_wanted(code, crowded) || emit_is_wanted(code, leave)) {
		emit_label(code, leave);
		emit(code, insn_mov_imm(BPF_REG_0, 0));
		emit(code, insn_exit());
	}
	if (prologue_has_epilogue(recipe))
		emit_jump(code, epilogue);
	emit_label(code, handler);
	return generator_finish(&generator, arena);
}

void handler_redirect_exits(struct bpf_insn *insns, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		int32_t distance = -(int32_t)i - 2;

		if (!insn_is_exit(&insns[i]))
			continue;
		/* The long jump came with Linux 6.6. */
		insns[i] = distance >= INT16_MIN ? insn_jump((int16_t)distance)
						 : insn_make(BPF_JMP32 | BPF_JA, 0, 0, 0, distance);
	}
}

int handler_spare_register(const struct bpf_insn *insns, uint32_t count)
{
	unsigned int named = 0;

	for (uint32_t i = 0; i < count; i++)
		named |= 1U << insns[i].dst_reg | 1U << insns[i].src_reg;
	for (int spare = BPF_REG_9; spare >= BPF_REG_6; spare--)
		if (!(named & 1U << spare))
			return spare;
	return 0;
}

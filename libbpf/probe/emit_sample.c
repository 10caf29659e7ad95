/* SPDX-License-Identifier: BSD-2-Clause */
/* Emits the writing of a sample. */
#include "probe/generator.h"

enum {
	KERNEL_CHAIN_SIZE = CHAIN_DEPTH * sizeof(uint64_t),
	USER_CHAIN_SIZE = CHAIN_DEPTH * sizeof(struct bpf_stack_build_id),
};

static uint32_t longest_sample(const struct prologue_recipe *recipe)
{
	return sample_layout_of(recipe->site, recipe->arguments == ARGUMENTS_IN_ARRAY).chains +
	       recipe->kernel_chain * KERNEL_CHAIN_SIZE + recipe->user_chain * USER_CHAIN_SIZE;
}

uint32_t prologue_frame_size(const struct prologue_recipe *recipe, bool writes_samples)
{
	bool has_data = false;

	for (size_t i = 0; i < recipe->site->value_count; i++)
		has_data |= value_is_data(&recipe->site->values[i]);
	if (!writes_samples && recipe->arguments != ARGUMENTS_IN_ARRAY &&
	    (!has_data || recipe->arguments == ARGUMENTS_NONE))
		return 0;
	/* A handler may read as much as the longest string has, from the shortest too. */
	return IN_FRAME(header) + longest_sample(recipe) + has_data * DATA_SIZE_LIMIT;
}

/* LENGTH is that of the sample so far. */
enum { LENGTH = BPF_REG_8 };

static void put_chain(struct generator *generator, int32_t size, int32_t flags, int16_t size_field)
{
	emit_address(&generator->code, BPF_REG_2, FRAME, IN_FRAME(header));
	put(generator, insn_alu(BPF_ADD, BPF_REG_2, LENGTH));
	put(generator, insn_mov(BPF_REG_1, CONTEXT));
	put(generator, insn_mov_imm(BPF_REG_3, size));
	put(generator, insn_mov_imm(BPF_REG_4, flags));
	put(generator, insn_call_helper(BPF_FUNC_get_stack));
	/* An error, seen as unsigned, is too large. */
	put(generator, insn_branch_imm(BPF_JLE, BPF_REG_0, size, 1));
	put(generator, insn_mov_imm(BPF_REG_0, 0));
	put(generator, insn_store(BPF_H, FRAME, size_field, BPF_REG_0));
	put(generator, insn_alu(BPF_ADD, LENGTH, BPF_REG_0));
}

void put_chains(struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;

	if (!recipe->kernel_chain && !recipe->user_chain)
		return;
	put(generator, insn_mov_imm(LENGTH, (int32_t)generator->layout.chains));
	if (recipe->kernel_chain)
		put_chain(generator, KERNEL_CHAIN_SIZE, 0, IN_FRAME(header.kernel_chain_size));
	if (recipe->user_chain)
		put_chain(generator, USER_CHAIN_SIZE, BPF_F_USER_STACK | BPF_F_USER_BUILD_ID,
			  IN_FRAME(header.user_chain_size));
	put(generator, insn_store(BPF_DW, FRAME, IN_FRAME(length), LENGTH));
}

static void put_header(struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;

	put(generator, insn_call_helper(BPF_FUNC_ktime_get_ns));
	put(generator, insn_store(BPF_DW, FRAME, IN_FRAME(header.time), BPF_REG_0));
	put_current_ids(generator, &recipe->filter);
	put(generator, insn_store(BPF_DW, FRAME, IN_FRAME(header.ids), BPF_REG_0));
	put(generator, insn_call_helper(BPF_FUNC_get_smp_processor_id));
	put(generator, insn_store(BPF_H, FRAME, IN_FRAME(header.cpu), BPF_REG_0));
	put(generator,
	    insn_store_imm(BPF_H, FRAME, IN_FRAME(header.program), (int32_t)recipe->program));
	emit_address(&generator->code, BPF_REG_1, FRAME, IN_FRAME(header.comm));
	put(generator, insn_mov_imm(BPF_REG_2, sizeof(((struct sample_header *)0)->comm)));
	put(generator, insn_call_helper(BPF_FUNC_get_current_comm));
}

void put_sample(struct generator *generator)
{
	const struct prologue_recipe *recipe = generator->recipe;
	struct emitter *code = &generator->code;
	struct label lost = emit_new_label(code), end = emit_new_label(code);

	put_header(generator);
	emit(code, insn_load(BPF_DW, BPF_REG_3, FRAME, IN_FRAME(length)));
	emit_branch_imm(code, BPF_JGT, BPF_REG_3, (int32_t)longest_sample(recipe), lost);
	put_map(generator, BPF_REG_1, recipe->samples_map);
	emit_address(code, BPF_REG_2, FRAME, IN_FRAME(header));
	emit(code, insn_mov_imm(BPF_REG_4, 0));
	emit(code, insn_call_helper(BPF_FUNC_ringbuf_output));
	emit_branch_imm(code, BPF_JEQ, BPF_REG_0, 0, end);
	emit_label(code, lost);
	put_map_value(generator, BPF_REG_0, recipe->tallies_map, 0);
	put_increment(generator, BPF_REG_0);
	emit_label(code, end);
}

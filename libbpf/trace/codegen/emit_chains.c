/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Generates the code that takes a call chain with bpf_get_stack(): either into a sample, or into a
 * table that gives it a number, for $kstack and $ustack.
 *
 * User chains are left to emit_unwind.c. Where that cannot work, we take only their first frame:
 * the kernel finds the others by frame pointers, even in code that keeps none.
 */
#include "trace/codegen/generator.h"

static int32_t size_of_frame(bool is_user)
{
	return is_user ? sizeof(struct bpf_stack_build_id) : sizeof(uint64_t);
}

/*
 * Adds the caller that the kernel's walk missed (see site_lacks_caller()). The chain was written
 * from the second slot on. Its first frame moves to the first slot, and the caller takes the
 * second.
 */
static void insert_caller(const struct generator *generator, struct ir_value frames)
{
	struct ir_value second = ir_plus(frames, sizeof(uint64_t));
	struct ir *ir = generator->ir;

	ir_store(ir, sizeof(uint64_t), frames, ir_load(ir, sizeof(uint64_t), second));
	ir_store(ir, sizeof(uint64_t), second, put_register(generator, ARM64_LINK_REGISTER));
}

struct ir_value put_frames(const struct generator *generator, bool is_user, struct ir_value frames,
			   struct label none)
{
	int32_t gap = !is_user && site_lacks_caller(generator->recipe->site) ? sizeof(uint64_t) : 0;
	int32_t room = (is_user ? USER_CHAIN_SIZE : KERNEL_CHAIN_SIZE) - gap;
	struct ir_value rest = ir_plus(frames, gap), size;
	struct ir *ir = generator->ir;

	if (is_user && generator->recipe->rules.exists) {
		ir_store(ir, sizeof(uint64_t), frames, put_unwound_chain(generator));
		return ir_constant(sizeof(uint64_t));
	}
	size = ir_call(ir, BPF_FUNC_get_stack, generator->context, rest, ir_constant(room),
		       ir_constant(is_user ? BPF_F_USER_STACK | BPF_F_USER_BUILD_ID : 0));
	/* This also catches an error, which is huge as an unsigned number. */
	size = ir_at_most(ir, size, room, none);
	if (gap) {
		ir_if_zero(ir, size, none);
		insert_caller(generator, frames);
	}
	return ir_plus(size, gap);
}

static struct ir_value put_hash(struct ir *ir, struct ir_value chain, bool is_user)
{
	int32_t frame_size = size_of_frame(is_user);
	struct ir_value hash = ir_variable(ir), done = ir_variable(ir), frame;
	struct label next = ir_new_label(ir), end = ir_new_label(ir);

	ir_set(ir, hash, get_field(ir, chain, struct stored_chain, size));
	ir_set(ir, done, ir_constant(0));
	ir_loop_label(ir, next);
	ir_branch(ir, BPF_JGE, done, get_field(ir, chain, struct stored_chain, size), end);
	frame = ir_compute(ir, BPF_ADD, ir_plus(chain, sizeof(struct stored_chain)), done);
	for (int32_t at = 0; at < frame_size; at += sizeof(uint64_t))
		ir_set(ir, hash,
		       put_hash_add(ir, hash, ir_load(ir, sizeof(uint64_t), ir_plus(frame, at))));
	ir_set(ir, done, ir_plus(done, frame_size));
	ir_branch(ir, BPF_JLT, done, ir_constant(is_user ? USER_CHAIN_SIZE : KERNEL_CHAIN_SIZE),
		  next);
	ir_label(ir, end);
	return hash;
}

/*
 * Stores the chain in a hash map, under a hash of its frames, and returns that hash. We do not use
 * the kernel's stack trace map, because that loses one of any two chains that share a bucket.
 */
struct ir_value put_chain_number(const struct generator *generator, bool is_user,
				 struct label failure)
{
	struct ir *ir = generator->ir;
	struct ir_value map = ir_map(generator->recipe->chains[is_user].index);
	struct ir_value chain = IN_SCRATCH(generator, work), key = ir_buffer(ir, sizeof(uint64_t)),
			result;
	struct label none = ir_new_label(ir), stored = ir_new_label(ir);

	if (is_user && generator->recipe->rules.exists)
		return put_unwound_chain(generator);
	put_field(ir, chain, struct stored_chain, size, ir_constant(0));
	result = put_frames(generator, is_user, ir_plus(chain, sizeof(struct stored_chain)), none);
	put_field(ir, chain, struct stored_chain, size, result);
	ir_label(ir, none);
	result = put_hash(ir, chain, is_user);
	ir_store(ir, sizeof(uint64_t), key, result);
	ir_unless_zero(ir, ir_call(ir, BPF_FUNC_map_lookup_elem, map, key), stored);
	result = ir_compute(ir, BPF_RSH, put_current_ids(ir, &generator->recipe->filter.namespace),
			    ir_constant(32));
	put_field(ir, chain, struct stored_chain, process, result);
	ir_call(ir, BPF_FUNC_map_update_elem, map, key, chain, ir_constant(BPF_NOEXIST));
	ir_unless_zero(ir, ir_call(ir, BPF_FUNC_map_lookup_elem, map, key), stored);
	put_left_out(generator, offsetof(struct query_state, stacks));
	ir_jump(ir, generator->counted ? *generator->counted : failure);
	ir_label(ir, stored);
	return ir_load(ir, sizeof(uint64_t), key);
}

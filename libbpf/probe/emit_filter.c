/* SPDX-License-Identifier: BSD-2-Clause */
/* Emits the test of which process is running, and the program that follows forks. */
#include "probe/generator.h"

/* The IDs as the loader's namespace has them, which are 0 for a task of any other. */
static void put_local_ids(struct generator *generator, const struct process_filter *filter)
{
	struct emitter *code = &generator->code;

	if (!filter->namespace.inode)
		return emit(code, insn_call_helper(BPF_FUNC_get_current_pid_tgid));
	emit_constant(code, BPF_REG_1, filter->namespace.device);
	emit_constant(code, BPF_REG_2, filter->namespace.inode);
	emit_address(code, BPF_REG_3, STACK, SLOT);
	emit(code, insn_mov_imm(BPF_REG_4, sizeof(struct bpf_pidns_info)));
	emit(code, insn_call_helper(BPF_FUNC_get_ns_current_pid_tgid));
	emit(code,
	     insn_load(BPF_W, BPF_REG_0, STACK, SLOT + (int)offsetof(struct bpf_pidns_info, tgid)));
	emit(code,
	     insn_load(BPF_W, BPF_REG_1, STACK, SLOT + (int)offsetof(struct bpf_pidns_info, pid)));
	emit(code, insn_alu_imm(BPF_LSH, BPF_REG_0, 32));
	emit(code, insn_alu(BPF_OR, BPF_REG_0, BPF_REG_1));
}

void put_current_ids(struct generator *generator, const struct process_filter *filter)
{
	put_local_ids(generator, filter);
	if (filter->namespace.inode) {
		put(generator, insn_branch_imm(BPF_JNE, BPF_REG_0, 0, 1));
		put(generator, insn_call_helper(BPF_FUNC_get_current_pid_tgid));
	}
}

/* From an ID in r0: r1 = the word that has its bit, counting from bit `first`; r2 = the bit. */
static void put_find_bit(struct generator *generator, uint32_t map, uint32_t first)
{
	put(generator, insn_mov(BPF_REG_3, BPF_REG_0));
	put(generator, insn_alu_imm(BPF_AND, BPF_REG_3, 31));
	put(generator, insn_mov_imm(BPF_REG_2, 1));
	put(generator, insn_alu(BPF_LSH, BPF_REG_2, BPF_REG_3));
	put(generator, insn_alu_imm(BPF_RSH, BPF_REG_0, 3));
	put(generator, insn_alu_imm(BPF_AND, BPF_REG_0, PID_LIMIT / 8 - sizeof(uint32_t)));
	put_map_value(generator, BPF_REG_1, map, first / 8);
	put(generator, insn_alu(BPF_ADD, BPF_REG_1, BPF_REG_0));
}

/* Goes to `inside` if the process whose IDs are in r0 has its bit set. */
static void put_test_bit(struct generator *generator, uint32_t map, uint32_t first,
			 struct label inside)
{
	put(generator, insn_alu_imm(BPF_RSH, BPF_REG_0, 32));
	put_find_bit(generator, map, first);
	put(generator, insn_load(BPF_W, BPF_REG_0, BPF_REG_1, 0));
	put(generator, insn_alu(BPF_AND, BPF_REG_0, BPF_REG_2));
	emit_branch_imm(&generator->code, BPF_JNE, BPF_REG_0, 0, inside);
}

/* The loader names processes by its namespace's IDs, and the fork hook by the kernel's. */
static void put_is_followed(struct generator *generator, const struct process_filter *filter,
			    struct label outside)
{
	struct label inside = emit_new_label(&generator->code);

	put(generator, insn_call_helper(BPF_FUNC_get_current_pid_tgid));
	put_test_bit(generator, filter->followed_map, 0, inside);
	if (filter->namespace.inode) {
		put_local_ids(generator, filter);
		put_test_bit(generator, filter->followed_map, PID_LIMIT, inside);
	}
	emit_jump(&generator->code, outside);
	emit_label(&generator->code, inside);
}

void put_filter(struct generator *generator, const struct process_filter *filter,
		struct label outside)
{
	if (filter->excluded || filter->only) {
		put_local_ids(generator, filter);
		put(generator, insn_alu_imm(BPF_RSH, BPF_REG_0, 32));
	}
	if (filter->excluded)
		emit_branch_imm(&generator->code, BPF_JEQ, BPF_REG_0, filter->excluded, outside);
	if (filter->only)
		emit_branch_imm(&generator->code, BPF_JNE, BPF_REG_0, filter->only, outside);
	if (filter->followed_map != NO_INDEX)
		put_is_followed(generator, filter, outside);
}

/* A child of any other process has its bit cleared, as it may reuse the ID of a followed one. */
struct function *fork_hook_make(const struct process_filter *filter, uint32_t tgid_offset,
				struct arena *arena)
{
	enum { CHILD = BPF_REG_7, CHILD_ARGUMENT = 8 };
	struct generator generator = {};
	struct emitter *code = &generator.code;
	struct label outside = emit_new_label(code), end = emit_new_label(code);

	emit(code, insn_load(BPF_DW, BPF_REG_3, BPF_REG_1, CHILD_ARGUMENT));
	emit_address(code, BPF_REG_3, BPF_REG_3, (int32_t)tgid_offset);
	emit_address(code, BPF_REG_1, STACK, SLOT);
	emit(code, insn_mov_imm(BPF_REG_2, sizeof(pid_t)));
	emit(code, insn_call_helper(BPF_FUNC_probe_read_kernel));
	emit_branch_imm(code, BPF_JNE, BPF_REG_0, 0, end);
	emit(code, insn_load(BPF_W, CHILD, STACK, SLOT));
	put_is_followed(&generator, filter, outside);
	emit(code, insn_mov(BPF_REG_0, CHILD));
	put_find_bit(&generator, filter->followed_map, 0);
	emit(code, insn_atomic(BPF_OR, BPF_W, BPF_REG_1, 0, BPF_REG_2));
	emit_jump(code, end);

	emit_label(code, outside);
	emit(code, insn_mov(BPF_REG_0, CHILD));
	put_find_bit(&generator, filter->followed_map, 0);
	emit(code, insn_alu_imm(BPF_XOR, BPF_REG_2, -1));
	emit(code, insn_atomic(BPF_AND, BPF_W, BPF_REG_1, 0, BPF_REG_2));

	emit_label(code, end);
	emit(code, insn_mov_imm(BPF_REG_0, 0));
	emit(code, insn_exit());
	return generator_finish(&generator, arena);
}

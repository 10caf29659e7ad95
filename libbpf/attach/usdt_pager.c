/* SPDX-License-Identifier: BSD-2-Clause */
/* Generates the pager: `if (cookie == SPEC) bpf_copy_from_user(...);` for each argument. */
#include "attach/usdt_pager.h"

#include "insn/insn.h"
#include "kernel/trial.h"

enum { CONTEXT = BPF_REG_6, COOKIE = BPF_REG_7 };

void usdt_pager_release(struct usdt_pager *pager)
{
	vector_free(&pager->code);
	vector_free(&pager->specs);
}

bool usdt_pager_serves(const struct usdt_pager *pager, uint32_t spec)
{
	vector_for_each(known, &pager->specs)
		if (*known == spec)
			return true;
	return false;
}

int usdt_pager_add(struct usdt_pager *pager, uint32_t spec, const struct usdt_argument *argument)
{
	int word = insn_width_of_size(sizeof(long));
	const struct bpf_insn start[] = {
		insn_mov(CONTEXT, BPF_REG_1),
		insn_call_helper(BPF_FUNC_get_attach_cookie),
		insn_mov(COOKIE, BPF_REG_0),
	};
	const struct bpf_insn read[] = {
		insn_wide_load(BPF_REG_3, 0, (int32_t)argument->value),
		insn_wide_rest((int32_t)(argument->value >> 32)),
		insn_load(word, BPF_REG_1, CONTEXT, (int16_t)argument->base),
		insn_alu(BPF_ADD, BPF_REG_3, BPF_REG_1),
		argument->operand == USDT_INDEXED
			? insn_load(word, BPF_REG_1, CONTEXT, (int16_t)argument->index)
			: insn_mov_imm(BPF_REG_1, 0),
		insn_alu_imm(BPF_LSH, BPF_REG_1, argument->scale_shift),
		insn_alu(BPF_ADD, BPF_REG_3, BPF_REG_1),

		insn_mov(BPF_REG_1, BPF_REG_10),
		insn_alu_imm(BPF_ADD, BPF_REG_1, -8),
		insn_mov_imm(BPF_REG_2, (int32_t)argument->size),
		insn_call_helper(BPF_FUNC_copy_from_user),
	};

	if (!pager->code.count && vector_append(&pager->code, start, ARRAY_SIZE(start)))
		return -ENOMEM;
	return vector_push(&pager->specs, spec)
		       ?: vector_push(&pager->code, insn_branch_imm(BPF_JNE, COOKIE, (int32_t)spec,
								    ARRAY_SIZE(read)))
				  ?: vector_append(&pager->code, read, ARRAY_SIZE(read));
}

int usdt_pager_load(struct usdt_pager *pager, enum bpf_attach_type attach_type, int token_fd)
{
	struct trial_program program = { BPF_PROG_TYPE_KPROBE, attach_type, .name = "usdt_pager",
					 .flags = BPF_F_SLEEPABLE };

	if (vector_push(&pager->code, insn_mov_imm(BPF_REG_0, 0)) ||
	    vector_push(&pager->code, insn_exit()))
		return -ENOMEM;
	program.insns = pager->code.items;
	program.insn_count = pager->code.count;
	return trial_load_program(&program, token_fd);
}

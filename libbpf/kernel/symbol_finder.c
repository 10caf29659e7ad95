/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Looks up kernel symbols by test-running a tiny BPF program that calls bpf_kallsyms_lookup_name().
 */
#include "kernel/symbol_finder.h"

#include "base/text.h"
#include "insn/emit.h"
#include "kernel/trial.h"
#include "kernel/version.h"
#include "sys/bpf.h"

/* The program's context, which the kernel copies in and out. */
struct question {
	char name[128];
	uint64_t address;
};

/* Some kernels do not let a helper access the context, so the program copies it to the stack. */
static int emit_lookup(struct emitter *code)
{
	enum { COPY = -(int)sizeof(struct question), ADDRESS = offsetof(struct question, address) };

	emit(code, insn_mov(BPF_REG_6, BPF_REG_1));
	for (int at = 0; at < (int)sizeof(struct question); at += sizeof(uint64_t)) {
		emit(code, insn_load(BPF_DW, BPF_REG_0, BPF_REG_6, (int16_t)at));
		emit(code, insn_store(BPF_DW, BPF_REG_10, (int16_t)(COPY + at), BPF_REG_0));
	}
	emit_address(code, BPF_REG_1, BPF_REG_10, COPY);
	emit(code, insn_mov_imm(BPF_REG_2, ADDRESS));
	emit(code, insn_mov_imm(BPF_REG_3, 0));
	emit_address(code, BPF_REG_4, BPF_REG_10, COPY + ADDRESS);
	emit(code, insn_call_helper(BPF_FUNC_kallsyms_lookup_name));
	emit(code, insn_load(BPF_DW, BPF_REG_1, BPF_REG_10, COPY + ADDRESS));
	emit(code, insn_store(BPF_DW, BPF_REG_6, ADDRESS, BPF_REG_1));
	emit(code, insn_mov_imm(BPF_REG_0, 0));
	emit(code, insn_exit());
	return emit_finish(code);
}

int symbol_finder_open(void)
{
	scoped(emitter_free) struct emitter code = {};
	struct trial_program program = { BPF_PROG_TYPE_SYSCALL, .flags = BPF_F_SLEEPABLE,
					 .name = "graft_lookup" };
	/* Older kernels have no sorted index of names, and scan all symbols for each lookup. */
	int err = kernel_version() < LINUX(6, 2) ? -EOPNOTSUPP : emit_lookup(&code);

	program.insns = code.insns.items;
	program.insn_count = code.insns.count;
	return err ?: trial_load_program(&program, 0);
}

int symbol_finder_look_up(int finder, const char *name, uint64_t *address)
{
	BPF_REQUEST(request, test.ctx_in);
	struct question question = {};
	int err = 0;

	request.attr.test.prog_fd = finder;
	request.attr.test.ctx_in = pointer_to_u64(&question);
	request.attr.test.ctx_size_in = sizeof(question);
	if (strlen(name) < sizeof(question.name)) {
		text_copy(question.name, sizeof(question.name), name);
		err = sys_bpf(BPF_PROG_TEST_RUN, &request);
	}
	*address = question.address;
	return err;
}

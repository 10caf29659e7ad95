/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads the kernel's code through a tiny program, and recognises ftrace's hook in it. */
#include "kernel/ftrace_hook.h"

#include "insn/insn.h"
#include "kernel/trial.h"
#include "sys/bpf.h"

/* The first four bytes of an instruction, as a little-endian word. A list ends with a zero mask. */
struct pattern {
	uint32_t bytes, mask;
};

#if defined(__x86_64__)
/* A hook is a no-op of five bytes. While it is in use it is a call, or a kprobe's breakpoint. */
static const struct pattern hooks[] = { { 0x00441f0f, UINT32_MAX },
					{ 0x66666666, UINT32_MAX },
					{} };
static const struct pattern unclear[] = { { 0xe8, 0xff }, { 0xe9, 0xff }, { 0xcc, 0xff }, {} };
/*
 * With IBT, the hook follows endbr64, or the no-op that replaces it in functions that are never
 * called indirectly.
 */
static const struct pattern landing_pads[] = {
	{ 0xfa1e0ff3, UINT32_MAX }, { 0x001f0f66, UINT32_MAX }, { 0x401f0f, 0xffffff }, {}
};
#elif defined(__aarch64__)
/* A hook starts with "mov x9, x30", after "bti c" if there is one. A kprobe there is a "brk". */
static const struct pattern hooks[] = { { 0xaa1e03e9, UINT32_MAX }, {} };
static const struct pattern unclear[] = { { 0xd4200000, 0xffe0001f }, {} };
static const struct pattern landing_pads[] = { { 0xd503245f, UINT32_MAX }, {} };
#else
static const struct pattern hooks[1], unclear[1], landing_pads[1];
#endif

static bool is_among(const struct pattern *patterns, uint32_t word)
{
	while (patterns->mask && (word & patterns->mask) != patterns->bytes)
		patterns++;
	return patterns->mask;
}

int hook_finder_open(void)
{
	/* The program returns the 32-bit word at the address in its first argument, or 0. */
	const struct bpf_insn code[] = {
		insn_load(BPF_DW, BPF_REG_3, BPF_REG_1, 0),
		insn_mov_imm(BPF_REG_2, sizeof(uint32_t)),
		insn_mov(BPF_REG_1, BPF_REG_10),
		insn_alu_imm(BPF_ADD, BPF_REG_1, -8),
		insn_call_helper(BPF_FUNC_probe_read_kernel),
		insn_load(BPF_W, BPF_REG_0, BPF_REG_10, -8),
		insn_exit(),
	};
	const struct trial_program program = { BPF_PROG_TYPE_RAW_TRACEPOINT, .insns = code,
					       .insn_count = ARRAY_SIZE(code),
					       .name = "graft_hooks" };

	return hooks->mask ? trial_load_program(&program, 0) : -EOPNOTSUPP;
}

static int read_word(int finder, uint64_t address, uint32_t *word)
{
	BPF_REQUEST(request, test.ctx_in);
	int err;

	request.attr.test.prog_fd = finder;
	request.attr.test.ctx_in = pointer_to_u64(&address);
	request.attr.test.ctx_size_in = sizeof(address);
	err = sys_bpf(BPF_PROG_TEST_RUN, &request);
	*word = request.attr.test.retval;
	return err;
}

int hook_finder_check(int finder, uint64_t entry)
{
	uint32_t word;
	int err = read_word(finder, entry, &word);

	if (!err && is_among(landing_pads, word))
		err = read_word(finder, entry + sizeof(word), &word);
	if (err || is_among(hooks, word))
		return err ?: OPENING_HOOK;
	return !word || is_among(unclear, word) ? OPENING_UNCLEAR : OPENING_PLAIN;
}

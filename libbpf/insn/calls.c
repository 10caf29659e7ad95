/* SPDX-License-Identifier: BSD-2-Clause */
/* Walks backwards from a call to its arguments, and forwards to the use of its result. */
#include "insn/calls.h"

static bool is_arithmetic(const struct bpf_insn *insn)
{
	return BPF_CLASS(insn->code) == BPF_ALU || BPF_CLASS(insn->code) == BPF_ALU64;
}

static bool is_jump(const struct bpf_insn *insn)
{
	return (BPF_CLASS(insn->code) == BPF_JMP || BPF_CLASS(insn->code) == BPF_JMP32) &&
	       !insn_is_call(insn) && !insn_is_exit(insn);
}

static bool always_jumps(const struct bpf_insn *insn)
{
	return is_jump(insn) && BPF_OP(insn->code) == BPF_JA;
}

/* The result of a jump that leaves the code is beyond its end. */
static size_t jump_target(const struct bpf_insn *insns, size_t at)
{
	return at + 1 + (insns[at].code == (BPF_JMP32 | BPF_JA) ? insns[at].imm : insns[at].off);
}

static bool is_load(const struct bpf_insn *insn)
{
	return BPF_CLASS(insn->code) == BPF_LDX || insn_is_wide_load(insn);
}

/* Calls, the old packet loads and atomic operations change registers besides their destination. */
static bool has_other_results(const struct bpf_insn *insn)
{
	return insn_is_call(insn) ||
	       (BPF_CLASS(insn->code) == BPF_LD && insn->code && !insn_is_wide_load(insn)) ||
	       (BPF_CLASS(insn->code) == BPF_STX && BPF_MODE(insn->code) == BPF_ATOMIC);
}

/* Whether some jump lands after the instruction `first`, and no later than the call. */
static bool can_be_skipped(struct call_site call, size_t first)
{
	for (size_t at = 0; at < call.count; at++)
		if (is_jump(&call.insns[at]) && jump_target(call.insns, at) > first &&
		    jump_target(call.insns, at) <= call.at)
			return true;
	return false;
}

const struct bpf_insn *call_argument_origin(struct call_site call, int argument)
{
	for (size_t at = call.at; at--;) {
		const struct bpf_insn *insn = &call.insns[at];

		if (has_other_results(insn) || always_jumps(insn) || insn_is_exit(insn))
			break;
		if ((is_arithmetic(insn) || is_load(insn)) && insn->dst_reg == argument)
			return can_be_skipped(call, at) ? NULL : insn;
	}
	return NULL;
}

bool call_argument_is_constant(struct call_site call, int argument, uint64_t *number)
{
	const struct bpf_insn *insn = call_argument_origin(call, argument);

	if (!insn)
		return false;
	if (insn->code == (BPF_ALU64 | BPF_MOV | BPF_K))
		*number = (int64_t)insn->imm;
	else if (insn->code == (BPF_ALU | BPF_MOV | BPF_K))
		*number = (uint32_t)insn->imm;
	else if (insn_is_wide_load(insn) && !insn->src_reg)
		*number = (uint64_t)insn[1].imm << 32 | (uint32_t)insn->imm;
	else
		return false;
	return true;
}

/* In a byte swap, the bit that otherwise selects a source register gives the byte order. */
static bool has_source(const struct bpf_insn *insn)
{
	if (is_arithmetic(insn) && BPF_OP(insn->code) == BPF_END)
		return false;
	if (is_arithmetic(insn) || is_jump(insn))
		return BPF_SRC(insn->code) == BPF_X;
	return BPF_CLASS(insn->code) == BPF_LDX || BPF_CLASS(insn->code) == BPF_STX;
}

static bool reads_result(const struct bpf_insn *insn)
{
	bool is_move = is_arithmetic(insn) && BPF_OP(insn->code) == BPF_MOV;

	/* The second half of a wide load has the code 0. */
	if (!insn->code || insn_is_call(insn) || always_jumps(insn))
		return false;
	return insn_is_exit(insn) || (has_source(insn) && insn->src_reg == BPF_REG_0) ||
	       (!is_move && !is_load(insn) && insn->dst_reg == BPF_REG_0);
}

bool call_result_is_ignored(struct call_site call)
{
	size_t at = call.at + 1;

	/* Counting the steps ends the walk in an endless loop. */
	for (size_t steps = 0; steps < call.count && at < call.count; steps++) {
		const struct bpf_insn *insn = &call.insns[at];

		if (reads_result(insn))
			return false;
		if (insn_is_call(insn) ||
		    ((is_arithmetic(insn) || is_load(insn)) && insn->dst_reg == BPF_REG_0))
			return true;
		at = always_jumps(insn) ? jump_target(call.insns, at) : at + 1;
	}
	return false;
}

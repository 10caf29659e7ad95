/* SPDX-License-Identifier: BSD-2-Clause */
/* Evaluates single instructions, by the rules of RFC 9669. */
#include "verifier/arithmetic.h"

int64_t extend_sign(uint64_t number, unsigned int bits)
{
	return (int64_t)(number << (64 - bits)) >> (64 - bits);
}

static uint64_t compute(int operation, uint64_t left, uint64_t right, unsigned int bits)
{
	switch (operation) {
	case BPF_ADD:
		return left + right;
	case BPF_SUB:
		return left - right;
	case BPF_MUL:
		return left * right;
	case BPF_DIV:
		return right ? left / right : 0;
	case BPF_MOD:
		return right ? left % right : left;
	case BPF_OR:
		return left | right;
	case BPF_AND:
		return left & right;
	case BPF_XOR:
		return left ^ right;
	case BPF_LSH:
		return left << (right % bits);
	case BPF_RSH:
		return left >> (right % bits);
	case BPF_ARSH:
		return extend_sign(left, bits) >> (right % bits);
	case BPF_NEG:
		return -left;
	default:
		return right;
	}
}

bool arithmetic_result(const struct bpf_insn *insn, uint64_t left, uint64_t right, uint64_t *result)
{
	unsigned int bits = BPF_CLASS(insn->code) == BPF_ALU ? 32 : 64;
	uint64_t mask = UINT64_MAX >> (64 - bits);
	int operation = BPF_OP(insn->code);

	if (operation == BPF_MOV && (insn->off == 8 || insn->off == 16 || insn->off == 32))
		right = extend_sign(right, insn->off);
	else if (insn->off || operation > BPF_ARSH)
		return false;
	*result = compute(operation, left & mask, right & mask, bits) & mask;
	return true;
}

bool branch_is_taken(const struct bpf_insn *insn, uint64_t left, uint64_t right)
{
	/* Sign extension also preserves the order of unsigned 32-bit numbers. */
	if (BPF_CLASS(insn->code) == BPF_JMP32) {
		left = extend_sign(left, 32);
		right = extend_sign(right, 32);
	}
	switch (BPF_OP(insn->code)) {
	case BPF_JEQ:
		return left == right;
	case BPF_JNE:
		return left != right;
	case BPF_JGT:
		return left > right;
	case BPF_JGE:
		return left >= right;
	case BPF_JLT:
		return left < right;
	case BPF_JLE:
		return left <= right;
	case BPF_JSGT:
		return (int64_t)left > (int64_t)right;
	case BPF_JSGE:
		return (int64_t)left >= (int64_t)right;
	case BPF_JSLT:
		return (int64_t)left < (int64_t)right;
	case BPF_JSLE:
		return (int64_t)left <= (int64_t)right;
	default:
		return left & right;
	}
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Makes, recognises and byte-swaps single BPF instructions. emit.h strings them together. */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { INSN_SIZE = sizeof(struct bpf_insn) };

static inline struct bpf_insn insn_make(uint8_t code, int dst, int src, int16_t off, int32_t imm)
{
	return (struct bpf_insn){
		.code = code, .dst_reg = dst, .src_reg = src, .off = off, .imm = imm
	};
}

/* Arithmetic on 64 bits. `operation` is BPF_ADD, BPF_LSH and so on. */
static inline struct bpf_insn insn_alu(int operation, int dst, int src)
{
	return insn_make(BPF_ALU64 | operation | BPF_X, dst, src, 0, 0);
}

static inline struct bpf_insn insn_alu_imm(int operation, int dst, int32_t imm)
{
	return insn_make(BPF_ALU64 | operation | BPF_K, dst, 0, 0, imm);
}

static inline struct bpf_insn insn_mov(int dst, int src)
{
	return insn_alu(BPF_MOV, dst, src);
}

static inline struct bpf_insn insn_mov_imm(int dst, int32_t imm)
{
	return insn_alu_imm(BPF_MOV, dst, imm);
}

/* dst = *(width *)(base + off), where `width` is BPF_B, BPF_H, BPF_W or BPF_DW. */
static inline struct bpf_insn insn_load(int width, int dst, int base, int16_t off)
{
	return insn_make(BPF_LDX | BPF_MEM | width, dst, base, off, 0);
}

/* *(width *)(base + off) = src */
static inline struct bpf_insn insn_store(int width, int base, int16_t off, int src)
{
	return insn_make(BPF_STX | BPF_MEM | width, base, src, off, 0);
}

static inline struct bpf_insn insn_store_imm(int width, int base, int16_t off, int32_t imm)
{
	return insn_make(BPF_ST | BPF_MEM | width, base, 0, off, imm);
}

/* `operation` is BPF_ADD, BPF_ADD | BPF_FETCH, BPF_XCHG and so on. */
static inline struct bpf_insn insn_atomic(int operation, int width, int base, int16_t off, int src)
{
	return insn_make(BPF_STX | BPF_ATOMIC | width, base, src, off, operation);
}

/*
 * The first half of a wide load (ld_imm64), which takes two instructions. `kind` is 0 for a number,
 * or BPF_PSEUDO_MAP_FD and the like.
 */
static inline struct bpf_insn insn_wide_load(int dst, int kind, int32_t low)
{
	return insn_make(BPF_LD | BPF_IMM | BPF_DW, dst, kind, 0, low);
}

/* The second half of a wide load. */
static inline struct bpf_insn insn_wide_rest(int32_t high)
{
	return insn_make(0, 0, 0, 0, high);
}

/* Jumps skip `off` instructions. `condition` is BPF_JEQ, BPF_JSLT and so on. */
static inline struct bpf_insn insn_jump(int16_t off)
{
	return insn_make(BPF_JMP | BPF_JA, 0, 0, off, 0);
}

static inline struct bpf_insn insn_branch(int condition, int left, int right, int16_t off)
{
	return insn_make(BPF_JMP | condition | BPF_X, left, right, off, 0);
}

static inline struct bpf_insn insn_branch_imm(int condition, int left, int32_t imm, int16_t off)
{
	return insn_make(BPF_JMP | condition | BPF_K, left, 0, off, imm);
}

static inline struct bpf_insn insn_call_helper(int32_t helper)
{
	return insn_make(BPF_JMP | BPF_CALL, 0, 0, 0, helper);
}

/* Calls the subprogram that starts `distance` instructions after the next one. */
static inline struct bpf_insn insn_call_subprogram(int32_t distance)
{
	return insn_make(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_CALL, 0, distance);
}

static inline struct bpf_insn insn_exit(void)
{
	return insn_make(BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
}

static inline bool insn_is_wide_load(const struct bpf_insn *insn)
{
	return insn->code == (BPF_LD | BPF_IMM | BPF_DW);
}

/* A call of a helper, a subprogram or a kfunc. */
static inline bool insn_is_call(const struct bpf_insn *insn)
{
	return insn->code == (BPF_JMP | BPF_CALL);
}

static inline bool insn_is_helper_call(const struct bpf_insn *insn)
{
	return insn_is_call(insn) && insn->src_reg == 0;
}

static inline bool insn_is_subprogram_call(const struct bpf_insn *insn)
{
	return insn_is_call(insn) && insn->src_reg == BPF_PSEUDO_CALL;
}

static inline bool insn_is_exit(const struct bpf_insn *insn)
{
	return insn->code == (BPF_JMP | BPF_EXIT);
}

/* BPF_B, BPF_H, BPF_W or BPF_DW for an access of this many bytes, or -1 if there is none. */
static inline int insn_width_of_size(size_t size)
{
	switch (size) {
	case 1:
		return BPF_B;
	case 2:
		return BPF_H;
	case 4:
		return BPF_W;
	case 8:
		return BPF_DW;
	default:
		return -1;
	}
}

/* How many bytes a load or store accesses. */
static inline unsigned int insn_access_size(const struct bpf_insn *insn)
{
	switch (BPF_SIZE(insn->code)) {
	case BPF_B:
		return 1;
	case BPF_H:
		return 2;
	case BPF_W:
		return 4;
	default:
		return 8;
	}
}

/* Converts to or from the other byte order, in which the two register fields swap places too. */
static inline void insn_swap(struct bpf_insn *insn)
{
	*insn = insn_make(insn->code, insn->src_reg, insn->dst_reg,
			  (int16_t)__builtin_bswap16((uint16_t)insn->off),
			  (int32_t)__builtin_bswap32((uint32_t)insn->imm));
}

static inline void insn_swap_all(struct bpf_insn *insns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		insn_swap(&insns[i]);
}

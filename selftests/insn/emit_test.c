/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests the instruction buffer, byte swapping, the register tables and expressions. */
#include "insn/emit.h"

#include <elf.h>

#include "harness/test.h"
#include "insn/expression.h"

TEST(test_jumps_reach_labels_before_and_after_them)
{
	scoped(emitter_free) struct emitter code = {};
	struct label start = emit_new_label(&code), end = emit_new_label(&code);

	emit_label(&code, start);
	emit_branch_imm(&code, BPF_JEQ, BPF_REG_0, 0, end);
	emit_constant(&code, BPF_REG_0, UINT64_C(1) << 40);
	emit_jump(&code, start);
	ck_assert_int_eq(emit_finish(&code), -EINVAL);
	emit_label(&code, end);
	ck_assert_int_eq(emit_finish(&code), 0);
	ck_assert_int_eq(code.insns.items[0].off, 3);
	ck_assert_int_eq(code.insns.items[2].imm, 256);
	ck_assert_int_eq(code.insns.items[3].off, -4);
}

TEST(test_a_jump_beyond_16_bits_is_refused)
{
	scoped(emitter_free) struct emitter code = {};
	struct label end = emit_new_label(&code);

	emit_jump(&code, end);
	for (int i = 0; i <= INT16_MAX; i++)
		emit(&code, insn_exit());
	emit_label(&code, end);
	ck_assert_int_eq(emit_finish(&code), -ERANGE);
}

TEST(test_swapping_trades_the_registers_too)
{
	struct bpf_insn insn = insn_make(BPF_JMP, 1, 2, 0x0102, 0x01020304);
	struct bpf_insn swapped = insn_make(BPF_JMP, 2, 1, 0x0201, 0x04030201);

	insn_swap(&insn);
	ck_assert_mem_eq(&insn, &swapped, sizeof(insn));
}

TEST(test_a_register_is_found_by_any_spelling_and_by_number)
{
	const struct architecture *x86 = architecture_of_elf(EM_X86_64, true);
	const struct architecture *arm64 = architecture_of_elf(EM_AARCH64, true);

	ck_assert_ptr_eq(register_named(x86, "dil", 3), register_numbered(x86, 5));
	ck_assert_uint_eq(register_numbered(x86, 5)->offset, 112);
	ck_assert_ptr_null(register_named(x86, "r1", 2));
	ck_assert_uint_eq(register_named(arm64, "w7", 2)->offset, 56);
	ck_assert_int_eq(register_argument_index(arm64, 56), 7);
	ck_assert_ptr_null(architecture_of_elf(EM_X86_64, false));
}

TEST(test_expressions_fold_constants_and_pass_an_unknown_on)
{
	scoped(arena_free) struct arena arena = {};
	const struct expression *field = expression_field(&arena, 8, 8), *large = field;
	const struct expression *sum = expression_with(&arena, EXPRESSION_ADD, field, 24);
	const struct expression *unknown = expression_with(&arena, EXPRESSION_DIVIDE, field, 0);
	char text[64];

	ck_assert(expression_equal(expression_with(&arena, EXPRESSION_SUBTRACT, sum, 24), field));
	ck_assert_int_eq(
		expression_bits(&arena, expression_constant(&arena, 0xf0), 4, 4, true)->number, -1);
	ck_assert_ptr_eq(expression_load(&arena, unknown, 4), unknown);
	expression_describe(expression_select(&arena, field, sum, field), NULL, text, 40);
	assert_text(text, "*(u64 *)(ctx + 8) ? (*(u64 *)(ctx + 8) ");
	for (int i = 0; i < 64; i++)
		large = expression_binary(&arena, EXPRESSION_XOR, large, large);
	assert_text(large->reason, "its location is too complex");
}

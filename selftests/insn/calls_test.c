/* SPDX-License-Identifier: BSD-2-Clause */
/* What the code around a call says of its arguments and its result. */
#include "insn/calls.h"

#include "harness/test.h"

#define CALL insn_call_helper(BPF_FUNC_ktime_get_ns)

#define around(index, ...)                                                                         \
	((struct call_site){ (struct bpf_insn[]){ __VA_ARGS__ },                                   \
			     sizeof((struct bpf_insn[]){ __VA_ARGS__ }) / INSN_SIZE, index })

static const char *second_argument(struct call_site call)
{
	uint64_t number;

	return call_argument_is_constant(call, BPF_REG_2, &number)
		       ? formatted("%llx", (unsigned long long)number)
		       : "varies";
}

TEST(test_a_constant_argument_is_found_in_each_form)
{
	assert_text(second_argument(around(2, insn_mov_imm(2, -1), insn_mov(1, 2), CALL)),
		    "ffffffffffffffff");
	assert_text(second_argument(around(1, insn_make(BPF_ALU | BPF_MOV, 2, 0, 0, -1), CALL)),
		    "ffffffff");
	assert_text(second_argument(around(2, insn_wide_load(2, 0, -1), insn_wide_rest(3), CALL)),
		    "3ffffffff");
}

TEST(test_an_argument_that_is_computed_or_depends_on_the_path_is_no_constant)
{
	assert_text(second_argument(around(2, insn_mov_imm(2, 1), insn_alu(BPF_ADD, 2, 6), CALL)),
		    "varies");
	assert_text(second_argument(around(2, insn_mov_imm(2, 1), CALL, CALL)), "varies");
	assert_text(second_argument(around(3, insn_mov_imm(2, 1), insn_branch_imm(BPF_JEQ, 6, 0, 1),
					   insn_mov_imm(2, 2), CALL)),
		    "varies");
}

TEST(test_a_result_is_ignored_if_it_is_overwritten_unread)
{
	ck_assert(call_result_is_ignored(around(0, CALL, insn_mov_imm(0, 0), insn_exit())));
	ck_assert(call_result_is_ignored(
		around(0, CALL, insn_wide_load(1, 0, 0), insn_wide_rest(0), CALL)));
	ck_assert(call_result_is_ignored(around(0, CALL, insn_jump(1), insn_exit(), CALL)));
	ck_assert(call_result_is_ignored(
		around(0, CALL, insn_make(BPF_ALU | BPF_END | BPF_TO_BE, 1, 0, 0, 16), CALL)));
	ck_assert(!call_result_is_ignored(around(0, CALL, insn_exit())));
	ck_assert(!call_result_is_ignored(around(0, CALL, insn_mov(6, 0), CALL)));
	ck_assert(!call_result_is_ignored(around(0, CALL, insn_store(BPF_W, 10, -8, 0), CALL)));
	ck_assert(
		!call_result_is_ignored(around(0, CALL, insn_branch_imm(BPF_JNE, 0, 0, 0), CALL)));
	ck_assert(!call_result_is_ignored(around(0, CALL, insn_jump(-1))));
	ck_assert(!call_result_is_ignored(around(0, CALL, insn_jump(-9))));
}

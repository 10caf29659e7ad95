/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests that the code generated for an expression computes the same as constant folding does. */
#include "base/scope.h"
#include "harness/test.h"
#include "trace/codegen/prologue.h"
#include "support/bare.h"

enum { MOST_INSNS = 128 };

/* Runs the prologue on a context of two numbers, before a handler that keeps its first value. */
static uint64_t computed(struct arena *arena, const struct expression *expression, uint64_t first,
			 uint64_t second)
{
	struct graft_value value = { .expression = expression, .size = sizeof(uint64_t) };
	struct graft_site site = { .values = &value, .value_count = 1 };
	const struct prologue_recipe recipe = { &site, .arguments = ARGUMENTS_IN_REGISTERS };
	const struct bpf_insn handler[] = {
		insn_load(BPF_DW, BPF_REG_1, BPF_REG_1, 2 * sizeof(uint64_t)),
		insn_mov(BPF_REG_0, BPF_REG_3),
		insn_alu(BPF_RSH, BPF_REG_0, BPF_REG_1),
		insn_exit(),
	};
	const struct function *prologue;
	struct bpf_insn insns[MOST_INSNS];
	auto_close int fd = -1;
	uint64_t result = 0;
	DIAG(diag);

	ck_assert_int_eq(prologue_make(&recipe, arena, &prologue, &diag), 0);
	ck_assert(prologue->insn_count + ARRAY_SIZE(handler) <= MOST_INSNS);
	memcpy(insns, prologue->insns, prologue->insn_count * INSN_SIZE);
	memcpy(insns + prologue->insn_count, handler, sizeof(handler));
	fd = bare_program(BPF_PROG_TYPE_RAW_TRACEPOINT, insns,
			  prologue->insn_count + ARRAY_SIZE(handler));
	/* A test run returns only 32 bits, so a third number in the context selects the half. */
	for (int shift = 0; shift < 64; shift += 32) {
		uint64_t context[] = { first, second, shift };
		LIBBPF_OPTS(bpf_test_run_opts, run, .ctx_in = context,
			    .ctx_size_in = sizeof(context));

		ck_assert_int_eq(bpf_prog_test_run_opts(fd, &run), 0);
		result |= (uint64_t)run.retval << shift;
	}
	return result;
}

static void check_operation(enum expression_kind kind, uint64_t left, uint64_t right)
{
	scoped(arena_free) struct arena arena = {};
	const struct expression *first = expression_field(&arena, 0, 8);
	const struct expression *of_two =
		expression_binary(&arena, kind, first, expression_field(&arena, 8, 8));
	uint64_t expected =
		expression_with(&arena, kind, expression_constant(&arena, left), right)->number;

	printf("operation %d\n", kind);
	ck_assert_uint_eq(computed(&arena, of_two, left, right), expected);
	ck_assert_uint_eq(computed(&arena, expression_with(&arena, kind, first, right), left, 0),
			  expected);
}

KERNEL_TEST(test_each_operation_takes_a_value_or_a_constant)
{
	for (enum expression_kind kind = EXPRESSION_ADD; kind <= EXPRESSION_BELOW; kind++) {
		bool shifts = kind >= EXPRESSION_SHIFT_LEFT && kind <= EXPRESSION_SHIFT_SIGNED;

		check_operation(kind, -UINT64_C(0x123456789a), 13);
		check_operation(kind, 0x7fffffffffff, shifts ? 33 : 0x80000001);
		check_operation(kind, -UINT64_C(3), shifts ? 63 : -UINT64_C(3));
	}
}

KERNEL_TEST(test_a_choice_takes_either_way)
{
	scoped(arena_free) struct arena arena = {};
	const struct expression *choice =
		expression_select(&arena, expression_field(&arena, 0, 8),
				  expression_field(&arena, 8, 8), expression_constant(&arena, 7));

	ck_assert_uint_eq(computed(&arena, choice, UINT64_C(1) << 40, 5), 5);
	ck_assert_uint_eq(computed(&arena, choice, 0, 5), 7);
}

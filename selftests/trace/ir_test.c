/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests that register allocation and lowering preserve every value, however many are live. */
#include "base/scope.h"
#include "harness/test.h"
#include "trace/codegen/ir.h"
#include "support/bare.h"

static const struct function *finished(struct ir *ir, struct arena *arena)
{
	const struct function *code;
	DIAG(diag);

	ck_assert_msg(!ir_finish(ir, arena, &code, &diag), "%s", text_of(&diag));
	return code;
}

static uint32_t result_of(struct ir *ir, uint64_t argument)
{
	scoped(arena_free) struct arena arena = {};
	const struct function *code = finished(ir, &arena);
	auto_close int fd =
		bare_program(BPF_PROG_TYPE_RAW_TRACEPOINT, code->insns, code->insn_count);
	LIBBPF_OPTS(bpf_test_run_opts, run, .ctx_in = &argument, .ctx_size_in = sizeof(argument));

	ck_assert_int_eq(bpf_prog_test_run_opts(fd, &run), 0);
	return run.retval;
}

/* Each value is made of two earlier ones, so some live long and some briefly. */
static void check_random_program(unsigned int seed)
{
	enum { COUNT = 40, START = 12345 };
	struct ir ir = {};
	struct ir_value values[COUNT] = { ir_load(&ir, 8, ir_context(&ir)) };
	uint64_t expected[COUNT] = { START };

	for (int i = 1; i < COUNT; i++) {
		int left = rand_r(&seed) % i, right = i - 1 - rand_r(&seed) % MIN(i, 3);
		bool subtracts = rand_r(&seed) % 2;

		if (rand_r(&seed) % 4 == 0)
			ir_call(&ir, BPF_FUNC_get_smp_processor_id, values[left], values[right]);
		values[i] = ir_compute(&ir, subtracts ? BPF_SUB : BPF_XOR, ir_plus(values[left], i),
				       values[right]);
		expected[i] = subtracts ? expected[left] + i - expected[right]
					: (expected[left] + i) ^ expected[right];
	}
	ir_exit(&ir, values[COUNT - 1]);
	ck_assert_uint_eq(result_of(&ir, START), (uint32_t)expected[COUNT - 1]);
}

KERNEL_TEST(test_values_survive_calls_and_a_lack_of_registers)
{
	for (unsigned int seed = 1; seed <= 50; seed++)
		check_random_program(seed);
}

KERNEL_TEST(test_a_value_from_before_a_loop_lasts_through_all_of_it)
{
	struct ir ir = {};
	struct ir_value step = ir_load(&ir, 8, ir_context(&ir));
	struct ir_value sum = ir_variable(&ir), round = ir_variable(&ir);
	struct label again = ir_new_label(&ir);

	ir_set(&ir, sum, ir_constant(0));
	ir_set(&ir, round, ir_constant(0));
	ir_label(&ir, again);
	ir_set(&ir, sum, ir_compute(&ir, BPF_ADD, sum, step));
	ir_call(&ir, BPF_FUNC_get_smp_processor_id);
	ir_set(&ir, round, ir_plus(round, 1));
	ir_branch(&ir, BPF_JNE, round, ir_constant(5), again);
	ir_exit(&ir, sum);
	ck_assert_uint_eq(result_of(&ir, 7), 35);
}

TEST(test_steps_that_nothing_reaches_are_left_out)
{
	scoped(arena_free) struct arena arena = {};
	struct ir ir = {};

	ir_exit(&ir, ir_constant(1));
	ir_label(&ir, ir_new_label(&ir));
	ir_exit(&ir, ir_constant(2));
	ck_assert_uint_eq(finished(&ir, &arena)->insn_count, 2);
}

static const char *failure_of(struct ir *ir)
{
	scoped(arena_free) struct arena arena = {};
	const struct function *code;
	DIAG(diag);

	ck_assert_int_eq(ir_finish(ir, &arena, &code, &diag), -E2BIG);
	return text_of(&diag);
}

TEST(test_a_limit_of_the_machine_is_named_as_such)
{
	struct ir far = {}, deep = {};
	struct label end = ir_new_label(&far);

	ir_if_zero(&far, ir_context(&far), end);
	for (int i = 0; i <= INT16_MAX; i++)
		ir_call(&far, BPF_FUNC_get_smp_processor_id);
	ir_label(&far, end);
	assert_contains(failure_of(&far), "a jump over more than 32767 instructions");
	ir_store(&deep, 8, ir_buffer(&deep, 520), ir_constant(0));
	assert_contains(failure_of(&deep), "over 512 bytes of stack");
}

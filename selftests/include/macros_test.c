/* SPDX-License-Identifier: BSD-2-Clause */
/* What the macros of the BPF headers give when their programs run, with and without -O2. */
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <sys/prctl.h>

#include "base/compiler.h"
#include "harness/test.h"
#include "support/objects.h"

struct globals {
	int64_t results[12];
	char text[64];
};

struct run {
	struct globals globals;
	int returned;
};

static struct run run_in(const char *file, const char *name, const void *context, size_t size)
{
	LIBBPF_OPTS(bpf_test_run_opts, options, .ctx_in = context, .ctx_size_in = size);
	struct bpf_object *object = opened_fixture(file, NULL);
	struct bpf_program *callee = bpf_object__find_program_by_name(object, "callee");
	const struct globals *globals;
	struct bpf_program *program = enable_only(object, name);
	struct run run;

	/* A program array that names a program needs it loaded. */
	if (callee)
		bpf_program__set_autoload(callee, true);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_int_eq(bpf_prog_test_run_opts(bpf_program__fd(program), &options), 0);
	globals = bpf_map__initial_value(map_in(object, ".bss"), &size);
	ck_assert_uint_eq(size, sizeof(run.globals));
	run.globals = *globals;
	run.returned = (int)options.retval;
	return run;
}

/* The results up to the last that is not 0. */
static const char *results_of(struct run run)
{
	size_t count = ARRAY_SIZE(run.globals.results);
	const char *text = "";

	while (count && !run.globals.results[count - 1])
		count--;
	for (size_t i = 0; i < count; i++)
		text = formatted("%s%s%lld", text, i ? " " : "", (long long)run.globals.results[i]);
	return text;
}

/* Not for CO-RE, for which clang writes no usable code at -O0. */
static struct run run_both(const char *name, const void *context, size_t size)
{
	struct run optimised = run_in("include/macros", name, context, size);
	struct run plain = run_in("include/macros.unoptimised", name, context, size);

	assert_text(results_of(plain), results_of(optimised));
	assert_text(plain.globals.text, optimised.globals.text);
	ck_assert_int_eq(plain.returned, optimised.returned);
	return optimised;
}

KERNEL_TEST(test_twelve_arguments_are_narrowed_to_their_types)
{
	const uint64_t slots[] = { 0x141, -2ULL, 3, 1, 2, 4, 8, 16, 32, 64, 128, 0x10007 };

	assert_text(results_of(run_both("slots", slots, sizeof(slots))), "65 -2 3 255 7");
}

KERNEL_TEST(test_a_large_struct_takes_two_slots)
{
	const uint64_t slots[] = { 1, 2, 3, 0x40009, 5 };

	assert_text(results_of(run_both("structs", slots, sizeof(slots))), "1 2 3 4 5");
}

KERNEL_TEST(test_probes_take_their_arguments_from_the_registers)
{
#ifdef __aarch64__
	/* A system call's fourth argument is where a function's is, and a result where its first
	 * is. */
	const uint64_t called[34] = { 1, 2, 3, 4, 5, 6 }, returned[34] = { -8ULL };
#else
	enum { R10 = 7, R9, R8, AX, CX, DX, SI, DI, COUNT = 21 };
	const uint64_t called[COUNT] = {
		[DI] = 1, [SI] = 2, [DX] = 3, [CX] = 4, [R8] = 5, [R9] = 6, [R10] = 7
	};
	const uint64_t returned[COUNT] = { [AX] = -8ULL };
#endif

	need_kernel(5, 14, "syscall programs");
	assert_text(results_of(run_both("registers", called, sizeof(called))),
		    BY_ARCHITECTURE("123456 7", "123456 4"));
	assert_text(results_of(run_both("result", returned, sizeof(returned))), "-8");
}

KERNEL_TEST(test_a_chain_follows_the_kernels_layout)
{
	struct run run;

	ck_assert_int_eq(prctl(PR_SET_NAME, "chained"), 0);
	run = run_in("include/macros", "chains", NULL, 0);
	assert_matches(results_of(run), formatted("^%d %d 0 %d -(%d|%d) 8$", getpid(), getpid(),
						  getpid(), EFAULT, ERANGE));
	assert_text(run.globals.text, "chained");
}

KERNEL_TEST(test_a_chain_in_user_memory_needs_no_kernel_type)
{
	struct node {
		struct node *next;
		long value;
	} third = { NULL, 33 }, second = { &third, 22 }, first = { &second, 11 };
	const uint64_t slot = (uintptr_t)&first;

	assert_text(results_of(run_both("user_chain", &slot, sizeof(slot))), "33");
}

KERNEL_TEST(test_questions_are_answered_for_the_kernel)
{
	assert_text(results_of(run_in("include/macros", "questions", NULL, 0)), "1 0 20 0 3 0 16");
}

KERNEL_TEST(test_bit_fields_have_the_kernels_place_and_width)
{
	assert_text(results_of(run_in("include/macros", "bit_fields", NULL, 0)), "4 5 74");
}

KERNEL_TEST(test_formats_take_from_no_values_to_twelve)
{
	struct run run;

	need_kernel(5, 16, "bpf_snprintf() and bpf_trace_vprintk()");
	run = run_both("formats", NULL, 0);
	assert_text(results_of(run), "5 5 18 27");
	assert_text(run.globals.text, "-1 twelve bytes 0123456789");
}

KERNEL_TEST(test_a_static_tail_call_returns_only_from_an_empty_slot)
{
	ck_assert_int_eq(run_both("caller", NULL, 0).returned, 42);
}

KERNEL_TEST(test_loops_run_where_the_kernel_has_iterators)
{
	struct run run = run_in("include/loops", "loops", NULL, 0);

	ck_assert_int_eq(run.returned, !kernel_at_least(6, 4));
	assert_text(results_of(run), kernel_at_least(6, 4) ? "3000 18 0 3 4 5" : "");
}

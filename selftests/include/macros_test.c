/* SPDX-License-Identifier: BSD-2-Clause */
/* What the macros of the BPF headers give when their programs run, from clang and from GCC. */
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <sys/prctl.h>

#include "base/compiler.h"
#include "harness/test.h"
#include "support/objects.h"
#include "support/types.h"

struct globals {
	int64_t results[12];
	char text[64];
};

struct run {
	struct globals globals;
	int returned;
};

/* Compilers differ in the order of globals. */
static const void *global_in(const struct bpf_object *object, const char *name)
{
	const struct bpf_map *map = map_in(object, ".bss");
	const struct btf *btf = bpf_object__btf(object);
	const struct btf_type *section = btf__type_by_id(btf, bpf_map__btf_value_type_id(map));
	__u32 id = btf__find_by_name_kind(btf, name, BTF_KIND_VAR);

	for (__u32 i = 0; i < btf_vlen(section); i++)
		if (btf_var_secinfos(section)[i].type == id)
			return (char *)bpf_map__initial_value(map, NULL) +
			       btf_var_secinfos(section)[i].offset;
	fail_test("there is no global '%s'", name);
}

static struct run run_in(const char *file, const char *name, const void *context, size_t size)
{
	LIBBPF_OPTS(bpf_test_run_opts, options, .ctx_in = context, .ctx_size_in = size);
	struct bpf_object *object = opened_fixture(file, NULL);
	struct bpf_program *callee = bpf_object__find_program_by_name(object, "callee");
	struct bpf_program *program = enable_only(object, name);
	struct run run;

	/* A program array that names a program needs it loaded. */
	if (callee)
		bpf_program__set_autoload(callee, true);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_int_eq(bpf_prog_test_run_opts(bpf_program__fd(program), &options), 0);
	memcpy(run.globals.results, global_in(object, "results"), sizeof(run.globals.results));
	memcpy(run.globals.text, global_in(object, "text"), sizeof(run.globals.text));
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

static struct run same_run(struct run run, struct run other)
{
	assert_text(results_of(other), results_of(run));
	assert_text(other.globals.text, run.globals.text);
	ck_assert_int_eq(other.returned, run.returned);
	return run;
}

static struct run run_optimised(const char *file, const char *name, const void *context,
				size_t size)
{
	return same_run(run_in(file, name, context, size),
			run_in(formatted("%s.gcc", file), name, context, size));
}

/* Not for CO-RE, for which clang writes no usable code at -O0. */
static struct run run_all(const char *name, const void *context, size_t size)
{
	return same_run(run_optimised("include/macros", name, context, size),
			run_in("include/macros.unoptimised", name, context, size));
}

KERNEL_TEST(test_twelve_arguments_are_narrowed_to_their_types)
{
	const uint64_t slots[] = { 0x141, -2ULL, 3, 1, 2, 4, 8, 16, 32, 64, 128, 0x10007 };

	assert_text(results_of(run_all("slots", slots, sizeof(slots))), "65 -2 3 255 7");
}

KERNEL_TEST(test_a_large_struct_takes_two_slots)
{
	const uint64_t slots[] = { 1, 2, 3, 0x40009, 5 };

	assert_text(results_of(run_all("structs", slots, sizeof(slots))), "1 2 3 4 5");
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
	assert_text(results_of(run_all("registers", called, sizeof(called))),
		    BY_ARCHITECTURE("123456 7", "123456 4"));
	assert_text(results_of(run_all("result", returned, sizeof(returned))), "-8");
}

KERNEL_TEST(test_a_chain_follows_the_kernels_layout)
{
	struct run run;

	ck_assert_int_eq(prctl(PR_SET_NAME, "chained"), 0);
	run = run_optimised("include/macros", "chains", NULL, 0);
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

	assert_text(results_of(run_all("user_chain", &slot, sizeof(slot))), "33");
}

KERNEL_TEST(test_questions_are_answered_for_the_kernel)
{
	assert_text(results_of(run_optimised("include/macros", "questions", NULL, 0)),
		    "1 0 20 0 3 0 16");
}

KERNEL_TEST(test_a_question_may_be_about_an_array_a_pointer_or_a_bit_field)
{
	assert_text(results_of(run_optimised("include/questions", "fields", NULL, 0)),
		    "6 6 0 7 8 1");
}

KERNEL_TEST(test_a_question_may_be_about_a_typedef_or_a_type_s_id)
{
	static const char *const files[] = { "include/questions", "include/questions.gcc" };
	struct btf *kernel = kept(btf__load_vmlinux_btf());

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		const struct btf *own = bpf_object__btf(opened_fixture(files[i], NULL));

		assert_text(results_of(run_in(files[i], "types", NULL, 0)),
			    formatted("4 1 0 3 0 %d %d",
				      btf__find_by_name_kind(own, "ethhdr", BTF_KIND_STRUCT),
				      btf__find_by_name_kind(kernel, "ethhdr", BTF_KIND_STRUCT)));
	}
}

KERNEL_TEST(test_a_type_that_gcc_left_out_is_never_taken_for_0)
{
	static const char *const askers[] = { "inner_type_id", "inner_type_size" };
	struct bpf_object *object;

	for (size_t i = 0; i < ARRAY_SIZE(askers); i++) {
		object = opened_fixture("include/questions.gcc", NULL);
		enable_only(object, askers[i]);
		assert_fails(bpf_object__load(object), EINVAL);
		assert_contains(logged_warnings(), "a typedef of it, outside the function");
		clear_log();
	}
	object = opened_fixture("include/questions.gcc", NULL);
	enable_only(object, "outer_type_id");
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert(btf_is_ptr(btf__type_by_id(
		bpf_object__btf(object),
		btf__resolve_type(bpf_object__btf(object), result_of(object, "outer_type_id")))));
}

TEST(test_a_light_skeleton_cannot_ask_about_a_type_that_gcc_left_out)
{
	LIBBPF_OPTS(gen_loader_opts, loader);
	struct bpf_object *object = opened_fixture("include/questions.gcc", NULL);

	bpf_program__set_autoload(program_in(object, "outer_type_id"), true);
	bpf_program__set_autoload(program_in(object, "inner_type_id"), true);
	ck_assert_int_eq(bpf_object__gen_loader(object, &loader), 0);
	assert_fails(bpf_object__load(object), EINVAL);
	assert_warning("function 'inner_type_id'", "outside the function");
}

KERNEL_TEST(test_a_cast_makes_an_address_readable)
{
	need_kernel(6, 7, "bpf_rdonly_cast() in syscall programs");
	assert_text(results_of(run_optimised("include/questions", "casts", NULL, 0)),
		    formatted("%d", getpid()));
}

KERNEL_TEST(test_bit_fields_have_the_kernels_place_and_width)
{
	assert_text(results_of(run_optimised("include/macros", "bit_fields", NULL, 0)), "4 5 74");
}

KERNEL_TEST(test_formats_take_from_no_values_to_twelve)
{
	struct run run;

	need_kernel(5, 16, "bpf_snprintf() and bpf_trace_vprintk()");
	run = run_all("formats", NULL, 0);
	assert_text(results_of(run), "5 5 18 27");
	assert_text(run.globals.text, "-1 twelve bytes 0123456789");
}

KERNEL_TEST(test_a_static_tail_call_returns_only_from_an_empty_slot)
{
	ck_assert_int_eq(run_all("caller", NULL, 0).returned, 42);
}

KERNEL_TEST(test_loops_run_where_the_kernel_has_iterators)
{
	/* Old verifiers refuse the way that GCC lays loops out, even in dead code. */
	struct run run =
		(kernel_at_least(6, 4) ? run_optimised : run_in)("include/loops", "loops", NULL, 0);

	ck_assert_int_eq(run.returned, !kernel_at_least(6, 4));
	assert_text(results_of(run), kernel_at_least(6, 4) ? "3000 18 0 3 4 5" : "");
}

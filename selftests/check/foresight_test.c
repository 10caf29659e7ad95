/* SPDX-License-Identifier: BSD-2-Clause */
/* Tests checking an object against another kernel's BTF, which needs no privileges. */
#include <bpf/btf.h>

#include "check/reports.h"
#include "harness/faults.h"

static struct graft_kernel *kernel_from(const char *name)
{
	struct graft_kernel *kernel = graft_kernel__open(fixture(name), NULL, 0);

	ck_assert_ptr_nonnull(kernel);
	at_test_end((void (*)(void *))graft_kernel__close, kernel);
	return kernel;
}

static const struct graft_report *checked_on(struct graft_kernel *kernel, struct bpf_object *object)
{
	LIBBPF_OPTS(graft_check_opts, options, .kernel = kernel);
	const struct graft_report *report = graft_object__check(object, &options);

	ck_assert_ptr_nonnull(report);
	return report;
}

static const char *remarks_of(const struct graft_report *report)
{
	const char *text = "";

	for (size_t i = 0; i < report->remark_cnt; i++)
		text = formatted("%s%s\n", text, report->remarks[i]);
	return text;
}

TEST(test_everything_that_an_older_kernel_lacks_is_reported)
{
	const struct graft_report *report = checked_on(kernel_from("check/kernel"),
						       opened_fixture("check/portable.bare", NULL));
	const char *names = "";

	for (size_t i = 0; i < report->problem_cnt; i++)
		names = formatted("%s%s %s\n", names, report->problems[i]->id,
				  report->problems[i]->name);
	assert_text(names, "missing-map-type bloom_filter\n"
			   "missing-kfunc new_function\n"
			   "missing-field task_struct.__state\n"
			   "missing-helper bpf_loop\n"
			   "missing-instruction atomic operations other than a plain addition\n"
			   "missing-target new_function\n");
	assert_contains(report->problems[1]->where.text, "return new_function();");
	assert_contains(report->problems[2]->where.text, "__state");
	assert_text(report->problems[2]->fix, "did you mean 'state'?");
	ck_assert_int_eq(bpf_call_count(BPF_PROG_LOAD) + bpf_call_count(BPF_MAP_CREATE), 0);
}

TEST(test_a_newer_kernel_has_it_all_and_the_oldest_that_would_do_is_named)
{
	const struct graft_report *report = checked_on(kernel_from("check/kernel.new"),
						       opened_fixture("check/portable.bare", NULL));

	ck_assert_uint_eq(report->problem_cnt, 0);
	assert_text(report->needs, "5.16");
	assert_text(report->needed_at.note, "the map type bloom_filter, for 'seen'");
}

TEST(test_guarded_code_is_no_problem_and_no_need)
{
	const struct graft_report *old =
		checked_on(kernel_from("check/kernel"), opened_fixture("check/portable", NULL));
	const struct graft_report *new =
		checked_on(kernel_from("check/kernel.new"), opened_fixture("check/portable", NULL));

	ck_assert_uint_eq(old->problem_cnt, 0);
	assert_contains(
		remarks_of(old),
		"not checked: whether program 'by_version' reaches its use of task_struct.__state");
	assert_contains(remarks_of(old), "program 'on_request', which is optional, would not load");
	assert_lacks(remarks_of(old), "by_field");
	assert_text(remarks_of(new), "not checked: LINUX_KERNEL_VERSION, a kconfig value\n");
	assert_text(old->needs, "5.2");
	assert_text(new->needs, "5.2");
}

static const char *need_of(const char *name)
{
	const struct graft_report *report =
		checked_on(kernel_from("check/kernel.new"), opened_fixture(name, NULL));

	return formatted("%s: %s%s%s", report->needs, report->needed_at.note,
			 report->needed_fix ? "; " : "", report->needed_fix ?: "");
}

TEST(test_a_need_that_the_source_does_not_show_comes_with_its_cause_and_fix)
{
	assert_text(
		need_of("check/implicit"),
		"5.2: the global data that holds bpf_printk()'s format; compile with -DBPF_NO_GLOBAL_DATA");
	assert_text(need_of("check/implicit.stack"), "4.17: the program type raw_tracepoint");
	assert_matches(need_of("check/implicit.jumps"),
		       "^5.1: .*; compile with -mcpu=v2, as clang 20");
	assert_text(need_of("check/implicit.global"), "5.2: global variables");
	assert_matches(need_of("check/implicit.literal"), "^5.2: a literal .*; build");
	assert_matches(need_of("check/implicit.many"),
		       "^5.16: bpf_trace_vprintk..; give bpf_printk.. at most three");
}

TEST(test_an_optional_program_gets_one_remark_for_a_helper_and_its_callback)
{
	const char *remarks = remarks_of(checked_on(
		kernel_from("check/kernel"), opened_fixture("check/implicit.optional", NULL)));

	ck_assert_int_eq(occurrences(remarks, "bpf_loop"), 1);
}

TEST(test_a_constant_that_is_set_brings_its_code_to_life)
{
	struct bpf_object *object = opened_fixture("check/portable", NULL);
	size_t size;

	*(int *)bpf_map__initial_value(map_in(object, ".rodata"), &size) = 1;
	assert_contains(told_of(checked_on(kernel_from("check/kernel"), object), "by_constant"),
			"no field '__state'");
}

TEST(test_the_smallest_btf_keeps_only_what_relocations_follow)
{
	struct graft_kernel *kernel = kernel_from("check/kernel.new");
	const struct btf_type *task;
	struct btf *btf;

	checked_on(kernel, opened_fixture("check/portable", NULL));
	btf = graft_kernel__min_btf(kernel);
	task = btf__type_by_id(btf, btf__find_by_name(btf, "task_struct"));
	ck_assert_uint_eq(task->size, 88);
	ck_assert_uint_eq(btf_vlen(task), 2);
	assert_text(btf__name_by_offset(btf, btf_members(task)[0].name_off), "__state");
	ck_assert_uint_eq(btf_member_bit_offset(task, 0), 72 * 8);
	task = btf__type_by_id(btf, btf_members(task)[1].type);
	ck_assert_uint_eq(btf_vlen(task), 1);
	assert_text(btf__name_by_offset(btf, btf_members(task)[0].name_off), "tgid");
	ck_assert_uint_eq(btf_member_bit_offset(task, 0), 4 * 8);
	ck_assert_int_lt(btf__find_by_name(btf, "never_asked_for"), 0);
	btf__free(btf);
}

TEST(test_a_module_supplies_what_vmlinux_lacks)
{
	struct btf *base = btf__parse(fixture("check/kernel"), NULL),
		   *split = btf__new_empty_split(base);
	const char *module;
	struct graft_kernel *kernel;
	const void *bytes;
	__u32 size;

	btf__add_func(split, "new_function", BTF_FUNC_GLOBAL,
		      btf__add_func_proto(split, btf__find_by_name(base, "int")));
	bytes = btf__raw_data(split, &size);
	module = temp_file("extra.btf", bytes, size);
	btf__free(split);
	btf__free(base);
	kernel = graft_kernel__open(fixture("check/kernel"), &module, 1);
	at_test_end((void (*)(void *))graft_kernel__close, kernel);
	assert_text(
		told_of(checked_on(kernel, opened_fixture("check/portable.bare", NULL)), "target"),
		"no problem");
}

TEST(test_a_map_that_would_be_pinned_is_left_alone)
{
	struct bpf_object *object = opened_fixture("check/sound", NULL);

	checked_on(kernel_from("check/kernel"), object);
	ck_assert_ptr_null(bpf_map__pin_path(map_in(object, "never_pinned")));
}

TEST(test_btf_that_is_no_kernels_is_refused)
{
	assert_fails_null(graft_kernel__open(fixture("check/sound"), NULL, 0), EINVAL);
	assert_warning("has no enum bpf_func_id");
	assert_fails_null(graft_kernel__open("/no/such.btf", NULL, 0), ENOENT);
}

static int check_from_scratch(void *unused maybe_unused)
{
	LIBBPF_OPTS(graft_check_opts, options,
		    .kernel = graft_kernel__open(fixture("check/kernel"), NULL, 0));
	struct bpf_object *object =
		options.kernel ? bpf_object__open(fixture("check/portable.bare")) : NULL;
	struct btf *btf = object && graft_object__check(object, &options)
				  ? graft_kernel__min_btf(options.kernel)
				  : NULL;
	int err = btf ? 0 : -errno;

	btf__free(btf);
	bpf_object__close(object);
	graft_kernel__close(options.kernel);
	return err;
}

TEST(test_a_check_survives_every_shortage_of_memory)
{
	ck_assert_int_gt(sweep_allocations(check_from_scratch, NULL), 20);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* bpf_program__clone(). */
#include <bpf/bpf.h>
#include <bpf/btf.h>

#include "harness/test.h"
#include "support/bare.h"
#include "support/objects.h"

static struct bpf_object *prepared(void)
{
	struct bpf_object *object = opened_fixture("load/cloned", NULL);

	ck_assert_int_eq(bpf_object__prepare(object), 0);
	return object;
}

static unsigned int result_of_clone(struct bpf_object *object, const char *name)
{
	int fd = bpf_program__clone(program_in(object, name), NULL);
	LIBBPF_OPTS(bpf_test_run_opts, run);

	ck_assert_int_ge(fd, 3);
	ck_assert_int_eq(bpf_prog_test_run_opts(fd, &run), 0);
	close(fd);
	return run.retval;
}

TEST(test_only_a_program_of_a_sound_prepared_object_is_cloned)
{
	struct bpf_object *object = opened_fixture("load/cloned", NULL);

	assert_fails(bpf_program__clone(NULL, NULL), EINVAL);
	clear_log();
	assert_fails(bpf_program__clone(program_in(object, "adds_one"), NULL), EINVAL);
	assert_warning("prog 'adds_one'", "bpf_object__prepare()");
	answer_call("bpf", -ENOSYS);
	assert_fails(bpf_object__prepare(object), ENOSYS);
	clear_log();
	assert_fails(bpf_program__clone(program_in(object, "adds_one"), NULL), EINVAL);
	assert_warning("has failed to load");
}

KERNEL_TEST(test_a_clone_shares_the_maps_and_leaves_the_program_unloaded)
{
	struct bpf_object *object = prepared();

	ck_assert_uint_eq(result_of_clone(object, "adds_one"), 1);
	ck_assert_uint_eq(result_of_clone(object, "adds_eight"), 9);
	assert_fails(bpf_program__fd(program_in(object, "adds_one")), ENOENT);
	ck_assert_int_eq(bpf_object__load(object), 0);
	ck_assert_uint_eq(result_of(object, "adds_one"), 10);
	assert_fails(bpf_program__fd(program_in(object, "adds_eight")), ENOENT);
}

KERNEL_TEST(test_any_program_of_a_loaded_object_is_cloned)
{
	struct bpf_object *object = loaded_fixture("load/cloned");
	int descriptors = open_descriptors();

	ck_assert_uint_eq(result_of_clone(object, "adds_eight"), 8);
	ck_assert_uint_eq(result_of_clone(object, "adds_one"), 9);
	assert_descriptors(descriptors);
}

KERNEL_TEST(test_a_clone_calls_into_a_module_after_the_load_has_let_go_of_it)
{
	struct bpf_object *object;
	int descriptors, fd;

	need_kernel(6, 0, "the kfuncs of nf_conntrack");
	shell("modprobe nf_conntrack");
	object = loaded_fixture("gen/module");
	descriptors = open_descriptors();
	fd = bpf_program__clone(program_in(object, "look_up"), NULL);
	ck_assert_uint_eq(bare_run(fd, 1), EPROTO);
	assert_descriptors(descriptors + 1);
}

KERNEL_TEST(test_options_replace_what_the_program_would_pass)
{
	int other = libbpf_find_vmlinux_btf_id("noop_llseek", BPF_TRACE_FEXIT);
	LIBBPF_OPTS(bpf_prog_load_opts, options, .expected_attach_type = BPF_TRACE_FEXIT,
		    .attach_btf_id = other, .prog_flags = BPF_F_TEST_STATE_FREQ);
	struct bpf_program *traces = program_in(prepared(), "traces");
	const union bpf_attr *attr;

	ck_assert_int_ge(bpf_program__clone(traces, &options), 3);
	attr = last_bpf_attr(BPF_PROG_LOAD);
	ck_assert_uint_eq(attr->expected_attach_type, BPF_TRACE_FEXIT);
	ck_assert_uint_eq(attr->attach_btf_id, other);
	ck_assert_uint_eq(attr->prog_flags, BPF_F_TEST_STATE_FREQ);
	ck_assert_uint_eq(attr->func_info_cnt, 1);
	ck_assert_int_eq(bpf_program__expected_attach_type(traces), BPF_TRACE_FENTRY);

	options.line_info_cnt = 1;
	assert_fails(bpf_program__clone(traces, &options), EINVAL);
	assert_warning("line_info, line_info_cnt and line_info_rec_size go together");
}

KERNEL_TEST(test_a_rejected_clone_is_explained_and_leaves_the_object_usable)
{
	char log[4096];
	LIBBPF_OPTS(bpf_prog_load_opts, options, .log_buf = log, .log_size = sizeof(log));
	struct bpf_object *object = prepared();

	assert_fails(bpf_program__clone(program_in(object, "rejected"), NULL), EACCES);
	assert_warning("prog 'rejected'", "map_value_or_null");
	assert_fails(bpf_program__clone(program_in(object, "rejected"), &options), EACCES);
	assert_contains(log, "map_value_or_null");
	ck_assert_int_eq(bpf_object__load(object), 0);
}

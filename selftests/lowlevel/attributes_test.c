/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What reaches the system call, for options that no kernel at hand knows or that are refused first.
 */
#include <bpf/bpf.h>

#include "base/compiler.h"
#include "harness/test.h"

static const struct bpf_insn code[2];

/* Lets the memlock probe have its answer first, so that it is not among the calls that count. */
static void play_kernel(int result)
{
	answer_call("bpf", -EPERM);
	bpf_btf_load("", 0, NULL);
	stop_intercepting();
	answer_call("bpf", result);
}

TEST(test_map_options_reach_the_kernel)
{
	char hash[32];
	LIBBPF_OPTS(bpf_map_create_opts, opts, .token_fd = 9, .value_type_btf_obj_fd = 8,
		    .excl_prog_hash = hash, .excl_prog_hash_size = sizeof(hash), .numa_node = 2,
		    .map_extra = 1ULL << 40, .map_ifindex = 3);
	const union bpf_attr *attr;

	play_kernel(-EBUSY);
	assert_fails(bpf_map_create(BPF_MAP_TYPE_HASH, "a_name_that_is_too_long", 1, 2, 3, &opts),
		     EBUSY);
	attr = last_bpf_attr(BPF_MAP_CREATE);
	ck_assert_str_eq(attr->map_name, "a_name_that_is_");
	ck_assert_int_eq(attr->map_token_fd, 9);
	ck_assert_int_eq(attr->value_type_btf_obj_fd, 8);
	ck_assert_uint_eq(attr->excl_prog_hash, pointer_to_u64(hash));
	ck_assert_uint_eq(attr->excl_prog_hash_size, 32);
	ck_assert_uint_eq(attr->numa_node, 2);
	ck_assert_uint_eq(attr->map_extra, 1ULL << 40);
	ck_assert_uint_eq(attr->map_ifindex, 3);
	assert_no_warning();
}

TEST(test_a_kernel_without_names_is_asked_again_without_one)
{
	play_kernel(-EINVAL);
	assert_fails(bpf_map_create(BPF_MAP_TYPE_HASH, "counts", 4, 4, 1, NULL), EINVAL);
	ck_assert_int_eq(bpf_call_count(BPF_MAP_CREATE), 2);
	ck_assert_str_eq(last_bpf_attr(BPF_MAP_CREATE)->map_name, "");
}

TEST(test_options_from_the_future_are_refused_unless_zero)
{
	struct {
		struct bpf_obj_get_opts known;
		long more;
	} opts = { .known.sz = sizeof(opts) };

	play_kernel(-ENOENT);
	assert_fails(bpf_obj_get_opts("/x", &opts.known), ENOENT);
	opts.more = 1;
	assert_fails(bpf_obj_get_opts("/x", &opts.known), EINVAL);
	assert_warning("bad options");
}

TEST(test_a_load_is_repeated_for_its_log_and_on_eagain)
{
	char log[128];
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .log_buf = log, .log_size = sizeof(log),
		    .fd_array_cnt = 4, .token_fd = 9);
	int before;

	play_kernel(-EACCES);
	before = bpf_call_count(BPF_PROG_LOAD);
	assert_fails(bpf_prog_load(BPF_PROG_TYPE_XDP, "x", "GPL", code, 2, &opts), EACCES);
	ck_assert_int_eq(bpf_call_count(BPF_PROG_LOAD) - before, 2);
	ck_assert_uint_eq(last_bpf_attr(BPF_PROG_LOAD)->log_level, 1);
	ck_assert_uint_eq(last_bpf_attr(BPF_PROG_LOAD)->fd_array_cnt, 4);
	ck_assert_int_eq(last_bpf_attr(BPF_PROG_LOAD)->prog_token_fd, 9);

	play_kernel(-EAGAIN);
	assert_fails(bpf_prog_load(BPF_PROG_TYPE_XDP, "x", "GPL", code, 2, NULL), EAGAIN);
	ck_assert_int_eq(bpf_call_count(BPF_PROG_LOAD) - before, 2 + 5);
}

TEST(test_contradictory_load_options_never_reach_the_kernel)
{
	struct bpf_prog_load_opts wrong[] = {
		{ .sz = sizeof(wrong[0]), .attempts = -1 },
		{ .sz = sizeof(wrong[0]), .attach_prog_fd = 3, .attach_btf_obj_fd = 4 },
		{ .sz = sizeof(wrong[0]), .log_size = 128 },
	};
	LIBBPF_OPTS(bpf_btf_load_opts, btf_opts, .log_size = 128);

	play_kernel(-EBUSY);
	for (size_t i = 0; i < ARRAY_SIZE(wrong); i++)
		assert_fails(bpf_prog_load(BPF_PROG_TYPE_XDP, "x", "GPL", code, 2, &wrong[i]),
			     EINVAL);
	assert_fails(bpf_btf_load("", 0, &btf_opts), EINVAL);
}

TEST(test_each_link_takes_its_own_options)
{
	LIBBPF_OPTS(bpf_link_create_opts, opts, .cgroup.relative_id = 5,
		    .cgroup.expected_revision = 6, .flags = BPF_F_BEFORE);
	const union bpf_attr *attr;

	play_kernel(-EBUSY);
	assert_fails(bpf_link_create(3, 4, BPF_CGROUP_UNIX_CONNECT, &opts), EBUSY);
	attr = last_bpf_attr(BPF_LINK_CREATE);
	ck_assert_uint_eq(attr->link_create.cgroup.relative_id, 5);
	ck_assert_uint_eq(attr->link_create.cgroup.expected_revision, 6);
	ck_assert_uint_eq(attr->link_create.flags, BPF_F_BEFORE | BPF_F_ID);

	LIBBPF_OPTS_RESET(opts, .uprobe_multi = { .cnt = 2, .pid = 7, .path = "/x", .flags = 1 });
	assert_fails(bpf_link_create(3, 0, BPF_TRACE_UPROBE_SESSION, &opts), EBUSY);
	attr = last_bpf_attr(BPF_LINK_CREATE);
	ck_assert_uint_eq(attr->link_create.uprobe_multi.cnt, 2);
	ck_assert_uint_eq(attr->link_create.uprobe_multi.pid, 7);
	ck_assert_uint_eq(attr->link_create.uprobe_multi.flags, 1);

	LIBBPF_OPTS_RESET(opts, .kprobe_multi = { .cnt = 3 });
	assert_fails(bpf_link_create(3, 0, BPF_TRACE_KPROBE_SESSION, &opts), EBUSY);
	ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.kprobe_multi.cnt, 3);

	LIBBPF_OPTS_RESET(opts, .netfilter = { .pf = 2, .priority = -8 });
	assert_fails(bpf_link_create(3, 0, BPF_NETFILTER, &opts), EBUSY);
	ck_assert_int_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.netfilter.priority, -8);

	LIBBPF_OPTS_RESET(opts, .tracing.cookie = 11);
	assert_fails(bpf_link_create(3, 0, BPF_TRACE_FSESSION, &opts), EBUSY);
	ck_assert_uint_eq(last_bpf_attr(BPF_LINK_CREATE)->link_create.tracing.cookie, 11);
}

TEST(test_a_link_refuses_the_options_of_another_kind)
{
	LIBBPF_OPTS(bpf_link_create_opts, opts, .uprobe_multi.pid = 7);

	play_kernel(-EBUSY);
	assert_fails(bpf_link_create(3, 0, BPF_PERF_EVENT, &opts), EINVAL);
	assert_fails(bpf_link_create(3, 0, BPF_TRACE_KPROBE_MULTI, &opts), EINVAL);
	LIBBPF_OPTS_RESET(opts, .tracing.cookie = 1);
	assert_fails(bpf_link_create(3, 1, BPF_XDP, &opts), EINVAL);
	opts.target_btf_id = 5;
	assert_fails(bpf_link_create(3, 4, BPF_TRACE_FENTRY, &opts), EINVAL);
	LIBBPF_OPTS_RESET(opts, .tcx = { .relative_fd = 4, .relative_id = 5 });
	assert_fails(bpf_link_create(3, 1, BPF_TCX_INGRESS, &opts), EINVAL);
	ck_assert_int_eq(bpf_call_count(BPF_LINK_CREATE), 0);
}

TEST(test_a_plain_tracing_link_falls_back_on_the_older_command)
{
	LIBBPF_OPTS(bpf_link_create_opts, opts, .tracing.cookie = 1);

	answer_bpf(BPF_LINK_CREATE, -EINVAL);
	answer_bpf(BPF_RAW_TRACEPOINT_OPEN, 50);
	ck_assert_int_eq(bpf_link_create(3, 0, BPF_TRACE_FENTRY, NULL), 50);
	ck_assert_uint_eq(last_bpf_attr(BPF_RAW_TRACEPOINT_OPEN)->raw_tracepoint.prog_fd, 3);
	assert_fails(bpf_link_create(3, 0, BPF_TRACE_FENTRY, &opts), EINVAL);
	assert_fails(bpf_link_create(3, 4, BPF_TRACE_FENTRY, NULL), EINVAL);
	assert_fails(bpf_link_create(3, 0, BPF_TRACE_ITER, NULL), EINVAL);
}

TEST(test_streams_and_associations_reach_the_kernel)
{
	LIBBPF_OPTS(bpf_prog_assoc_struct_ops_opts, opts, .flags = 2);
	const union bpf_attr *attr;
	char text[40];

	play_kernel(1);
	ck_assert_int_eq(bpf_prog_stream_read(3, BPF_STREAM_STDERR, text, sizeof(text), NULL), 1);
	attr = last_bpf_attr(BPF_PROG_STREAM_READ_BY_FD);
	ck_assert_uint_eq(attr->prog_stream_read.prog_fd, 3);
	ck_assert_uint_eq(attr->prog_stream_read.stream_id, 2);
	ck_assert_uint_eq(attr->prog_stream_read.stream_buf, pointer_to_u64(text));
	ck_assert_uint_eq(attr->prog_stream_read.stream_buf_len, 40);

	play_kernel(0);
	ck_assert_int_eq(bpf_prog_assoc_struct_ops(3, 4, &opts), 0);
	attr = last_bpf_attr(BPF_PROG_ASSOC_STRUCT_OPS);
	ck_assert_uint_eq(attr->prog_assoc_struct_ops.prog_fd, 3);
	ck_assert_uint_eq(attr->prog_assoc_struct_ops.map_fd, 4);
	ck_assert_uint_eq(attr->prog_assoc_struct_ops.flags, 2);
}

TEST(test_tokens_reach_the_commands_that_take_them)
{
	LIBBPF_OPTS(bpf_get_fd_by_id_opts, opts, .token_fd = 9, .open_flags = BPF_F_TOKEN_FD);

	play_kernel(50);
	ck_assert_int_eq(bpf_token_create(6, NULL), 50);
	ck_assert_uint_eq(last_bpf_attr(BPF_TOKEN_CREATE)->token_create.bpffs_fd, 6);
	ck_assert_int_eq(bpf_btf_get_fd_by_id_opts(1, &opts), 50);
	ck_assert_int_eq(last_bpf_attr(BPF_BTF_GET_FD_BY_ID)->fd_by_id_token_fd, 9);
	ck_assert_int_eq(bpf_prog_get_fd_by_id_opts(1, &opts), 50);
	ck_assert_int_eq(last_bpf_attr(BPF_PROG_GET_FD_BY_ID)->fd_by_id_token_fd, 0);
}

TEST(test_a_neighbour_is_named_by_descriptor_or_by_id)
{
	LIBBPF_OPTS(bpf_prog_detach_opts, opts, .relative_id = 5, .expected_revision = 2);

	play_kernel(0);
	ck_assert_int_eq(bpf_prog_detach_opts(3, 1, BPF_TCX_EGRESS, &opts), 0);
	ck_assert_uint_eq(last_bpf_attr(BPF_PROG_DETACH)->relative_id, 5);
	ck_assert_uint_eq(last_bpf_attr(BPF_PROG_DETACH)->attach_flags, BPF_F_ID);
	ck_assert_uint_eq(last_bpf_attr(BPF_PROG_DETACH)->expected_revision, 2);
	opts.relative_fd = 4;
	assert_fails(bpf_prog_detach_opts(3, 1, BPF_TCX_EGRESS, &opts), EINVAL);
}

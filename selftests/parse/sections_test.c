/* SPDX-License-Identifier: BSD-2-Clause */
/* Built-in section names. */
#include <bpf/graft.h>

#include "harness/test.h"
#include "parse/sections.h"

TEST(test_a_name_gives_its_program_and_attach_types)
{
	static const struct {
		const char *name;
		enum bpf_prog_type type;
		enum bpf_attach_type attach_type;
	} names[] = {
		{ "socket", BPF_PROG_TYPE_SOCKET_FILTER, 0 },
		{ "kprobe", BPF_PROG_TYPE_KPROBE, 0 },
		{ "kretprobe.multi/tcp_*", BPF_PROG_TYPE_KPROBE, BPF_TRACE_KPROBE_MULTI },
		{ "tc", BPF_PROG_TYPE_SCHED_CLS, 0 },
		{ "tc/egress", BPF_PROG_TYPE_SCHED_CLS, BPF_TCX_EGRESS },
		{ "xdp.frags/cpumap", BPF_PROG_TYPE_XDP, BPF_XDP_CPUMAP },
		{ "fsession.s/f", BPF_PROG_TYPE_TRACING, BPF_TRACE_FSESSION },
		{ "cgroup/sock_release", BPF_PROG_TYPE_CGROUP_SOCK, BPF_CGROUP_INET_SOCK_RELEASE },
	};
	enum bpf_attach_type attach_type;
	enum bpf_prog_type type;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		ck_assert_int_eq(libbpf_prog_type_by_name(names[i].name, &type, &attach_type), 0);
		ck_assert_int_eq(type, names[i].type);
		ck_assert_int_eq(attach_type, names[i].attach_type);
	}
	assert_fails(libbpf_prog_type_by_name(NULL, &type, &attach_type), EINVAL);
}

TEST(test_only_attachable_names_have_an_attach_type)
{
	enum bpf_attach_type type;

	ck_assert_int_eq(libbpf_attach_type_by_name("sockops", &type), 0);
	ck_assert_int_eq(type, BPF_CGROUP_SOCK_OPS);
	assert_fails(libbpf_attach_type_by_name("fentry/f", &type), EINVAL);
	assert_fails(libbpf_attach_type_by_name("nonsense", &type), EINVAL);
	assert_fails(libbpf_attach_type_by_name(NULL, &type), EINVAL);
}

TEST(test_a_target_is_what_follows_the_slash)
{
	assert_text(section_target(section_kind_of("tp/a/b"), "tp/a/b"), "a/b");
	ck_assert_ptr_null(section_target(section_kind_of("uprobe.s"), "uprobe.s"));
}

TEST(test_an_unknown_name_gets_the_nearest_real_one)
{
	static const char *const pairs[][2] = {
		{ "kprob/vfs_write", "did you mean 'kprobe/vfs_write'?" },
		{ "tracepont/sched/sched_switch", "did you mean 'tracepoint/sched/sched_switch'?" },
		{ "cgroup_skb/ingres", "did you mean 'cgroup_skb/ingress'?" },
		{ "cgroup/ingress", "did you mean 'cgroup_skb/ingress'?" },
		{ "cgroup_sock_addr/connect4", "did you mean 'cgroup/connect4'?" },
		{ "XDP", "did you mean 'xdp'?" },
		{ "xdp_filter", "did you mean 'xdp'? Nothing may follow" },
		{ "xdp/filter", "did you mean 'xdp'? Nothing may follow" },
		{ "kprobe_vfs_write", "did you mean 'kprobe'? A target follows a '/'" },
		{ "main", "bpf_program__set_type()" },
	};
	enum bpf_attach_type attach_type;
	enum bpf_prog_type type;

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		assert_fails(libbpf_prog_type_by_name(pairs[i][0], &type, &attach_type), ESRCH);
		assert_contains(graft_last_error(), pairs[i][1]);
	}
	assert_no_warning();
}

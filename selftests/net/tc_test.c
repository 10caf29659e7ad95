/* SPDX-License-Identifier: BSD-2-Clause */
/* TC hooks and filters. Each test has a network namespace of its own. */
#include <bpf/libbpf.h>
#include <linux/pkt_cls.h>
#include <linux/pkt_sched.h>

#include "harness/test.h"
#include "net/loopback.h"
#include "support/bare.h"

static struct bpf_tc_hook hook_on_loopback(enum bpf_tc_attach_point point)
{
	LIBBPF_OPTS(bpf_tc_hook, hook, .ifindex = LOOPBACK, .attach_point = point);

	return hook;
}

static int classifier(int verdict)
{
	shell("modprobe -a sch_ingress cls_bpf");
	return bare_program_returning(BPF_PROG_TYPE_SCHED_CLS, verdict);
}

KERNEL_TEST(test_a_filter_drops_packets_until_it_is_detached)
{
	struct bpf_tc_hook hook = hook_on_loopback(BPF_TC_INGRESS);
	LIBBPF_OPTS(bpf_tc_opts, filter, .prog_fd = classifier(TC_ACT_SHOT));
	__u32 id = bare_program_id(filter.prog_fd);

	enter_private_network();
	ck_assert_int_eq(bpf_tc_hook_create(&hook), 0);
	assert_fails(bpf_tc_hook_create(&hook), EEXIST);
	ck_assert_int_eq(bpf_tc_attach(&hook, &filter), 0);
	ck_assert_uint_eq(filter.prog_id, id);
	ck_assert_uint_eq(filter.handle, 1);
	ck_assert_uint_eq(filter.priority, 49152);
	ck_assert(packet_is_dropped());
	assert_contains(shell("tc filter show dev lo ingress"),
			formatted("bare:[%u] direct-action", id));

	filter.prog_fd = filter.prog_id = 0;
	ck_assert_int_eq(bpf_tc_query(&hook, &filter), 0);
	ck_assert_uint_eq(filter.prog_id, id);
	filter.prog_id = 0;
	ck_assert_int_eq(bpf_tc_detach(&hook, &filter), 0);
	ck_assert(packet_gets_through());
	assert_no_warning();
}

KERNEL_TEST(test_one_direction_loses_its_filters_and_both_lose_the_qdisc)
{
	struct bpf_tc_hook hook = hook_on_loopback(BPF_TC_EGRESS);
	LIBBPF_OPTS(bpf_tc_opts, filter, .prog_fd = classifier(TC_ACT_OK), .handle = 5,
		    .priority = 6);

	enter_private_network();
	assert_fails(bpf_tc_attach(&hook, &filter), EINVAL);
	assert_warning("Parent Qdisc doesn't exist", "bpf_tc_hook_create()");
	ck_assert_int_eq(bpf_tc_hook_create(&hook), 0);
	ck_assert_int_eq(bpf_tc_attach(&hook, &filter), 0);
	filter.prog_id = 0;
	assert_fails(bpf_tc_attach(&hook, &filter), EEXIST);
	assert_warning("interface 'lo'", "BPF_TC_F_REPLACE");
	filter.flags = BPF_TC_F_REPLACE;
	ck_assert_int_eq(bpf_tc_attach(&hook, &filter), 0);

	ck_assert_int_eq(bpf_tc_hook_destroy(&hook), 0);
	assert_text(shell("tc filter show dev lo egress"), "");
	assert_contains(shell("tc qdisc show dev lo"), "clsact");
	hook.attach_point = BPF_TC_INGRESS | BPF_TC_EGRESS;
	ck_assert_int_eq(bpf_tc_hook_destroy(&hook), 0);
	assert_lacks(shell("tc qdisc show dev lo"), "clsact");
}

KERNEL_TEST(test_any_qdisc_can_be_created_by_name)
{
	struct bpf_tc_hook hook = hook_on_loopback(BPF_TC_QDISC);

	enter_private_network();
	hook.parent = TC_H_ROOT;
	hook.handle = 8 << 16;
	hook.qdisc = "pfifo";
	ck_assert_int_eq(bpf_tc_hook_create(&hook), 0);
	assert_contains(shell("tc qdisc show dev lo"), "qdisc pfifo 8: root");
	ck_assert_int_eq(bpf_tc_hook_destroy(&hook), 0);
	assert_lacks(shell("tc qdisc show dev lo"), "pfifo");
}

TEST(test_a_bad_hook_is_refused_before_any_request)
{
	struct bpf_tc_hook hook = hook_on_loopback(BPF_TC_CUSTOM);
	LIBBPF_OPTS(bpf_tc_opts, filter, .handle = 1, .priority = 1);

	answer_call("socket", -EIO);
	assert_fails(bpf_tc_hook_create(NULL), EINVAL);
	assert_warning("needs an ifindex");
	assert_fails(bpf_tc_hook_create(&hook), EOPNOTSUPP);
	assert_fails(bpf_tc_hook_destroy(&hook), EOPNOTSUPP);
	assert_fails(bpf_tc_query(&hook, &filter), EINVAL);
	hook.attach_point = BPF_TC_QDISC;
	assert_fails(bpf_tc_hook_create(&hook), EINVAL);
	hook.attach_point = BPF_TC_INGRESS | BPF_TC_CUSTOM;
	assert_fails(bpf_tc_hook_create(&hook), EINVAL);
	hook.attach_point = BPF_TC_INGRESS;
	hook.parent = 1;
	assert_fails(bpf_tc_hook_create(&hook), EINVAL);
}

TEST(test_a_bad_filter_is_refused_before_any_request)
{
	struct bpf_tc_hook hook = hook_on_loopback(BPF_TC_INGRESS);
	LIBBPF_OPTS(bpf_tc_opts, filter, .handle = 1);

	answer_call("socket", -EIO);
	assert_fails(bpf_tc_attach(&hook, &filter), EINVAL);
	assert_warning("takes a prog_fd");
	assert_fails(bpf_tc_detach(&hook, &filter), EINVAL);
	assert_warning("handle and priority");
	filter.priority = 1 << 16;
	assert_fails(bpf_tc_detach(&hook, &filter), EINVAL);
	assert_warning("priority 65536 is above 65535");
	filter.priority = filter.prog_id = 1;
	assert_fails(bpf_tc_query(&hook, &filter), EINVAL);
	assert_warning("zero prog_fd, prog_id and flags");
}

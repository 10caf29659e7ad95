/* SPDX-License-Identifier: BSD-2-Clause */
/* XDP over netlink. Each test has a network namespace of its own. */
#include <bpf/libbpf.h>
#include <linux/if_link.h>
#include <net/if.h>

#include "harness/test.h"
#include "net/loopback.h"
#include "support/bare.h"

static __u32 attached_id(int ifindex, int mode)
{
	__u32 id = UINT32_MAX;

	ck_assert_int_eq(bpf_xdp_query_id(ifindex, mode, &id), 0);
	return id;
}

KERNEL_TEST(test_a_generic_program_drops_packets_until_it_is_detached)
{
	int drop = bare_program_returning(BPF_PROG_TYPE_XDP, XDP_DROP);
	LIBBPF_OPTS(bpf_xdp_query_opts, found);

	enter_private_network();
	ck_assert_int_eq(bpf_xdp_attach(LOOPBACK, drop, XDP_FLAGS_SKB_MODE, NULL), 0);
	ck_assert(packet_is_dropped());
	ck_assert_int_eq(bpf_xdp_query(LOOPBACK, 0, &found), 0);
	ck_assert_uint_eq(found.attach_mode, XDP_ATTACHED_SKB);
	ck_assert_uint_eq(found.skb_prog_id, bare_program_id(drop));
	ck_assert_uint_eq(attached_id(LOOPBACK, 0), bare_program_id(drop));
	ck_assert_uint_eq(attached_id(LOOPBACK, XDP_FLAGS_SKB_MODE), bare_program_id(drop));
	ck_assert_uint_eq(attached_id(LOOPBACK, XDP_FLAGS_DRV_MODE), 0);
	ck_assert_uint_eq(attached_id(LOOPBACK, XDP_FLAGS_HW_MODE), 0);

	ck_assert_int_eq(bpf_xdp_detach(LOOPBACK, XDP_FLAGS_SKB_MODE, NULL), 0);
	ck_assert(packet_gets_through());
	ck_assert_uint_eq(attached_id(LOOPBACK, 0), 0);
	assert_no_warning();
}

KERNEL_TEST(test_naming_the_old_program_makes_a_replacement_conditional)
{
	int first = bare_program_returning(BPF_PROG_TYPE_XDP, XDP_PASS);
	int second = bare_program_returning(BPF_PROG_TYPE_XDP, XDP_PASS);
	LIBBPF_OPTS(bpf_xdp_attach_opts, opts, .old_prog_fd = second);

	enter_private_network();
	ck_assert_int_eq(bpf_xdp_attach(LOOPBACK, first, XDP_FLAGS_REPLACE, NULL), 0);
	assert_fails(bpf_xdp_attach(LOOPBACK, second, 0, &opts), EEXIST);
	assert_warning("interface 'lo': cannot attach the XDP program (EEXIST): "
		       "Active program does not match expected");
	opts.old_prog_fd = first;
	ck_assert_int_eq(bpf_xdp_attach(LOOPBACK, second, 0, &opts), 0);
	ck_assert_uint_eq(attached_id(LOOPBACK, 0), bare_program_id(second));
}

KERNEL_TEST(test_a_driver_reports_its_features_where_the_kernel_can)
{
	LIBBPF_OPTS(bpf_xdp_query_opts, found, .feature_flags = 99);

	enter_private_network();
	shell("modprobe veth && ip link add near type veth peer name far");
	ck_assert_int_eq(bpf_xdp_query((int)if_nametoindex("near"), 0, &found), 0);
	ck_assert_uint_eq(found.feature_flags & 3, kernel_at_least(6, 3) ? 3 : 0);
}

KERNEL_TEST(test_xdp_failures_name_the_cause)
{
	int program = bare_program_returning(BPF_PROG_TYPE_XDP, XDP_PASS);

	enter_private_network();
	assert_fails(bpf_xdp_attach(LOOPBACK, program, XDP_FLAGS_DRV_MODE, NULL), EOPNOTSUPP);
	assert_warning("does not support XDP in native mode", "XDP_FLAGS_SKB_MODE");
	assert_fails(bpf_xdp_attach(999, program, 0, NULL), ENODEV);
	assert_warning("interface 999", "not in this network namespace");
	keep_capabilities(KEEP_BPF);
	assert_fails(bpf_xdp_attach(LOOPBACK, program, 0, NULL), EPERM);
	assert_warning("lacks CAP_NET_ADMIN");
}

TEST(test_a_query_takes_one_mode)
{
	__u32 id;

	assert_fails(bpf_xdp_query_id(LOOPBACK, XDP_FLAGS_SKB_MODE | XDP_FLAGS_DRV_MODE, &id),
		     EINVAL);
	assert_warning("at most one");
	assert_fails(bpf_xdp_query_id(LOOPBACK, 1 << 20, &id), EINVAL);
}

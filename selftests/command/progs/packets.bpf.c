/* SPDX-License-Identifier: BSD-2-Clause */
/* Counts the packets of an interface, at XDP and at TC. */
/* variant tc: -DONLY_TC */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

__u64 at_xdp, at_tc;

#ifndef ONLY_TC
SEC("xdp")
int count_at_xdp(void *ctx)
{
	__atomic_fetch_add(&at_xdp, 1, __ATOMIC_RELAXED);
	return XDP_PASS;
}
#endif

SEC("tc")
int count_at_tc(void *ctx)
{
	__atomic_fetch_add(&at_tc, 1, __ATOMIC_RELAXED);
	return 0;
}

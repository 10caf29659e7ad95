/* SPDX-License-Identifier: BSD-2-Clause */
/* Counts the packets of an interface, at XDP and at TC. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

__u64 at_xdp, at_tc;

SEC("xdp")
int count_at_xdp(void *ctx)
{
	__sync_fetch_and_add(&at_xdp, 1);
	return XDP_PASS;
}

SEC("tc")
int count_at_tc(void *ctx)
{
	__sync_fetch_and_add(&at_tc, 1);
	return 0;
}

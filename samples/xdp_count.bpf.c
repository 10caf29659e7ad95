/* SPDX-License-Identifier: BSD-2-Clause */
/* An XDP program that counts packets by IP protocol, in a global array, and lets them all pass. */
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/ipv6.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_endian.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

__u64 packets[256];

SEC("xdp")
int count_packet(struct xdp_md *packet)
{
	const void *end = (void *)(long)packet->data_end;
	const struct ethhdr *ethernet = (void *)(long)packet->data;
	const struct iphdr *ipv4 = (const void *)(ethernet + 1);
	const struct ipv6hdr *ipv6 = (const void *)(ethernet + 1);

	/* The verifier allows a read only after a comparison with the packet's end. */
	if ((const void *)(ipv4 + 1) > end)
		return XDP_PASS;
	if (ethernet->h_proto == bpf_htons(ETH_P_IP))
		__atomic_fetch_add(&packets[ipv4->protocol], 1, __ATOMIC_RELAXED);
	else if (ethernet->h_proto == bpf_htons(ETH_P_IPV6))
		__atomic_fetch_add(&packets[ipv6->nexthdr], 1, __ATOMIC_RELAXED);
	return XDP_PASS;
}

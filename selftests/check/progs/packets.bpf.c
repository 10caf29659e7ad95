/* SPDX-License-Identifier: BSD-2-Clause */
/* Mistakes with packets. */
/* flags: -w */
#include "common.h"

#include <linux/if_ether.h>
#include <linux/ip.h>
#include <linux/udp.h>

#define BOUNDS(ctx) void *data = (void *)(long)(ctx)->data, *end = (void *)(long)(ctx)->data_end

SEC("xdp") int unchecked(struct xdp_md *ctx)
{
	struct ethhdr *eth = (void *)(long)ctx->data;

	return eth->h_proto == bpf_htons(ETH_P_IP); /* <- packet-unchecked */
}

SEC("xdp") int check_too_short(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	struct iphdr *ip = data + sizeof(struct ethhdr);

	if (data + sizeof(struct ethhdr) > end)
		return XDP_DROP;
	return ip->protocol == 6; /* <- packet-bounds */
}

SEC("xdp") int size_of_pointer(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	struct ethhdr *eth = data;

	if (data + sizeof(eth) > end)
		return XDP_DROP;
	return bpf_ntohs(eth->h_proto) > 1500; /* <- packet-bounds */
}

SEC("xdp") int check_inverted(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	struct ethhdr *eth = data;

	if ((void *)(eth + 1) < end)
		return XDP_DROP;
	return eth->h_proto == 8; /* <- packet-unchecked */
}

SEC("xdp") int moved_after_check(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	struct iphdr *ip = data;
	struct udphdr *udp;

	if (data + 100 > end)
		return XDP_DROP;
	udp = data + (any() & 0xfc);
	return udp->dest == 53; /* <- packet-bounds */
}

SEC("xdp") int check_of_other_offset(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	__u32 length = any() & 255, at = any() & 255;
	__u8 *bytes = data;

	if (data + length > end || at >= length)
		return XDP_DROP;
	return bytes[at] == 1; /* <- packet-bounds */
}

SEC("xdp") int check_of_length(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	struct ethhdr *eth = data;

	if (end - data < sizeof(*eth))
		return XDP_DROP;
	return eth->h_proto == 8; /* <- packet-unchecked */
}

SEC("tc") int check_of_skb_length(struct __sk_buff *skb)
{
	struct ethhdr *eth = (void *)(long)skb->data;

	if (skb->len < sizeof(*eth))
		return 0;
	return eth->h_proto == 8; /* <- packet-unchecked */
}

SEC("xdp") int maybe_offset_too_wide(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	__u16 skip = any();
	struct udphdr *udp = data + 14 + skip;

	if ((void *)(udp + 1) > end)
		return XDP_DROP;
	return udp->dest == 53; /* <- packet-offset */
}

SEC("xdp") int offset_of_any_size(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	long skip = bpf_ktime_get_ns();
	__u8 *last = data + skip; /* <- packet-offset */

	return (void *)(last + 1) <= end && *last;
}

SEC("xdp") int voided_by_adjusting(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	struct ethhdr *eth = data;

	if ((void *)(eth + 1) > end || bpf_xdp_adjust_head(ctx, -8))
		return XDP_DROP;
	eth->h_proto = 8; /* <- packet-voided */
	return XDP_TX;
}

SEC("tc") int voided_by_storing(struct __sk_buff *skb)
{
	BOUNDS(skb);
	struct iphdr *ip = data + 14;
	__u8 ttl = 1;

	if ((void *)(ip + 1) > end)
		return 0;
	bpf_skb_store_bytes(skb, 22, &ttl, 1, 0);
	return ip->protocol; /* <- packet-voided */
}

SEC("tc") int old_end(struct __sk_buff *skb)
{
	BOUNDS(skb);
	struct ethhdr *eth;

	bpf_skb_pull_data(skb, 14);
	eth = (void *)(long)skb->data;
	if ((void *)(eth + 1) > end)
		return 0;
	return eth->h_proto; /* <- packet-voided */
}

SEC("xdp") int not_checked_again(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	struct ethhdr *eth;

	if (data + 34 > end || bpf_xdp_adjust_head(ctx, 20))
		return XDP_DROP;
	eth = (void *)(long)ctx->data;
	return eth->h_proto == 8; /* <- packet-voided */
}

static __noinline int protocol_of(struct iphdr *header)
{
	return header->protocol; /* <- packet-bounds */
}

SEC("xdp") int short_in_callee(struct xdp_md *ctx)
{
	BOUNDS(ctx);

	return data + 14 <= end && protocol_of(data + 14) == 6;
}

SEC("xdp") int short_for_helper(struct xdp_md *ctx)
{
	BOUNDS(ctx);

	if (data + 14 > end)
		return XDP_DROP;
	return bpf_csum_diff(NULL, 0, data, 20, 0) == 1; /* <- packet-bounds */
}

SEC("xdp") int varying_for_helper(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	__u64 length = any() & 0xfc;

	if (data + length > end)
		return XDP_DROP;
	return bpf_csum_diff(NULL, 0, data, length, 0) == 1; /* <- packet-bounds */
}

SEC("xdp") int from_the_end(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	__u8 *last = end - 1; /* <- pointer-arithmetic */

	return (void *)last >= data && *last;
}

SEC("xdp") int unchecked_metadata(struct xdp_md *ctx)
{
	__u32 *mark = (void *)(long)ctx->data_meta;

	*mark = 1; /* <- packet-unchecked */
	return XDP_PASS;
}

SEC("socket") int packet_in_socket_filter(struct __sk_buff *skb)
{
	return *(char *)(long)skb->data; /* <- context-access */
}

SEC("xdp") int context_of_tc(struct __sk_buff *skb)
{
	return skb->data > 0; /* <- context-access */
}

SEC("tc") int field_not_offered(struct __sk_buff *skb)
{
	return skb->remote_port; /* <- context-access */
}

SEC("tc") int field_not_writable(struct __sk_buff *skb)
{
	skb->len = 0; /* <- context-access */
	return 0;
}

SEC("tc") int context_indexed(struct __sk_buff *skb)
{
	return skb->cb[any() & 3]; /* <- context-pointer */
}

SEC("cgroup_skb/ingress") int packet_not_writable(struct __sk_buff *skb)
{
	BOUNDS(skb);

	if (data + 1 <= end)
		*(char *)data = 0; /* <- read-only */
	return 1;
}

SEC("xdp") int helper_of_tc(struct xdp_md *ctx)
{
	char byte;

	return bpf_skb_load_bytes(ctx, 0, &byte, 1) == 0; /* <- helper-not-allowed */
}

SEC("cgroup/connect4") int returns_two(struct bpf_sock_addr *ctx)
{
	return 2; /* <- return-value */
}

SEC("tc") int socket_kept(struct __sk_buff *skb)
{
	struct bpf_sock_tuple tuple = {};
	struct bpf_sock *sk = bpf_sk_lookup_tcp(skb, &tuple, 12, -1, 0); /* <- reference-leak */

	return sk && sk->state == 1;
}

SEC("xdp") int only_start_checked(struct xdp_md *ctx)
{
	__u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end, *next;

	if (data + 1 > end)
		return XDP_DROP;
	next = data + (*data & 15) * 4;
	if (next > end)
		return XDP_DROP;
	return next[2] & 1; /* <- packet-bounds */
}

SEC("xdp") int whole_packet_summed(struct xdp_md *ctx)
{
	void *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;

	return bpf_csum_diff(NULL, 0, data, end - data, 0) & 1; /* <- packet-bounds */
}

static __noinline int pull(struct __sk_buff *skb)
{
	return bpf_skb_pull_data(skb, 64) ? 2 : 0;
}

SEC("tc") int voided_in_a_function(struct __sk_buff *skb)
{
	__u8 *data = (void *)(long)skb->data;

	if (data + 1 > (__u8 *)(long)skb->data_end || pull(skb))
		return 0;
	return *data; /* <- packet-voided */
}

SEC("xdp") int voided_array_member(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	struct ethhdr *eth = data;

	if (data + 14 > end || bpf_xdp_adjust_tail(ctx, -4))
		return XDP_DROP;
	eth->h_dest[0] = 2; /* <- packet-voided */
	return XDP_TX;
}

SEC("xdp") int voided_in_a_copy(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	struct ethhdr *eth = data;

	if (data + 14 > end || bpf_xdp_adjust_tail(ctx, -4))
		return XDP_DROP;
	__builtin_memset(eth->h_dest, 0, 6); /* <- packet-voided */
	return XDP_TX;
}

SEC("xdp") int voided_inner_header(struct xdp_md *ctx)
{
	BOUNDS(ctx);
	struct ethhdr *inner = data + 50;

	if (data + 64 > end || bpf_xdp_adjust_tail(ctx, -4))
		return XDP_DROP;
	inner->h_dest[0] = 2; /* <- packet-voided */
	return XDP_TX;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * As in a firewall: sixteen long chains of rules or, in the variant, eight large tables of flows.
 */
/* variant maps: -DMAPS */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

#ifdef MAPS
#define PART(name)                                                                                 \
	struct {                                                                                   \
		__uint(type, BPF_MAP_TYPE_HASH);                                                   \
		__uint(max_entries, 1 << 18);                                                      \
		__type(key, __u64);                                                                \
		__type(value, __u64[8]);                                                           \
	} name SEC(".maps");
#else
enum { RULES = 500 };

volatile struct {
	__u32 queue, matches;
} rules[RULES];

#define PART(name)                                                                                 \
	SEC("xdp") int name(struct xdp_md *packet)                                                 \
	{                                                                                          \
		_Pragma("unroll") for (int i = 0; i < RULES;                                       \
				       i++) if (rules[i].queue > packet->rx_queue_index) rules[i]  \
			.matches++;                                                                \
		return XDP_PASS;                                                                   \
	}
#endif

#define FOUR_PARTS(name) PART(name##0) PART(name##1) PART(name##2) PART(name##3)

FOUR_PARTS(in)
FOUR_PARTS(out)
#ifndef MAPS
FOUR_PARTS(before)
FOUR_PARTS(after)
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/* The least that registers as a TCP congestion control. */
/* variant linked: -DSECTION=\".struct_ops.link\" */
/* variant single: -DSINGLE */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#include "seen.h"

#ifndef SECTION
#define SECTION ".struct_ops"
#endif

struct seen seen;

struct tcp_congestion_ops {
	void (*init)(void *sk);
	__u32 (*ssthresh)(void *sk);
	__u32 (*undo_cwnd)(void *sk);
	void (*cong_avoid)(void *sk, __u32 ack, __u32 acked);
	char name[16];
};

#define MEMBER(name, mark)                                                                         \
	SEC("struct_ops") int name(void *ctx)                                                      \
	{                                                                                          \
		seen.hits |= (mark);                                                               \
		return 2;                                                                          \
	}

MEMBER(first_init, 1)
MEMBER(threshold, 0)
MEMBER(undo, 0)
MEMBER(avoid, 0)

#define OPERATIONS(init)                                                                           \
	{                                                                                          \
		(void *)init, (void *)threshold, (void *)undo, (void *)avoid, "grafted"            \
	}

SEC(SECTION) struct tcp_congestion_ops first = OPERATIONS(first_init);

#ifndef SINGLE
MEMBER(second_init, 2)
SEC(SECTION) struct tcp_congestion_ops second = OPERATIONS(second_init);
#endif

SEC("raw_tp")
int outsider(void *ctx)
{
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs for hooks that an interface or a descriptor names. Each marks that it ran. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#include "seen.h"

struct seen seen;

struct {
	__uint(type, BPF_MAP_TYPE_SOCKMAP);
	__uint(max_entries, 1);
	__type(key, int);
	__type(value, int);
} sockets SEC(".maps");

/* Appends a digit, so that the number tells which programs ran, and in what order. */
#define MARKS(section, name, digit, result)                                                        \
	SEC("?" section) int name(void *ctx)                                                       \
	{                                                                                          \
		seen.hits = seen.hits * 10 + (digit);                                              \
		return result;                                                                     \
	}

MARKS("xdp", xdp, 1, XDP_PASS)
MARKS("xdp", xdp_other, 2, XDP_PASS)
MARKS("tcx/egress", tcx, 1, -1)
MARKS("tcx/egress", tcx_other, 2, -1)
MARKS("tc", classic, 1, 0)
MARKS("netkit/primary", netkit, 1, 0)
MARKS("netfilter", netfilter, 1, 1)
MARKS("cgroup/sock_create", cgroup, 1, 1)
MARKS("cgroup/sock_create", cgroup_other, 2, 1)
MARKS("sk_lookup", lookup, 1, SK_PASS)
MARKS("sk_skb/verdict", verdict, 1, SK_PASS)

__noinline int answer(int question)
{
	return question + seen.process;
}

SEC("?tc")
int asks(void *ctx)
{
	return answer(1);
}

SEC("?freplace/answer")
int replacement(int question)
{
	return 42;
}

char LICENSE[] SEC("license") = "GPL";

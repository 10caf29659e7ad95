/* SPDX-License-Identifier: BSD-2-Clause */
/* A congestion control that counts its connections, and borrows from the module tcp_dctcp. */
#include <linux/types.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

struct sock {
	int unused;
};

struct tcp_congestion_ops {
	char name[16];
	void (*init)(struct sock *);
	__u32 (*undo_cwnd)(struct sock *);
	__u32 (*ssthresh)(struct sock *);
	void (*cong_avoid)(struct sock *, __u32, __u32);
};

extern __u32 dctcp_ssthresh(struct sock *) __ksym;

int connections;
__u32 threshold;

SEC("struct_ops")
void BPF_PROG(init, struct sock *sock)
{
	__atomic_fetch_add(&connections, 1, __ATOMIC_RELAXED);
	threshold = dctcp_ssthresh(sock);
}

SEC("struct_ops")
__u32 BPF_PROG(undo_cwnd, struct sock *sock)
{
	return 10;
}

SEC("struct_ops")
__u32 BPF_PROG(ssthresh, struct sock *sock)
{
	return 10;
}

SEC("struct_ops")
void BPF_PROG(cong_avoid, struct sock *sock)
{
}

SEC(".struct_ops")
struct tcp_congestion_ops counting = {
	"unnamed", (void *)init, (void *)undo_cwnd, (void *)ssthresh, (void *)cong_avoid,
};

char LICENSE[] SEC("license") = "GPL";

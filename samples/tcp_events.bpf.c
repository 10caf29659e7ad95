/* SPDX-License-Identifier: BSD-2-Clause */
/* Reports the TCP tracepoints through a ring buffer, reading each socket with CO-RE. */
#include <linux/bpf.h>
#include <linux/in.h>
#include <linux/in6.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_tracing.h>

#include "tcp_events.h"

enum { AF_INET = 2 };

char LICENSE[] SEC("license") = "Dual BSD/GPL";

/*
 * Only the fields that are read need declaring: the loader finds them in the running kernel.
 * Sockets, and requests for a connection, all start with a sock_common.
 */
struct sock_common {
	unsigned short skc_family;
	unsigned char skc_state;
	__u16 skc_num;
	__be16 skc_dport;
	__be32 skc_rcv_saddr, skc_daddr;
	struct in6_addr skc_v6_rcv_saddr, skc_v6_daddr;
} __attribute__((preserve_access_index));

struct sock {
	__u16 sk_protocol;
} __attribute__((preserve_access_index));

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 1 << 18);
} events SEC(".maps");

static int report(enum event_kind kind, const struct sock_common *socket, int new_state)
{
	struct event *event;

	/* A reset may answer a packet that belongs to no socket. */
	if (!socket)
		return 0;
	event = bpf_ringbuf_reserve(&events, sizeof(*event), 0);
	if (!event)
		return 0;
	event->kind = kind;
	event->family = BPF_CORE_READ(socket, skc_family);
	event->state = kind == SET_STATE ? new_state : BPF_CORE_READ(socket, skc_state);
	event->local.port = BPF_CORE_READ(socket, skc_num);
	event->remote.port = bpf_ntohs(BPF_CORE_READ(socket, skc_dport));
	if (event->family == AF_INET) {
		bpf_core_read(event->local.address, 4, &socket->skc_rcv_saddr);
		bpf_core_read(event->remote.address, 4, &socket->skc_daddr);
	} else {
		bpf_core_read(event->local.address, 16, &socket->skc_v6_rcv_saddr);
		bpf_core_read(event->remote.address, 16, &socket->skc_v6_daddr);
	}
	bpf_ringbuf_submit(event, 0);
	return 0;
}

SEC("raw_tp/tcp_retransmit_skb")
int BPF_PROG(on_retransmit, void *socket)
{
	return report(RETRANSMIT, socket, 0);
}

SEC("raw_tp/tcp_retransmit_synack")
int BPF_PROG(on_retransmit_synack, void *listener, void *request)
{
	return report(RETRANSMIT_SYNACK, request, 0);
}

SEC("raw_tp/tcp_send_reset")
int BPF_PROG(on_send_reset, void *socket)
{
	return report(SEND_RESET, socket, 0);
}

SEC("raw_tp/tcp_receive_reset")
int BPF_PROG(on_receive_reset, void *socket)
{
	return report(RECEIVE_RESET, socket, 0);
}

SEC("raw_tp/tcp_destroy_sock")
int BPF_PROG(on_destroy, void *socket)
{
	return report(DESTROY, socket, 0);
}

/* Other protocols pass through this tracepoint too. */
SEC("raw_tp/inet_sock_set_state")
int BPF_PROG(on_set_state, struct sock *socket, int old_state, int new_state)
{
	if (BPF_CORE_READ(socket, sk_protocol) != IPPROTO_TCP)
		return 0;
	return report(SET_STATE, (void *)socket, new_state);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Each run of a program puts one small record, which starts with a 1, in its buffer. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 1 << 20);
} ring SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__uint(key_size, sizeof(int));
	__uint(value_size, sizeof(int));
} events SEC(".maps");

SEC("tc")
int fill_ring(struct __sk_buff *packet)
{
	int record[6] = { 1 };

	return bpf_ringbuf_output(&ring, record, sizeof(record), BPF_RB_NO_WAKEUP);
}

SEC("tc")
int fill_events(struct __sk_buff *packet)
{
	int record[6] = { 1 };

	return bpf_perf_event_output(packet, &events, BPF_F_CURRENT_CPU, record, sizeof(record));
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";

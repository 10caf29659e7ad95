/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs that write numbered records to buffers, and one that drains a user ring. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#include "traffic.h"

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, TRAFFIC_RING_SIZE);
} ring SEC(".maps"), other_ring SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_USER_RINGBUF);
	__uint(max_entries, TRAFFIC_RING_SIZE);
} user_ring SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__uint(key_size, 4);
	__uint(value_size, 4);
} events SEC(".maps");

struct traffic_state state;

static __always_inline void number(struct record *record, __u32 cpu)
{
	record->cpu = cpu;
	record->sequence = state.sent[cpu]++;
	for (int i = 0; i < 9; i++)
		record->checks[i] = record->sequence + i;
}

static __always_inline int send_to(void *map)
{
	__u32 cpu = bpf_get_smp_processor_id() % TRAFFIC_CPUS;
	struct record *record = bpf_ringbuf_reserve(map, sizeof(*record), 0);

	if (!record) {
		state.sent[cpu]++;
		state.refused[cpu]++;
		return 0;
	}
	number(record, cpu);
	if (state.discard_odd && record->sequence % 2)
		bpf_ringbuf_discard(record, 0);
	else
		bpf_ringbuf_submit(record, 0);
	return 0;
}

SEC("tc")
int to_ring(void *context)
{
	return send_to(&ring);
}

SEC("tc")
int to_other_ring(void *context)
{
	return send_to(&other_ring);
}

SEC("tc")
int to_events(void *context)
{
	struct record record;

	number(&record, bpf_get_smp_processor_id() % TRAFFIC_CPUS);
	return bpf_perf_event_output(context, &events, BPF_F_CURRENT_CPU, &record, sizeof(record));
}

static long add_up(struct bpf_dynptr *sample, void *context)
{
	__u32 value = 0;

	bpf_dynptr_read(&value, sizeof(value), sample, 0, 0);
	state.drained_sum += value;
	return 0;
}

SEC("tc")
int drain(void *context)
{
	return bpf_user_ringbuf_drain(&user_ring, add_up, NULL, 0);
}

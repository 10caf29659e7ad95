/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads the CPU's page fault counter at each task switch, and charges the increase to the task that
 * is leaving the CPU.
 */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#include "page_faults.h"

char LICENSE[] SEC("license") = "Dual BSD/GPL";

/* Without max_entries, a perf event array gets a slot for each CPU. */
struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, int);
	__type(value, int);
} counters SEC(".maps"), turns SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, int);
	__type(value, __u64);
} last_count SEC(".maps");

SEC("raw_tp/sched_switch")
int on_switch(void *context)
{
	__u64 *last = bpf_map_lookup_elem(&last_count, &(int){ 0 });
	__s64 count = bpf_perf_event_read(&counters, BPF_F_CURRENT_CPU);
	struct turn turn;

	if (!last || count < 0)
		return 0;
	turn.faults = count - *last;
	*last = count;
	if (!turn.faults)
		return 0;
	turn.pid = bpf_get_current_pid_tgid() >> 32;
	bpf_get_current_comm(turn.command, sizeof(turn.command));
	bpf_perf_event_output(context, &turns, BPF_F_CURRENT_CPU, &turn, sizeof(turn));
	return 0;
}

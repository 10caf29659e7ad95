/* SPDX-License-Identifier: BSD-2-Clause */
/* Prints at each clock sample on CPU 1 at which that CPU's counter has advanced. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, int);
	__type(value, int);
} clocks SEC(".maps");

long last;

SEC("perf_event")
int on_tick(void *ctx)
{
	long now = (long)bpf_perf_event_read(&clocks, BPF_F_CURRENT_CPU);

	if (bpf_get_smp_processor_id() != 1 || now < 0)
		return 0;
	if (last && now > last)
		bpf_printk("advanced");
	last = now;
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

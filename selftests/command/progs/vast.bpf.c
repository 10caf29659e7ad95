/* SPDX-License-Identifier: BSD-2-Clause */
/* A map that takes long to list. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1 << 20);
	__type(key, __u32);
	__type(value, __u8);
} flags SEC(".maps");

SEC("raw_tp/sched_process_exec")
int on_exec(void *ctx)
{
	return 0;
}

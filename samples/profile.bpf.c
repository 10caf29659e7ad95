/* SPDX-License-Identifier: BSD-2-Clause */
/* Runs at each tick of a perf event, and counts the user stack that it interrupted. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#include "profile.h"

char LICENSE[] SEC("license") = "Dual BSD/GPL";

/*
 * Each frame is a file's build ID and an offset, which stay meaningful after the process has
 * exited.
 */
struct {
	__uint(type, BPF_MAP_TYPE_STACK_TRACE);
	__uint(map_flags, BPF_F_STACK_BUILD_ID);
	__uint(max_entries, STACK_COUNT);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, STACK_DEPTH * sizeof(struct bpf_stack_build_id));
} stacks SEC(".maps");

__u64 samples[STACK_COUNT];

SEC("perf_event")
int take_sample(void *context)
{
	unsigned long stack = bpf_get_stackid(context, &stacks, BPF_F_USER_STACK);

	if (stack < STACK_COUNT)
		__atomic_fetch_add(&samples[stack], 1, __ATOMIC_RELAXED);
	return 0;
}

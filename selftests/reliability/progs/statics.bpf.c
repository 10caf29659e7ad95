/* SPDX-License-Identifier: BSD-2-Clause */
/* Static variables and functions, and globals that are each the first of their section. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

static volatile int one = 1, two = 2;
static volatile char three = 3;

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} cell SEC(".maps");

static __noinline int append(int number, int digit)
{
	return number * 10 + digit;
}

SEC("raw_tp")
int digits(void *ctx)
{
	__u32 zero = 0, four = 4, *stored;

	bpf_map_update_elem(&cell, &zero, &four, BPF_ANY);
	stored = bpf_map_lookup_elem(&cell, &zero);
	return stored ? append(append(append(one, two), three), *stored) : 0;
}

char LICENSE[] SEC("license") = "GPL";

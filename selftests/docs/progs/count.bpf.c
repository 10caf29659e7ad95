/* SPDX-License-Identifier: BSD-2-Clause */
/* The mistakes that docs/errors.md shows the messages for. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct {
	__uint(type, BPF_MAP_TYPE_LPM_TRIE);
	__uint(max_entries, 1);
	__type(key, __u64);
	__type(value, int);
} nets SEC(".maps");

SEC("xdp")
int count(void *context)
{
	__u64 key = 0;
	int *value = bpf_map_lookup_elem(&nets, &key);

	return *value;
}

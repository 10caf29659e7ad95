/* SPDX-License-Identifier: BSD-2-Clause */
/* Has a map of its own, beside those that <bpf/usdt.bpf.h> declares. */
#include <linux/bpf.h>
#include <linux/ptrace.h>

#include <bpf/bpf_helpers.h>
#include <bpf/usdt.bpf.h>

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4);
	__type(key, int);
	__type(value, int);
} own SEC(".maps");

SEC("raw_tp/sched_process_exec")
int on_exec(void *ctx)
{
	bpf_map_update_elem(&__bpf_usdt_ip_to_spec_id, &(long){ 1 }, &(__u32){ 7 }, BPF_ANY);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

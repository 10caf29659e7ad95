/* SPDX-License-Identifier: BSD-2-Clause */
/* A kprobe that counts its hits for each process. count_calls.c chooses the function. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#include "count_calls.h"

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4096);
	__type(key, __u32);
	__type(value, struct tally);
} tallies SEC(".maps");

SEC("kprobe")
int count_call(void *context)
{
	__u32 pid = bpf_get_current_pid_tgid() >> 32;
	struct tally *tally, first = {};

	bpf_map_update_elem(&tallies, &pid, &first, BPF_NOEXIST);
	tally = bpf_map_lookup_elem(&tallies, &pid);
	if (!tally)
		return 0;
	/* A process's name changes at execve(), so store the latest. */
	bpf_get_current_comm(tally->command, sizeof(tally->command));
	__atomic_fetch_add(&tally->calls, 1, __ATOMIC_RELAXED);
	return 0;
}

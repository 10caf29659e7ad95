/* SPDX-License-Identifier: BSD-2-Clause */
/* Counts the entries and the returns of getpgid() by thread, with no globals. */
/* variant legacy: -g0 -DLEGACY */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#ifdef LEGACY
struct {
	__u32 type, key_size, value_size, max_entries;
} counts SEC("maps") = { BPF_MAP_TYPE_HASH, sizeof(__u32), 2 * sizeof(__u64), 16 };
#else
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 16);
	__type(key, __u32);
	__type(value, __u64[2]);
} counts SEC(".maps");
#endif

static __always_inline int count(int which)
{
	__u32 thread = bpf_get_current_pid_tgid();
	__u64 *totals = bpf_map_lookup_elem(&counts, &thread);

	if (totals)
		totals[which]++;
	return 0;
}

SEC("kprobe")
int on_entry(void *ctx)
{
	return count(0);
}

SEC("kretprobe")
int on_return(void *ctx)
{
	return count(1);
}

char LICENSE[] SEC("license") = "GPL";

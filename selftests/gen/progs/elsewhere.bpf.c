/* SPDX-License-Identifier: BSD-2-Clause */
/* What would go wrong in a loader that runs on another machine, or under bpftool's skeleton. */
/* variant module: -DMODULE */
/* variant gap: -DGAP */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, int);
	__type(value, int);
} events SEC(".maps");

#if defined(MODULE)
SEC("fentry/xfs:xfs_create")
#elif defined(GAP)
SEC("?socket")
#else
SEC("socket")
#endif
int first(void *ctx)
{
	return 0;
}

SEC("raw_tp")
int second(void *ctx)
{
	return 0;
}

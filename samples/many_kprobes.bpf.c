/* SPDX-License-Identifier: BSD-2-Clause */
/* Two programs that count their hits: one for single probes, and one for a multi link. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

unsigned long hits;

SEC("kprobe")
int single(void *context)
{
	__atomic_fetch_add(&hits, 1, __ATOMIC_RELAXED);
	return 0;
}

SEC("kprobe.multi")
int batch(void *context)
{
	__atomic_fetch_add(&hits, 1, __ATOMIC_RELAXED);
	return 0;
}

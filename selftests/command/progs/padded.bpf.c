/* SPDX-License-Identifier: BSD-2-Clause */
/* Reports a seek on /dev/null in perf records that the kernel has to pad. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct series {
	__u32 count;
	__u16 numbers[8];
};

struct note {
	__u32 length;
	char text[16];
};

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, int);
	__type(value, int);
} fixed SEC(".maps"), varying SEC(".maps"), notes SEC(".maps");

struct series series = { 8, { 1, 2, 3, 4, 5, 6, 7, 8 } };
struct note note = { 5, "hello" };
volatile __u32 size = 14;

SEC("null_lseek%return")
int on_seek(void *ctx)
{
	bpf_perf_event_output(ctx, &fixed, BPF_F_CURRENT_CPU, &series, 6);
	bpf_perf_event_output(ctx, &fixed, BPF_F_CURRENT_CPU, &series, 14);
	bpf_perf_event_output(ctx, &varying, BPF_F_CURRENT_CPU, &series, size & 15);
	bpf_perf_event_output(ctx, &notes, BPF_F_CURRENT_CPU, &note, (size - 4) & 15);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

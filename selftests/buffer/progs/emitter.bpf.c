/* SPDX-License-Identifier: BSD-2-Clause */
/* Emits in each way that can be watched, once for each run of a program. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

/* A quarter of the ring each, with its header. The kernel never fills a ring to the last byte. */
enum { RING_SIZE = 1 << 16, RECORD_SIZE = RING_SIZE / 4 - 8 };

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, RING_SIZE);
} ring SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, int);
	__type(value, int);
} unread SEC(".maps");

char record[RECORD_SIZE];

SEC("raw_tp")
int output(void *ctx)
{
	return (int)bpf_ringbuf_output(&ring, record, sizeof(record), 0);
}

SEC("raw_tp")
int reserve(void *ctx)
{
	void *room = bpf_ringbuf_reserve(&ring, RECORD_SIZE, 0);

	if (!room)
		return -1;
	bpf_ringbuf_submit(room, 0);
	return 0;
}

SEC("raw_tp")
int perf_output(void *ctx)
{
	return (int)bpf_perf_event_output(ctx, &unread, BPF_F_CURRENT_CPU, record, 8);
}

static __noinline long say(long number)
{
	return bpf_printk("number %ld\nof many", number);
}

SEC("raw_tp")
int print(void *ctx)
{
	return (int)say(record[0] + 42);
}

SEC("raw_tp")
int print_with_a_full_stack(void *ctx)
{
	volatile char filler[504];
	char format[8] = "full";

	filler[0] = filler[sizeof(filler) - 1] = 0;
	return (int)bpf_trace_printk(format, 5);
}

SEC("raw_tp")
int print_badly(void *ctx)
{
	char format[] = "%y";

	return (int)bpf_trace_printk(format, sizeof(format));
}

SEC("?raw_tp")
int print_many(void *ctx)
{
	return (int)bpf_printk("%d %d %d %d", 1, 2, 3, 4);
}

SEC("?raw_tp")
int print_far_from_the_end(void *ctx)
{
	bpf_printk("far");
	asm volatile(".rept 33000\n r1 = 0\n .endr" ::: "r1");
	return 0;
}

SEC("?raw_tp")
int refused(void *ctx)
{
	bpf_ringbuf_output(&ring, record, sizeof(record) + 64, 0);
	record[0] = 1;
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

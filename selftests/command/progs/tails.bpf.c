/* SPDX-License-Identifier: BSD-2-Clause */
/* Reports each seek on /dev/null in records whose length varies, or whose struct has no name. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct message {
	__u32 length;
	char text[];
};

struct series {
	__u32 count;
	__u16 numbers[32];
};

typedef struct {
	__u64 offset;
} position_t;

struct route {
	__u32 port;
	char name[4];
};

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 4096);
	__type(value, struct message);
} messages SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 4096);
} lists SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, int);
	__type(value, int);
} positions SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4);
	__type(key, struct route);
	__type(value, __u32);
} routes SEC(".maps");

static __noinline void say(long offset)
{
	bpf_printk("at %ld", offset);
}

SEC("seek=null_lseek offset")
int on_seek(void *ctx, int err, long offset)
{
	struct series series = { 3, { 7, 8, 9 } };
	position_t position = { offset }, *same = &position;
	char message[] = "\2\0\0\0hi";

	bpf_perf_event_output(ctx, &positions, BPF_F_CURRENT_CPU, same, sizeof(position));
	if (offset)
		return 0;
	bpf_ringbuf_output(&messages, message, 6, 0);
	bpf_ringbuf_output(&messages, message, 4, 0);
	bpf_ringbuf_output(&lists, &series, 10, 0);
	say(offset);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

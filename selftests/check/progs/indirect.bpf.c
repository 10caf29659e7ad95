/* SPDX-License-Identifier: BSD-2-Clause */
/* Mistakes that show in a header or go through a callback. */
#include "common.h"

int slots[2];

SEC("tc") int tail_call_through_hash(struct __sk_buff *skb)
{
	slots[0] = 1;
	bpf_tail_call_static(skb, &records, 1);
	return 0;
}

static long do_nothing(__u64 pass, void *index)
{
	return 0;
}

SEC("tc") int index_past_loop(struct __sk_buff *skb)
{
	__u64 index = 32;

	bpf_loop(4, do_nothing, &index, 0);
	return slots[index];
}

struct alarm {
	struct bpf_timer timer;
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct alarm);
} alarms SEC(".maps");

static __noinline int inner(void)
{
	volatile char large[320] = {};

	return large[1];
}

static int expired(void *map, __u32 *key, struct alarm *alarm)
{
	volatile char large[320] = {};

	slots[0] = inner() + large[0];
	return 0;
}

SEC("tc") int timer_with_deep_callback(struct __sk_buff *skb)
{
	__u32 key = 0;
	struct alarm *alarm = bpf_map_lookup_elem(&alarms, &key);

	return alarm ? bpf_timer_set_callback(&alarm->timer, expired) : 0;
}

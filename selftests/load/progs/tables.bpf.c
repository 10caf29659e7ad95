/* SPDX-License-Identifier: BSD-2-Clause */
/* Every way of declaring and initialising a map. */
/* flags: -fdollars-in-identifiers */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct cell {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
};

static struct cell low SEC(".maps"), high SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__uint(max_entries, 3);
	__type(key, __u32);
	__array(values, struct cell);
} cells SEC(".maps") = { .values = { [0] = &low, [2] = &high } };

struct {
	__u32 type, key_size, value_size, max_entries, map_flags;
} legacy SEC("maps") = { BPF_MAP_TYPE_HASH, 4, 4, 2, BPF_F_NO_PREALLOC };

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, __u32);
	__type(value, __u32);
} events SEC(".maps");

/* A name that the kernel refuses, as those of Rust and Zig are. */
struct Guarded$u32 {
	struct bpf_spin_lock lock;
	__u32 count;
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct Guarded$u32);
} guarded SEC(".maps");

SEC("xdp")
int jumped_to(struct xdp_md *ctx)
{
	__u32 zero = 0;
	struct Guarded$u32 *value = bpf_map_lookup_elem(&guarded, &zero);

	if (!value)
		return 0;
	bpf_spin_lock(&value->lock);
	value->count += 77;
	bpf_spin_unlock(&value->lock);
	return (int)value->count;
}

struct {
	__uint(type, BPF_MAP_TYPE_PROG_ARRAY);
	__uint(max_entries, 2);
	__type(key, __u32);
	__array(values, int(struct xdp_md *));
} jumps SEC(".maps") = { .values = { [1] = jumped_to } };

SEC("xdp")
int jump(struct xdp_md *ctx)
{
	bpf_tail_call(ctx, &jumps, 1);
	return 0;
}

static __u32 first_of(void *map)
{
	__u32 zero = 0, *value = map ? bpf_map_lookup_elem(map, &zero) : NULL;

	return value ? *value : 0;
}

SEC("xdp")
int gather(struct xdp_md *ctx)
{
	__u32 zero = 0, two = 2, three = 3, five = 5;

	bpf_map_update_elem(&low, &zero, &two, BPF_ANY);
	bpf_map_update_elem(&high, &zero, &three, BPF_ANY);
	bpf_map_update_elem(&legacy, &zero, &five, BPF_ANY);
	return (int)(first_of(bpf_map_lookup_elem(&cells, &zero)) * 100 +
		     first_of(bpf_map_lookup_elem(&cells, &two)) * 10 + first_of(&legacy));
}

char LICENSE[] SEC("license") = "GPL";

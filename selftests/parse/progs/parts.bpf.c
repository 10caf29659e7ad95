/* SPDX-License-Identifier: BSD-2-Clause */
/* One of each thing that an object can hold. */
/* variant big: -target bpfeb */
/* variant little: -target bpfel */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";
__u32 VERSION SEC("version") = 0x060102;

struct pair {
	__u32 low, high;
};

struct cell {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 9);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, __u16);
	__type(value, struct pair);
} pairs SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__uint(max_entries, 4);
	__uint(key_size, 4);
	__array(values, struct cell);
} nest SEC(".maps") = { .values = { [2] = &pairs } };

struct {
	__uint(type, BPF_MAP_TYPE_BLOOM_FILTER);
	__uint(max_entries, 5);
	__uint(numa_node, 1);
	__uint(pinning, LIBBPF_PIN_BY_NAME);
	__ulong(map_extra, 0x100000003);
	__uint(value_size, 12);
} bloom SEC(".maps");

struct {
	__u32 type, key_size, value_size, max_entries;
} old SEC("maps") = { BPF_MAP_TYPE_RINGBUF, 0, 0, 70000 };

__u32 first = 0x11223344;
__u32 second = 5;
const volatile int setting = 3;
static volatile int private_zero;
__hidden int concealed SEC(".data.extra") = 1;

static __noinline int helper(int number)
{
	return number + private_zero + concealed;
}

SEC("xdp")
int one(void *ctx)
{
	return helper(second);
}

SEC("xdp")
int two(void *ctx)
{
	__u16 key = setting;

	return bpf_map_lookup_elem(&pairs, &key) != NULL;
}

SEC("?kprobe/vfs_write")
int three(void *ctx)
{
	return 3;
}

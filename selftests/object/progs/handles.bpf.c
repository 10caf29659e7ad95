/* SPDX-License-Identifier: BSD-2-Clause */
/* Maps, variables and programs for a caller to find, change and pin. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct counts {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 8);
	__type(key, __u32);
	__type(value, __u64);
} counts_with_a_long_name SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} each_cpu SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 1);
} ring SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_HASH_OF_MAPS);
	__uint(max_entries, 1);
	__type(key, __u32);
	__array(values, struct counts);
} nest SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_DEVMAP);
	__uint(max_entries, 2);
	__uint(pinning, LIBBPF_PIN_BY_NAME);
	__type(key, __u32);
	__type(value, __u32);
} shared SEC(".maps");

int runs;
const volatile int factor = 2;
int head SEC(".data.list") = 7;
int items[1] SEC(".data.list") = { 1 };
static volatile int secret SEC(".bss.private");

SEC("raw_tp")
int multiply(void *ctx)
{
	return ++runs * factor + secret;
}

SEC("?tc")
int dormant(void *ctx)
{
	return head + items[0];
}

SEC("?mine/thing")
int custom(void *ctx)
{
	return 1;
}

char LICENSE[] SEC("license") = "GPL";

/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs that need relocating, to be cloned or to have a map to themselves. */
#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, int);
	__type(value, int);
} totals SEC(".maps");

struct list_head {
	void *prev; /* the second member in the kernel */
};

static __noinline int add(int amount)
{
	int *total = bpf_map_lookup_elem(&totals, &(int){ 0 });

	return total ? *total += amount : -1;
}

SEC("raw_tp")
int adds_one(void *ctx)
{
	return add(1);
}

SEC("?raw_tp")
int adds_eight(void *ctx)
{
	return add(bpf_core_field_offset(struct list_head, prev));
}

SEC("?raw_tp")
int rejected(void *ctx)
{
	return *(int *)bpf_map_lookup_elem(&totals, &(int){ 1 });
}

SEC("?fentry/null_lseek")
int traces(void *ctx)
{
	return 0;
}

extern int bpf_stream_vprintk(int stream, const char *format, const void *values,
			      __u32 size) __weak __ksym;

SEC("?syscall")
int prints(void *ctx)
{
	return bpf_stream_printk(1, "%d and %s", 7, "eight");
}

char LICENSE[] SEC("license") = "GPL";

/* SPDX-License-Identifier: BSD-2-Clause */
/* What older kernels lack, and programs that no kernel loads. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

enum wide { LARGE = 1ULL << 40 };

struct sample {
	float ratio;
	enum wide size;
	int __attribute__((btf_type_tag("user"))) * tagged;
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct sample);
} samples SEC(".maps");

const volatile int wanted = 1;
const volatile char label[] SEC(".rodata.label") = "metadata";
const char *volatile pointer = "idle";
volatile int after_pointer = 6;

__noinline int length_of(void *ctx __arg_ctx)
{
	return (int)((struct __sk_buff *)ctx)->len;
}

SEC("tc")
int by_tag(struct __sk_buff *skb)
{
	return length_of(skb);
}

SEC("xdp")
int reads(void *ctx)
{
	int word = 0;

	bpf_probe_read_kernel(&word, sizeof(word), NULL);
	bpf_probe_read_user_str(&word, sizeof(word), NULL);
	return word + after_pointer;
}

SEC("?raw_tp")
int uses_map(void *ctx)
{
	__u32 zero = 0;

	return wanted ? bpf_map_lookup_elem(&samples, &zero) != NULL : 5;
}

SEC("?raw_tp")
int unchecked(void *ctx)
{
	__u32 one = 1;
	struct sample *sample = bpf_map_lookup_elem(&samples, &one);

	return sample->size == LARGE;
}

SEC("?raw_tp")
int reads_pointer(void *ctx)
{
	return pointer != NULL;
}

SEC("?kprob/vfs_write")
int misspelt(void *ctx)
{
	return 0;
}

SEC("?uprobe.s")
int sleeps(void *ctx)
{
	return 0;
}

SEC("?xdp.frags")
int fragments(void *ctx)
{
	return 0;
}

SEC("?usdt")
int marker(void *ctx)
{
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

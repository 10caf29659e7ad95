/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs with the mistakes that people make most. Each is loaded alone. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__type(key, int);
	__type(value, int[4]);
} counts SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 4096);
} ring SEC(".maps");

int key;

SEC("?xdp")
int unchecked_lookup(struct xdp_md *packet)
{
	int *value = bpf_map_lookup_elem(&counts, &key);

	return *value;
}

SEC("?xdp")
int unchecked_index(struct xdp_md *packet)
{
	int *values = bpf_map_lookup_elem(&counts, &key);

	return values ? values[key & 7] : 0;
}

SEC("?xdp")
int unchecked_packet(struct xdp_md *packet)
{
	return *(char *)(long)packet->data;
}

SEC("?xdp")
int wrong_context(struct __sk_buff *packet)
{
	return packet->hash;
}

SEC("?xdp")
int kept_reservation(struct xdp_md *packet)
{
	return bpf_ringbuf_reserve(&ring, 8, 0) != NULL;
}

static __noinline int follow(long address)
{
	return *(int *)address;
}

SEC("?xdp")
int number_as_pointer(struct xdp_md *packet)
{
	return follow(key);
}

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
} sectionless;

SEC("?xdp")
int map_without_section(struct xdp_md *packet)
{
	return bpf_map_lookup_elem(&sectionless, &key) != NULL;
}

SEC("?xdp")
int key_by_value(struct xdp_md *packet)
{
	return bpf_map_lookup_elem(&counts, (void *)(long)key) != NULL;
}

SEC("?xdp")
void no_result(struct xdp_md *packet)
{
}

SEC("?raw_tp")
int second_argument(void *context, int number)
{
	return number;
}

char bytes[64];

SEC("?xdp")
int any_index(struct xdp_md *packet)
{
	return bytes[packet->rx_queue_index];
}

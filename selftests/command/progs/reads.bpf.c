/* SPDX-License-Identifier: BSD-2-Clause */
/* Reports reads of /dev/null in every way that `graft run` can show. */
/* variant big: -target bpfeb */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

enum size_class { SMALL, LARGE };

/* Only a local variable has this type, so it is in the DWARF and not in the BTF. */
struct read_event {
	__u64 size;
	char comm[16];
	enum size_class class;
	int change : 5;
	__be16 port;
};

struct measure {
	__u64 counter_works;
	__u64 weight;
};

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 4096);
} events SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, int);
	__type(value, int);
} measures SEC(".maps"), clocks SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 20);
	__type(key, __u32);
	__type(value, __u64);
} sizes SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4);
	__type(key, __u64);
	__type(value, __u64);
} weights SEC(".maps");

const struct measure *unused_measure;
const volatile struct {
	__u32 least;
	__s8 shifts[2];
	char label[8];
} limits = { 0x01020304, { -1, 2 }, "plain" };
__u64 total;

SEC("null=read_null count")
int on_read(void *ctx, int err, __u64 count)
{
	struct read_event event = {
		.size = count, .class = count > 1000, .change = -3, .port = 0xbb01
	};
	__u64 *weight = bpf_map_lookup_elem(&weights, &count), *slot_count;
	struct measure measure = { (__s64)bpf_perf_event_read(&clocks, BPF_F_CURRENT_CPU) > 0,
				   weight ? *weight : 0 };
	__u32 slot = 0;

	if (err || count < limits.least)
		return 0;
	while (slot < 19 && count >> (slot + 1))
		slot++;
	slot_count = bpf_map_lookup_elem(&sizes, &slot);
	if (slot_count)
		++*slot_count;
	total += count;
	bpf_get_current_comm(event.comm, sizeof(event.comm));
	bpf_ringbuf_output(&events, &event, sizeof(event), 0);
	bpf_perf_event_output(ctx, &measures, BPF_F_CURRENT_CPU, &measure, sizeof(measure));
	bpf_printk("read %llu", count);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
__u32 VERSION SEC("version") = 0x060102;

/* SPDX-License-Identifier: BSD-2-Clause */
/* Global symbols of each sort, most of which are not the first of their section. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

volatile int one = 1, two = 2, row[4] = { 9, 9, 9, 3 };
__weak volatile int four = 4;
__hidden volatile int five = 5;
volatile int zeroed[2], scratch;

struct cell {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, __u32);
} low SEC(".maps"), middle SEC(".maps"), high SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY_OF_MAPS);
	__uint(max_entries, 3);
	__type(key, __u32);
	__array(values, struct cell);
} cells SEC(".maps") = { .values = { &low, &middle, &high } };

__noinline int append(int number, int digit)
{
	return number * 10 + digit;
}

__noinline int append_twice(int number, int first, int second)
{
	return append(append(number, first), second);
}

static __noinline int read_at(volatile int *place)
{
	return *place;
}

static __always_inline int through_cell(__u32 index, void *map, int digit)
{
	__u32 zero = 0;
	void *inner = bpf_map_lookup_elem(&cells, &index);
	int *value = inner ? bpf_map_lookup_elem(inner, &zero) : NULL;

	bpf_map_update_elem(map, &zero, &digit, BPF_ANY);
	return value ? *value : 0;
}

SEC("raw_tp")
int digits(void *ctx)
{
	int number = append_twice(one, two, read_at(&row[3]));

	scratch = 6;
	number = append(append_twice(number, four, five), scratch + zeroed[0] + zeroed[1]);
	return append_twice(number, through_cell(0, &low, 7), through_cell(1, &middle, 8));
}

char LICENSE[] SEC("license") = "GPL";

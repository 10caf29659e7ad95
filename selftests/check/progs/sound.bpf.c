/* SPDX-License-Identifier: BSD-2-Clause */
/* An object that loads as it is, and has a map that would be pinned; and one with a bad map too. */
/* variant bad: -DBAD */
#include "common.h"

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
#ifdef BAD
	__type(key, long);
#else
	__type(key, int);
#endif
	__type(value, int);
	__uint(pinning, LIBBPF_PIN_BY_NAME);
} never_pinned SEC(".maps");

const volatile int slot = 0;
int slots[4];

SEC("raw_tp") int uses_map(void *ctx)
{
	long key = 0;

	return bpf_map_lookup_elem(&never_pinned, &key) != NULL;
}

SEC("?raw_tp") int uses_setting(void *ctx)
{
	return slots[slot];
}

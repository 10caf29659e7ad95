/* SPDX-License-Identifier: BSD-2-Clause */
/* Two sections of one name, as compilers make them on request. */
/* flags: -fno-unique-section-names */
/* variant text: -ffunction-sections */
/* variant code: -ffunction-sections -DTWO_SUBPROGRAMS */
/* variant data: -fdata-sections */
/* variant maps: -DKEPT_MAP */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct definition {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, int);
	__type(value, int);
};

struct definition plain SEC(".maps");
#ifdef KEPT_MAP
struct definition kept SEC(".maps") __attribute__((retain));
#endif

int narrow = 1;
long wide = 20;

__noinline int sum(void)
{
	return narrow + (int)wide;
}

#ifdef TWO_SUBPROGRAMS
__noinline int difference(void)
{
	return narrow - (int)wide;
}
#endif

SEC("tc")
int entry(void *ctx)
{
	return sum();
}

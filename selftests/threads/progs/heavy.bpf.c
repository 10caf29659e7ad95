/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs long enough, and maps large enough, to be loaded side by side. */
/* variant tails: -DTAIL_CALLS */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

volatile unsigned int zeros[100];

/* The verifier refuses program N if bit N is set. */
const volatile unsigned int broken;

#define TABLE(n)                                                                                   \
	struct {                                                                                   \
		__uint(type, BPF_MAP_TYPE_ARRAY);                                                  \
		__uint(max_entries, (1 << 19) + (n));                                              \
		__type(key, int);                                                                  \
		__type(value, long);                                                               \
	} table##n SEC(".maps")

#ifdef TAIL_CALLS
struct {
	__uint(type, BPF_MAP_TYPE_PROG_ARRAY);
	__uint(max_entries, 1);
	__type(key, int);
	__type(value, int);
} jumps SEC(".maps");

#define LEAVE(context) bpf_tail_call(context, &jumps, 0)
#else
TABLE(0);
TABLE(1);
TABLE(2);
TABLE(3);

#define LEAVE(context)
#endif

static __always_inline int run(void *context, int number)
{
	if (broken & 1 << number)
		return *(volatile int *)(long)(zeros[0] + 8);
#pragma unroll
	for (int i = 0; i < 100; i++)
		zeros[i] = 0;
	LEAVE(context);
	return number;
}

#define PROGRAM(n)                                                                                 \
	SEC("tc") int long##n(void *context)                                                       \
	{                                                                                          \
		return run(context, n);                                                            \
	}

PROGRAM(0)
PROGRAM(1)
PROGRAM(2)
PROGRAM(3)
PROGRAM(4)

SEC("classifier") int long5(void *context)
{
	return run(context, 5);
}

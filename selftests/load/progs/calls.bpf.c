/* SPDX-License-Identifier: BSD-2-Clause */
/* Subprograms, callbacks and globals, however the compiler lays them out. */
/* variant sections: -ffunction-sections -fdata-sections */
/* variant bare: -g0 -DNO_CALLBACK */
/* variant unoptimised: -O0 */
/* variant big: -target bpfeb */
/* variant little: -target bpfel */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

volatile int padding = 9;
static volatile int one = 1;
const volatile int digits[] = { 0, 2, 3 };

static __noinline int leaf(int number)
{
	return number + one;
}

__hidden __noinline int left(int number)
{
	return leaf(number) * digits[1];
}

__noinline int right(int number)
{
	return leaf(number) * digits[2];
}

__noinline int unreached(void)
{
	return padding;
}

SEC("raw_tp")
int tree(void *ctx)
{
	int hundreds = left(one);

	return hundreds * 100 + right(digits[1]);
}

#ifndef NO_CALLBACK
static volatile int total;

static long add(__u32 index, void *unused)
{
	total += leaf((int)index);
	return 0;
}

SEC("raw_tp")
int loop(void *ctx)
{
	bpf_loop(4, add, NULL, 0);
	return total;
}
#endif

SEC("?raw_tp")
int late(void *ctx)
{
	return right(one);
}

char LICENSE[] SEC("license") = "GPL";

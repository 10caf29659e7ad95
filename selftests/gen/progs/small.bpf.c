/* SPDX-License-Identifier: BSD-2-Clause */
/* A small object, and variants that try the limits of a loader. */
/* variant absent: -DABSENT */
/* variant tail: -DTAIL */
/* variant maps: -DMAPS */
/* variant programs: -DPROGRAMS */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

#define EIGHT(make, n)                                                                             \
	make(n##0) make(n##1) make(n##2) make(n##3) make(n##4) make(n##5) make(n##6) make(n##7)
#define THIRTY_TWO(make, n) EIGHT(make, n##0) EIGHT(make, n##1) EIGHT(make, n##2) EIGHT(make, n##3)

const volatile int factor = 2;
int product = 3;

SEC("raw_tp/sys_enter")
int multiply(void *context)
{
	product *= factor;
	return product;
}

#if defined(ABSENT)
SEC("fentry/no_such_function")
int absent(void *context)
{
	return 0;
}
#elif defined(TAIL)
struct {
	__uint(type, BPF_MAP_TYPE_PROG_ARRAY);
	__uint(max_entries, 1);
	__type(key, int);
	__array(values, int(void *));
} callees SEC(".maps") = { .values = { multiply } };
#elif defined(MAPS)
#define SECTION(n) int variable_##n SEC(".data." #n) = 1;
THIRTY_TWO(SECTION, 0)
THIRTY_TWO(SECTION, 1)
#elif defined(PROGRAMS)
#define PROGRAM(n)                                                                                 \
	SEC("raw_tp") int program_##n(void *context)                                               \
	{                                                                                          \
		return 0##n;                                                                       \
	}
THIRTY_TWO(PROGRAM, 0)
#endif

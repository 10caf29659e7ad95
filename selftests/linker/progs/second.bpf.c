/* SPDX-License-Identifier: BSD-2-Clause */
/* The other half. Its static names repeat those of first.bpf.c, and its definitions are strong. */
/* variant big: -target bpfeb */
#include "halves.h"

extern int first_global;
extern int scale_by_first_static(int value);

struct counts_map counts SEC(".maps");
int second_global = 200;
const volatile int setting = 2;
static volatile int own = 7;

__noinline int choice(void)
{
	return setting;
}

static __noinline int scale(int value)
{
	return value + own;
}

__noinline int add_second_static(int value)
{
	return scale(value);
}

SEC("syscall")
int second(struct results *results)
{
	results->from_call = scale_by_first_static(first_global);
	results->choice = choice();
	results->setting = setting;
	results->count = count(&counts);
	results->has_pid = bpf_core_field_exists(((struct task_struct *)0)->no_such_field);
	return scale(2);
}

char LICENSE[] SEC("license") = "GPL";

/* SPDX-License-Identifier: BSD-2-Clause */
/* One half of a program. It uses what second.bpf.c defines, and has the weak definitions. */
/* variant big: -target bpfeb */
#include "halves.h"

extern struct counts_map counts SEC(".maps");
extern int second_global;
extern int add_second_static(int value);

int first_global = 100;
__weak int setting = 1;
static volatile int own = 3;

__weak int choice(void)
{
	return 1;
}

static __noinline int scale(int value)
{
	return value * own;
}

__noinline int scale_by_first_static(int value)
{
	return scale(value);
}

SEC("syscall")
int first(struct results *results)
{
	results->from_call = add_second_static(second_global);
	results->choice = choice();
	results->setting = setting;
	results->count = count(&counts);
	results->has_pid = bpf_core_field_exists(((struct task_struct *)0)->pid);
	return scale(2);
}

char LICENSE[] SEC("license") = "GPL";

/* SPDX-License-Identifier: BSD-2-Clause */
/* Has one of everything that a skeleton shows. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

const volatile int step = 1;
int total = 100;
int process;
unsigned int version;
extern unsigned int LINUX_KERNEL_VERSION __kconfig;

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 3);
	__type(key, int);
	__type(value, int);
} table SEC(".maps");

static __always_inline int add(int amount)
{
	if (process == bpf_get_current_pid_tgid() >> 32)
		total += amount;
	version = LINUX_KERNEL_VERSION;
	return 0;
}

SEC("raw_tp/task_rename")
int on_rename(void *ctx)
{
	return add(step);
}

SEC("kprobe")
int by_hand(void *ctx)
{
	return add(1000);
}

SEC("?raw_tp/no_such_tracepoint")
int misplaced(void *ctx)
{
	return add(1000);
}

char LICENSE[] SEC("license") = "GPL";

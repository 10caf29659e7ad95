/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Uses of what the older of kernel.bpf.c's kernels lacks: behind guards, and in the variant bare.
 */
/* flags: -mcpu=v3 */
/* variant bare: -DBARE */
#include <linux/bpf.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct task_struct {
	unsigned int __state;
	int tgid;
} __attribute__((preserve_access_index));

#define current() ((struct task_struct *)bpf_get_current_task())

const volatile int wants_state = 0;

#ifndef BARE
extern int LINUX_KERNEL_VERSION __kconfig;
extern int new_function(void) __ksym __weak;

static __noinline int state_if(int wanted)
{
	return wanted ? BPF_CORE_READ(current(), __state) : BPF_CORE_READ(current(), tgid);
}

SEC("raw_tp") int by_field(void *ctx)
{
	return state_if(bpf_core_field_exists(current()->__state));
}

SEC("raw_tp") int by_constant(void *ctx)
{
	return wants_state ? BPF_CORE_READ(current(), __state) : 0;
}

SEC("raw_tp") int by_ksym(void *ctx)
{
	return bpf_ksym_exists(new_function) ? new_function() : 0;
}

SEC("raw_tp") int by_version(void *ctx)
{
	return LINUX_KERNEL_VERSION >= KERNEL_VERSION(5, 14, 0) ? BPF_CORE_READ(current(), __state)
								: 0;
}

SEC("?fentry/new_function") int on_request(void *ctx)
{
	return 0;
}
#else
extern int LINUX_KERNEL_VERSION __kconfig;
extern int new_function(void) __ksym;

struct {
	__uint(type, BPF_MAP_TYPE_BLOOM_FILTER);
	__uint(max_entries, 1);
	__type(value, int);
} seen SEC(".maps");

int count;

static long step(__u32 index, void *unused)
{
	return 0;
}

SEC("raw_tp") int field_after_a_guard(void *ctx)
{
	if (LINUX_KERNEL_VERSION > KERNEL_VERSION(5, 0, 0))
		bpf_get_prandom_u32();
	struct task_struct *task = (void *)bpf_get_current_task();

	return BPF_CORE_READ(task, __state);
}

SEC("raw_tp") int callback_in_dead_code(void *ctx)
{
	return wants_state ? bpf_loop(3, step, NULL, 0) : 0;
}

SEC("raw_tp") int kfunc(void *ctx)
{
	return new_function();
}

SEC("raw_tp") int instruction(void *ctx)
{
	return __sync_lock_test_and_set(&count, 1);
}

SEC("fentry/new_function") int target(void *ctx)
{
	return 0;
}
#endif

/* SPDX-License-Identifier: BSD-2-Clause */
/* Mistakes in tracing programs, and the verifier's limits. */
/* flags: -w */
#include "common.h"

#include <bpf/bpf_core_read.h>

struct task_struct {
	int pid;
	struct task_struct *real_parent;
	char comm[16];
} __attribute__((preserve_access_index));

struct open_record {
	long common, number, directory;
	const char *path;
};

int total;

SEC("tp/syscalls/sys_enter_openat") int argument_read_directly(struct open_record *ctx)
{
	const char *path = ctx->path;

	return path[0] == '/'; /* <- not-a-pointer */
}

SEC("tp/syscalls/sys_enter_openat") int common_fields(struct open_record *ctx)
{
	return ctx->common; /* <- context-access */
}

SEC("kprobe") int task_read_directly(void *ctx)
{
	struct task_struct *task = (void *)bpf_get_current_task();

	return task->pid; /* <- not-a-pointer */
}

SEC("kprobe") int copied_pointer_followed(void *ctx)
{
	struct task_struct *task = (void *)bpf_get_current_task();
	struct task_struct *parent = BPF_CORE_READ(task, real_parent);

	return parent->pid; /* <- not-a-pointer */
}

SEC("kprobe") int second_parameter(void *ctx, int flags)
{
	total = flags; /* <- program-arguments */
	return 0;
}

SEC("kprobe") void returns_nothing(void *ctx)
{
	total = 1;
} /* <- return-value */

SEC("uprobe") int sleeps(void *ctx)
{
	return bpf_copy_from_user(&total, sizeof(total), NULL); /* <- sleepable */
}

SEC("tp_btf/task_newtask") int argument_too_many(__u64 *ctx)
{
	return total = ctx[5], 0; /* <- program-arguments */
}

SEC("tp_btf/task_newtask") int kernel_written(__u64 *ctx)
{
	struct task_struct *task = (void *)ctx[0];

	task->pid = 1; /* <- read-only */
	return 0;
}

SEC("tp_btf/task_newtask") int maybe_kernel_array_indexed(__u64 *ctx)
{
	struct task_struct *task = (void *)ctx[0];

	total = task->comm[any() & 15]; /* <- kernel-struct */
	return 0;
}

SEC("raw_tp") int maybe_loop_endless(void *ctx)
{
	while (*(volatile int *)&total) /* <- infinite-loop */
		bpf_ktime_get_ns();
	return 0;
}

static __noinline int inner(void)
{
	volatile char large[320] = {};

	return large[1];
}

SEC("tc") int stack_of_chain(struct __sk_buff *skb) /* <- stack-limit */
{
	volatile char large[320] = {};

	return inner() + large[0];
}

static __noinline int depth_of(int n)
{
	return n > 1 ? depth_of(n - 1) * depth_of(n - 2) + 1 : any(); /* <- call-depth */
}

SEC("raw_tp") int recursion(void *ctx)
{
	return depth_of(any());
}

struct guarded {
	struct bpf_spin_lock lock;
	int count;
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct guarded);
} guarded SEC(".maps");

SEC("tc") int call_under_lock(struct __sk_buff *skb)
{
	__u32 key = 0;
	struct guarded *value = bpf_map_lookup_elem(&guarded, &key);

	if (!value)
		return 0;
	bpf_spin_lock(&value->lock);
	value->count = bpf_get_prandom_u32(); /* <- locking */
	bpf_spin_unlock(&value->lock);
	return 0;
}

SEC("tc") int lock_overwritten(struct __sk_buff *skb)
{
	__u32 key = 0;
	struct guarded *value = bpf_map_lookup_elem(&guarded, &key);

	if (value)
		*(volatile int *)value = 0; /* <- special-field */
	return 0;
}

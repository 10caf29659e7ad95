/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs whose idea of the kernel's types is wrong on purpose. */
/* flags: -mcpu=v2 */
#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#define RELOCATABLE __attribute__((preserve_access_index))

struct task_struct___mine {
	int tgid, tgdi, pid;
} RELOCATABLE;

struct task_strcut {
	int pid;
} RELOCATABLE;

struct right_state {
	int level;
} RELOCATABLE;

/* From the module ifb. */
struct ifb_q_private {
	int txqnum;
} RELOCATABLE;

SEC("raw_tp")
int tgid_offset(void *ctx)
{
	return bpf_core_field_offset(struct task_struct___mine, tgid);
}

static __noinline int pid_offset(void)
{
	return bpf_core_field_offset(struct task_struct___mine, pid);
}

SEC("?raw_tp")
int in_subprogram(void *ctx)
{
	return pid_offset();
}

SEC("?raw_tp")
int in_module(void *ctx)
{
	return bpf_core_field_offset(struct right_state, level);
}

SEC("?raw_tp")
int misspelt_field(void *ctx)
{
	return bpf_core_field_offset(struct task_struct___mine, tgdi);
}

SEC("?raw_tp")
int misspelt_type(void *ctx)
{
	return bpf_core_field_offset(struct task_strcut, pid);
}

SEC("?raw_tp")
int anonymous_type(void *ctx)
{
	struct {
		int pid;
	} RELOCATABLE *task = ctx;

	return bpf_core_field_offset(task->pid);
}

SEC("?raw_tp")
int current_tgid(void *ctx)
{
	struct task_struct___mine *task = (void *)bpf_get_current_task();

	return bpf_core_field_exists(task->tgdi) ? BPF_CORE_READ(task, tgdi)
						 : BPF_CORE_READ(task, tgid);
}

SEC("?raw_tp")
int in_real_module(struct ifb_q_private *queue)
{
	return bpf_core_field_exists(queue->txqnum) ? bpf_core_field_size(queue->txqnum) : 0;
}

char LICENSE[] SEC("license") = "GPL";

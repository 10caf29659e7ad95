/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs that call the functions of docs/portability.md, and one with its mistake. */
#include <linux/bpf.h>
#include <bpf/bpf_core_read.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

struct task_struct {
	int tgdi;
} __attribute__((preserve_access_index));

#include "docs/examples/state_of.inc"

#include "docs/examples/weak_kfunc.inc"

/* Taken for a task, each word tells its own offset. */
const volatile unsigned int offsets[] = { 0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44 };

SEC("raw_tp")
int offset_of_state(void *context)
{
	return state_of((void *)offsets);
}

SEC("tc")
int init_exists(void *context)
{
	return exists(1);
}

SEC("?raw_tp")
int misspelt(void *context)
{
	return BPF_CORE_READ((struct task_struct *)offsets, tgdi);
}

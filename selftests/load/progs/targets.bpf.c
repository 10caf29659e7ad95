/* SPDX-License-Identifier: BSD-2-Clause */
/* Programs that are loaded for something in the kernel's BTF, or in another program's. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#define PROGRAM(name, section)                                                                     \
	SEC("?" section) int name(void *ctx)                                                       \
	{                                                                                          \
		return 0;                                                                          \
	}

PROGRAM(function, "fentry/vfs_write")
PROGRAM(tracepoint, "tp_btf/sched_switch")
PROGRAM(hook, "lsm/file_open")
PROGRAM(iterator, "iter/task")
PROGRAM(in_module, "fexit/right:shared_call")
PROGRAM(unaimed, "fentry")
PROGRAM(misspelt, "tp_btf/sched_swtich")

__noinline int answer(int question)
{
	asm volatile("" : "+r"(question));
	return question;
}

SEC("?tc")
int asker(struct __sk_buff *skb)
{
	return answer(1);
}

SEC("?freplace/answer")
int other_answer(int question)
{
	return question + 41;
}

char LICENSE[] SEC("license") = "GPL";

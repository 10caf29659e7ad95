/* SPDX-License-Identifier: BSD-2-Clause */
/* What the command of docs/light-skeletons.md is given. */
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "Dual BSD/GPL";

SEC("syscall")
int answer(void *context)
{
	return 42;
}

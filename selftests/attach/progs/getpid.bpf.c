/* SPDX-License-Identifier: BSD-2-Clause */
/* Counts one process's calls of getpid(). */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

__u32 pid;
__u32 calls;

SEC("tp/syscalls/sys_enter_getpid")
int count(void *ctx)
{
	calls += bpf_get_current_pid_tgid() >> 32 == pid;
	return 0;
}

SEC("tp/syscalls/sys_enter_getppid")
int other(void *ctx)
{
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* One program for each kind of hook. Each test switches on those that it needs. */
/* variant cookieless: -DCOOKIELESS */
#include <linux/bpf.h>
#include <linux/ptrace.h>

#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#include "seen.h"

#ifdef COOKIELESS
#define bpf_get_attach_cookie(ctx) 0
#endif

struct seen seen;

static __always_inline int count(void)
{
	if (seen.process && seen.process != bpf_get_current_pid_tgid() >> 32)
		return 0;
	__atomic_fetch_add(&seen.hits, 1, __ATOMIC_RELAXED);
	return 1;
}

#define COUNTS(section, name, result)                                                              \
	SEC("?" section) int name(void *ctx)                                                       \
	{                                                                                          \
		count();                                                                           \
		return result;                                                                     \
	}

#define COUNTS_COOKIES(section, name)                                                              \
	SEC("?" section) int name(void *ctx)                                                       \
	{                                                                                          \
		if (count())                                                                       \
			seen.cookies += bpf_get_attach_cookie(ctx);                                \
		return 0;                                                                          \
	}

COUNTS_COOKIES("kprobe", probe)
COUNTS_COOKIES("kprobe.multi", kprobes)
COUNTS_COOKIES("uprobe.multi", uprobes)
COUNTS_COOKIES("tp", tracepoint)
COUNTS_COOKIES("perf_event", sample)
COUNTS_COOKIES("fentry/null_lseek", fentry)

COUNTS("kprobe/null_lseek", kprobe, 0)
COUNTS("kretprobe/null_lseek", kretprobe, 0)
COUNTS("kprobe.multi/null_l?ee*", kprobe_multi, 0)
COUNTS("kretprobe.multi/null_lseek", kretprobe_multi, 0)
COUNTS("kprobe.session/null_lseek", kprobe_session, 0)
COUNTS("ksyscall/getpgid", ksyscall, 0)
COUNTS("kretsyscall/getpgid", kretsyscall, 0)
COUNTS("uprobe//proc/self/exe:user_function", uprobe, 0)
COUNTS("uprobe.s/libc.so.6:getpgid+0", uprobe_sleepable, 0)
COUNTS("uretprobe/libc.so.6:getpgid", uretprobe, 0)
COUNTS("uprobe.multi//proc/self/exe:user_func*", uprobe_multi, 0)
COUNTS("uretprobe.multi/libc.so.6:getpgid", uretprobe_multi, 0)
COUNTS("uprobe.session/libc.so.6:getpgid", uprobe_session, 0)
COUNTS("tp/syscalls/sys_enter_getpgid", tp, 0)
COUNTS("raw_tp/task_rename", raw_tp, 0)
COUNTS("tp_btf/task_rename", tp_btf, 0)
COUNTS("fexit/null_lseek", fexit, 0)
COUNTS("fsession/null_lseek", fsession, 0)
COUNTS("fmod_ret/security_task_getpgid", fmod_ret, 0)
COUNTS("lsm/task_getpgid", lsm, 0)
COUNTS("iter/bpf_map_elem", iterator, 0)

COUNTS("kprobe/null_lseek+1", bad_offset, 0)
COUNTS("kretprobe/null_lseek+5", bad_return, 0)
COUNTS("kprobe/tcp_*", bad_pattern, 0)
COUNTS("uprobe/libc.so.6", bad_uprobe, 0)
COUNTS("usdt/libc.so.6:name", bad_usdt, 0)
COUNTS("tp/sched:sched_switch", bad_tp, 0)
COUNTS("raw_tp/", bad_raw_tp, 0)

SEC("?tp/syscalls/sys_enter_getpgid")
int reads_too_far(long *ctx)
{
	return ctx[40];
}

SEC("?uretprobe")
int keeps_result(struct pt_regs *ctx)
{
	if (count())
		seen.values[0] = PT_REGS_RC(ctx);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";

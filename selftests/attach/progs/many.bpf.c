/* SPDX-License-Identifier: BSD-2-Clause */
/* Tracing programs for many functions, and sleepable programs on tracepoints. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#include "seen.h"

struct seen seen;

static __always_inline int count(void)
{
	if (seen.process != bpf_get_current_pid_tgid() >> 32)
		return 0;
	__atomic_fetch_add(&seen.hits, 1, __ATOMIC_RELAXED);
	return 1;
}

#define COUNTS(section, name)                                                                      \
	SEC("?" section) int name(void *ctx)                                                       \
	{                                                                                          \
		count();                                                                           \
		return 0;                                                                          \
	}

COUNTS("fentry.multi/null_l?ee*", entries)
COUNTS("fexit.multi/null_lseek and a remark", exits)
COUNTS("fsession.multi/null_lseek", sessions)
COUNTS("fentry.multi.s/__x64_sys_getpgi?", sleeps)
COUNTS("fentry.multi/dummy:dummy_get_stats*", in_module)
COUNTS("fentry.multi/dumm:*", in_no_module)
COUNTS("fentry.multi/", empty)

COUNTS("tp.s/syscalls/sys_enter_getpgid", tp)
COUNTS("raw_tp.s/task_rename", never_sleeps)

SEC("?fentry.multi")
int cookies(void *ctx)
{
	if (count())
		seen.cookies += bpf_get_attach_cookie(ctx);
	return 0;
}

/* Their second argument is the number of the system call. */
#define COUNTS_CALL(section, name)                                                                 \
	SEC("?" section) int name(__u64 *ctx)                                                      \
	{                                                                                          \
		if (ctx[1] == (__u64)seen.values[0])                                               \
			count();                                                                   \
		return 0;                                                                          \
	}

COUNTS_CALL("raw_tp.s/sys_enter", raw_tp)
COUNTS_CALL("tp_btf.s/sys_enter", tp_btf)

char LICENSE[] SEC("license") = "GPL";

/* SPDX-License-Identifier: BSD-2-Clause */
/* Explains an EPERM or EACCES, by finding out what keeps this process from an operation. */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>

#include "base/diag.h"

/* What an operation requires. Combine the values with `|`. */
enum privilege {
	NEEDS_BPF = 1 << 0, /* CAP_BPF */
	NEEDS_PERFMON = 1 << 1, /* CAP_PERFMON */
	NEEDS_NET_ADMIN = 1 << 2, /* CAP_NET_ADMIN */
	NEEDS_SYS_ADMIN = 1 << 3, /* CAP_SYS_ADMIN: opening by ID, and PMU probes on some kernels */
	NEEDS_SYSLOG = 1 << 4, /* CAP_SYSLOG: addresses in kallsyms */
	NEEDS_BPF_CALL = 1 << 5, /* bpf(): unprivileged_bpf_disabled or seccomp can block it */
	NEEDS_PERF_CALL = 1 << 6, /* perf_event_open(): perf_event_paranoid or seccomp, likewise */
	NEEDS_NO_LOCKDOWN = 1 << 7, /* kprobes, tracefs and reading kernel memory */
	NEEDS_LOCKED_MEMORY = 1 << 8, /* making a map or program, where RLIMIT_MEMLOCK applies */
};

static inline bool is_denial(int code)
{
	return code == -EPERM || code == -EACCES;
}

unsigned int privileges_for_map(enum bpf_map_type type, __u32 map_flags);
unsigned int privileges_for_program(enum bpf_prog_type type);

/* Whether this process lacks any of `needs`. */
bool privileges_lacking(unsigned int needs);

/*
 * If the recorded code is a denial, appends its cause and the fix, such as ": this process lacks
 * CAP_BPF and CAP_PERFMON; run it as root...". Any other code is left alone, so this can follow
 * every diag_fail() of a system call. Returns the recorded code.
 */
int diag_privileges(struct diag *diag, unsigned int needs) cold_path;

/*
 * Like diag_privileges(), for any error code. Use it when privileges_lacking() explains some other
 * failure.
 */
int diag_lacking(struct diag *diag, unsigned int needs) cold_path;

/* Whether lockdown hides the kernel's memory, which takes kprobes and some helpers away. */
bool kernel_is_locked_down(void);

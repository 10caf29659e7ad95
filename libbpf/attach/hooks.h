/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Explains why the kernel refused to attach a program. A hook is a kind of attachment. hooks.c
 * knows the program types, kernel version and privileges that each hook requires.
 */
#pragma once

#include "attach/link.h"

enum hook {
	HOOK_PERF_EVENT,
	HOOK_KPROBE,
	HOOK_UPROBE,
	HOOK_TRACEPOINT,
	HOOK_RAW_TRACEPOINT,
	HOOK_KPROBE_MULTI,
	HOOK_KPROBE_SESSION,
	HOOK_UPROBE_MULTI,
	HOOK_UPROBE_SESSION,
	HOOK_USDT,
	HOOK_TRACING,
	HOOK_TRACING_MULTI,
	HOOK_FREPLACE,
	HOOK_ITERATOR,
	HOOK_CGROUP,
	HOOK_NETNS,
	HOOK_SOCKMAP,
	HOOK_XDP,
	HOOK_TCX,
	HOOK_NETKIT,
	HOOK_NETFILTER,
	HOOK_STRUCT_OPS,
};

/*
 * Adds a cause to the failure that is already in `diag`: the kernel is too old, a privilege is
 * missing, or the meaning of the error code for this hook.
 */
int hook_explain(struct diag *diag, enum hook hook) cold_path;

/*
 * Returns `result`, the outcome of an attach call. If that is -EINVAL or -EBADF and the program
 * cannot suit the hook, replaces the message in `diag` with one that says why.
 */
int hook_blame_program(enum hook hook, const struct bpf_program *prog, int result,
		       struct diag *diag);

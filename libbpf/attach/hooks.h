/* SPDX-License-Identifier: BSD-2-Clause */
/* What each kind of attachment takes, so that the kernel's refusal can be put into words. */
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

/* Adds the cause to a recorded refusal: an old kernel, a privilege, or what the code means here. */
int hook_explain(struct diag *diag, enum hook hook) cold_path;

/* Passes `result` on. If the kernel refused and the program is of the wrong type, says that. */
int hook_blame_program(enum hook hook, const struct bpf_program *prog, int result,
		       struct diag *diag);

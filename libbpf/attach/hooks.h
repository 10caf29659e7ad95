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
 * Each adds a cause to a recorded refusal. The first does so, and returns true, only if the kernel
 * lacks this kind or the process a privilege. The second goes on to what the code means here.
 */
bool hook_explain_unavailable(struct diag *diag, enum hook hook) cold_path;
int hook_explain(struct diag *diag, enum hook hook) cold_path;

/* Passes `result` on. If the kernel refused and the program is of the wrong type, says that. */
int hook_blame_program(enum hook hook, const struct bpf_program *prog, int result,
		       struct diag *diag);

/* The body of a public function: calls `attach(link, prog, ..., diag)` on a new link. */
#define NEW_LINK(attach, prog, ...)                                                                \
	({                                                                                         \
		DIAG(diag_);                                                                       \
		struct bpf_link *link_ = require_loaded(prog, &diag_) ? NULL : link_new(&diag_);   \
                                                                                                   \
		link_result(link_, prog,                                                           \
			    link_ ? attach(link_, prog, __VA_ARGS__, &diag_) : diag_.code,         \
			    &diag_);                                                               \
	})

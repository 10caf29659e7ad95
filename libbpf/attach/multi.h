/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Creates the kernel's multi links, each of which holds many kprobes, uprobes or fentry probes.
 * Like perf.h, these functions take a program's descriptor, so trace/ can use them too. Each adds
 * one part to the link.
 */
#pragma once

#include "attach/link.h"

struct multi_attachment {
	int prog_fd; /* loaded with the attach type of a multi-probe or of a session */
	size_t count;
	const __u64 *cookies; /* one for each probe, or NULL */
	bool on_return, session;
};

/* Give the functions either as `names` or as `addresses`, and pass NULL for the other. */
int attach_kprobe_multi(struct bpf_link *link, const struct multi_attachment *how,
			const char *const *names, const unsigned long *addresses,
			struct diag *diag);

struct uprobe_sites {
	const char *path;
	const unsigned long *offsets;
	const unsigned long *semaphores; /* or NULL */
	pid_t pid; /* 0 is the caller, and -1 every process */
};

int attach_uprobe_multi(struct bpf_link *link, const struct multi_attachment *how,
			const struct uprobe_sites *places, struct diag *diag);

/*
 * `btf_ids` are the functions' IDs in the BTF that the program was loaded for: that of vmlinux, or
 * that of the module in its attach_btf_obj_fd. `type` is the program's attach type, one of
 * BPF_TRACE_{FENTRY,FEXIT,FSESSION}_MULTI, and `on_return` and `session` are ignored. If ftrace
 * cannot hook one of the functions, the whole call fails with -ENOENT.
 */
int attach_tracing_multi(struct bpf_link *link, const struct multi_attachment *how,
			 enum bpf_attach_type type, const __u32 *btf_ids, struct diag *diag);

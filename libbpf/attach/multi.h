/* SPDX-License-Identifier: BSD-2-Clause */
/* One kernel link for many probes. Each call that succeeds adds one part to the link. */
#pragma once

#include "attach/link.h"

struct multi_attachment {
	int prog_fd; /* loaded with the attach type of a multi-probe or of a session */
	size_t count;
	const __u64 *cookies; /* or NULL */
	bool on_return, session;
};

/* By `names` or by `addresses`; the other is NULL. */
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
 * By the functions' IDs in the BTF that the program was loaded for: vmlinux, or the module of its
 * attach_btf_obj_fd. `type` is the program's own, one of BPF_TRACE_{FENTRY,FEXIT,FSESSION}_MULTI,
 * and stands in for `on_return` and `session`. One function that ftrace cannot hook fails all of
 * them, with -ENOENT.
 */
int attach_tracing_multi(struct bpf_link *link, const struct multi_attachment *how,
			 enum bpf_attach_type type, const __u32 *btf_ids, struct diag *diag);

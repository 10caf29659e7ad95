/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The attach functions that automatic.c calls for a section name. Each takes the arguments of the
 * public bpf_program__attach_*() function of its kind, and adds parts to `link`. The program must
 * be loaded. A failure is recorded in `diag` and is not logged.
 */
#pragma once

#include "attach/link.h"

int attach_kprobe(struct bpf_link *link, const struct bpf_program *prog, const char *function,
		  const struct bpf_kprobe_opts *opts, struct diag *diag);
int attach_syscall(struct bpf_link *link, const struct bpf_program *prog, const char *name,
		   const struct bpf_ksyscall_opts *opts, struct diag *diag);
int attach_kernel_functions(struct bpf_link *link, const struct bpf_program *prog,
			    const char *pattern, const struct bpf_kprobe_multi_opts *opts,
			    struct diag *diag);

/* A program or library, and the process in which to probe it. A PID of -1 means every process. */
struct user_target {
	const char *path;
	pid_t pid;
};

int attach_uprobe(struct bpf_link *link, const struct bpf_program *prog, struct user_target target,
		  size_t offset, const struct bpf_uprobe_opts *opts, struct diag *diag);
int attach_user_functions(struct bpf_link *link, const struct bpf_program *prog,
			  struct user_target target, const char *pattern,
			  const struct bpf_uprobe_multi_opts *opts, struct diag *diag);

struct usdt_name {
	const char *provider, *name;
};

int attach_usdt(struct bpf_link *link, const struct bpf_program *prog, struct user_target target,
		struct usdt_name probe, const struct bpf_usdt_opts *opts, struct diag *diag);

int attach_named_tracepoint(struct bpf_link *link, const struct bpf_program *prog,
			    const char *group, const char *name,
			    const struct bpf_tracepoint_opts *opts, struct diag *diag);
int attach_raw_tracepoint(struct bpf_link *link, const struct bpf_program *prog, const char *name,
			  const struct bpf_raw_tracepoint_opts *opts, struct diag *diag);
int attach_tracing(struct bpf_link *link, const struct bpf_program *prog,
		   const struct bpf_trace_opts *opts, struct diag *diag);
int attach_traced_functions(struct bpf_link *link, const struct bpf_program *prog,
			    const char *pattern, const struct bpf_tracing_multi_opts *opts,
			    struct diag *diag);
int attach_iterator(struct bpf_link *link, const struct bpf_program *prog,
		    const struct bpf_iter_attach_opts *opts, struct diag *diag);

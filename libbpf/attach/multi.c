/* SPDX-License-Identifier: BSD-2-Clause */
/* One kernel link for many probes. */
#include "attach/multi.h"

#include <bpf/bpf.h>

#include "attach/hooks.h"
#include "base/process.h"
#include "kernel/explain_function.h"

/* The kernel's count has 32 bits, and it refuses one as large as that. */
static __u32 count_of(const struct multi_attachment *how)
{
	return MIN((uint64_t)how->count, UINT32_MAX);
}

static cold_path int explain_kprobes(struct diag *diag, int code,
				     const struct multi_attachment *how, const char *const *names)
{
	enum hook hook = how->session ? HOOK_KPROBE_SESSION : HOOK_KPROBE_MULTI;
	const char *name = NULL;

	if (names && (code == -ESRCH || how->count == 1))
		name = kernel_function_at_fault(names, how->count);
	if (name)
		diag_fail(diag, code, "cannot probe '%s'", name);
	else
		diag_fail(diag, code, "cannot probe %zu function%s", how->count,
			  how->count == 1 ? "" : "s");
	if (code != -ESRCH)
		return hook_explain(diag, hook);
	if (!name || !explanation_is_affordable() || !kernel_function_explain(diag, name))
		diag_because(diag,
			     "each name must be one that ftrace can hook, and be listed once");
	return code;
}

int attach_kprobe_multi(struct bpf_link *link, const struct multi_attachment *how,
			const char *const *names, const unsigned long *addresses, struct diag *diag)
{
	LIBBPF_OPTS(bpf_link_create_opts, options);
	int fd;

	options.kprobe_multi.flags = how->on_return ? BPF_F_KPROBE_MULTI_RETURN : 0;
	options.kprobe_multi.cnt = count_of(how);
	options.kprobe_multi.syms = (const char **)names;
	options.kprobe_multi.addrs = addresses;
	options.kprobe_multi.cookies = how->cookies;
	fd = bpf_link_create(how->prog_fd, 0,
			     how->session ? BPF_TRACE_KPROBE_SESSION : BPF_TRACE_KPROBE_MULTI,
			     &options);
	return fd < 0 ? explain_kprobes(diag, fd, how, names) : link_add_fd(link, fd, diag);
}

int attach_uprobe_multi(struct bpf_link *link, const struct multi_attachment *how,
			const struct uprobe_places *places, struct diag *diag)
{
	LIBBPF_OPTS(bpf_link_create_opts, options);
	int fd;

	options.uprobe_multi.flags = how->on_return ? BPF_F_UPROBE_MULTI_RETURN : 0;
	options.uprobe_multi.cnt = count_of(how);
	options.uprobe_multi.path = places->path;
	options.uprobe_multi.offsets = places->offsets;
	options.uprobe_multi.ref_ctr_offsets = places->semaphores;
	options.uprobe_multi.cookies = how->cookies;
	/* To the kernel, 0 is every process. */
	options.uprobe_multi.pid = places->pid < 0 ? 0 : places->pid ?: process_id();
	fd = bpf_link_create(how->prog_fd, 0,
			     how->session ? BPF_TRACE_UPROBE_SESSION : BPF_TRACE_UPROBE_MULTI,
			     &options);
	if (fd >= 0)
		return link_add_fd(link, fd, diag);
	diag_fail(diag, fd, "cannot probe '%s'", places->path);
	return hook_explain(diag, how->session ? HOOK_UPROBE_SESSION : HOOK_UPROBE_MULTI);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Creates multi-kprobe, multi-uprobe and tracing multi links, and explains their failures. */
#include "attach/multi.h"

#include <bpf/bpf.h>

#include "attach/hooks.h"
#include "base/process.h"
#include "elf/process_view.h"
#include "kernel/explain_function.h"
#include "kernel/pmu.h"
#include "kernel/version.h"

/*
 * The kernel's count has 32 bits. A larger count must not wrap around, so it becomes UINT32_MAX,
 * which the kernel refuses.
 */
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

/*
 * For a link that is limited to one process, the kernel inserts breakpoints into the memory of the
 * process's first thread. If that thread has exited, it inserts none. Perf events on a living
 * thread, with no program attached, make it insert them.
 */
static int plant_breakpoints(struct bpf_link *link, size_t count, const struct uprobe_sites *places,
			     pid_t thread, struct diag *diag)
{
	struct probe_pmu pmu;

	/* Before Linux 6.12, the link would also ignore hits in the other threads. */
	if (kernel_version() < LINUX(6, 12))
		return diag_fail(
			diag, -EOPNOTSUPP,
			"cannot probe a process whose first thread has exited: a multi-uprobe link can from Linux 6.12; attach single uprobes");
	if (!link_helpers(link, "puts its breakpoints into the process", diag) ||
	    probe_pmu_find(&pmu, true, diag))
		return diag->code;
	for (size_t i = 0; i < count; i++) {
		scoped(link_part_release) struct link_part part = LINK_PART_EMPTY;
		struct probe_site point = { .name = places->path,
					    .offset = places->offsets[i],
					    .semaphore =
						    places->semaphores ? places->semaphores[i] : 0,
					    .user = true };

		part.perf_fd = probe_pmu_open(&pmu, &point, thread);
		if (part.perf_fd < 0)
			return diag_system(diag, part.perf_fd,
					   "cannot probe a process whose first thread has exited");
		if (link_add(link->helpers, &part, diag))
			return diag->code;
	}
	return 0;
}

int attach_uprobe_multi(struct bpf_link *link, const struct multi_attachment *how,
			const struct uprobe_sites *places, struct diag *diag)
{
	LIBBPF_OPTS(bpf_link_create_opts, options);
	/*
	 * The API uses -1 for every process and 0 for the caller. The kernel uses 0 for every
	 * process.
	 */
	pid_t pid = places->pid < 0 ? 0 : places->pid ?: process_id();
	pid_t thread = pid ? process_live_thread(pid) : 0;
	char name[PATH_MAX];
	int fd;

	if (thread < 0)
		return diag_system(diag, thread, "cannot look into process %d", pid);
	options.uprobe_multi.flags = how->on_return ? BPF_F_UPROBE_MULTI_RETURN : 0;
	options.uprobe_multi.cnt = count_of(how);
	options.uprobe_multi.path = places->path;
	options.uprobe_multi.offsets = places->offsets;
	options.uprobe_multi.ref_ctr_offsets = places->semaphores;
	options.uprobe_multi.cookies = how->cookies;
	options.uprobe_multi.pid = pid;
	fd = bpf_link_create(how->prog_fd, 0,
			     how->session ? BPF_TRACE_UPROBE_SESSION : BPF_TRACE_UPROBE_MULTI,
			     &options);
	if (fd < 0) {
		diag_fail(diag, fd, "cannot probe '%s'", path_known_name(places->path, name));
		return hook_explain(diag, how->session ? HOOK_UPROBE_SESSION : HOOK_UPROBE_MULTI);
	}
	if (link_add_fd(link, fd, diag))
		return diag->code;
	return thread == pid ? 0 : plant_breakpoints(link, how->count, places, thread, diag);
}

int attach_tracing_multi(struct bpf_link *link, const struct multi_attachment *how,
			 enum bpf_attach_type type, const __u32 *btf_ids, struct diag *diag)
{
	LIBBPF_OPTS(bpf_link_create_opts, options);
	int fd;

	options.tracing_multi.cnt = count_of(how);
	options.tracing_multi.ids = btf_ids;
	options.tracing_multi.cookies = how->cookies;
	fd = bpf_link_create(how->prog_fd, 0, type, &options);
	if (fd >= 0)
		return link_add_fd(link, fd, diag);
	diag_fail(diag, fd, "cannot attach to %zu function%s", how->count,
		  how->count == 1 ? "" : "s");
	return hook_explain(diag, HOOK_TRACING_MULTI);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Which processes an object's programs run in, and following processes as they fork. */
#include <bpf/bpf.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/process.h"
#include "load/probes.h"
#include "probe/types.h"

#define OWN_NAMESPACE "/proc/self/ns/pid"
#define FORK_TRACEPOINT "sched_process_fork"

/* Fixed by the kernel's ABI. */
#define INITIAL_PID_NAMESPACE 0xeffffffcU

int make_process_filter(struct load *load, struct object_probes *probes)
{
	struct process_filter *filter = &probes->filter;
	const struct map_definition bitmap = { .type = BPF_MAP_TYPE_ARRAY,
					       .key_size = sizeof(uint32_t),
					       .value_size = FOLLOWED_MAP_SIZE,
					       .max_entries = 1,
					       .map_flags = BPF_F_MMAPABLE };
	struct stat namespace;
	int err = stat(OWN_NAMESPACE, &namespace) ? -errno : 0;

	if (is_shortage(err))
		return diag_system(load->diag, err, "cannot read " OWN_NAMESPACE);
	/* Inside the kernel, a device's minor number has 20 bits. */
	if (!err && namespace.st_ino != INITIAL_PID_NAMESPACE) {
		filter->namespace.device = major(namespace.st_dev) << 20 | minor(namespace.st_dev);
		filter->namespace.inode = namespace.st_ino;
	}
	filter->excluded = probes->options.scope == GRAFT_SCOPE_ALL ? 0 : process_id();
	filter->followed_map = NO_INDEX;
	if (probes->options.scope != GRAFT_SCOPE_FOLLOWED)
		return 0;
	if (!probes->followed)
		probes->followed = object_add_hidden_map(load->object, "graft.followed", &bitmap);
	if (!probes->followed)
		return diag_no_memory(load->diag);
	filter->followed_map = probes->followed->index;
	return 0;
}

static int find_tgid_offset(struct load *load)
{
	struct suggestion unused = suggestion_for("");
	struct kernel_type task;
	struct type_part tgid;
	int found = kernel_types_find(&load->backend->types, "vmlinux", "task_struct",
				      BTF_KIND_STRUCT, &task, load->diag);

	if (found < 0)
		return found;
	if (!found || !type_find_member(type_from_btf(task.btf, task.id), "tgid", &tgid, &unused))
		return diag_fail(load->diag, -ESRCH, "the kernel's BTF lacks struct task_struct");
	return (int)(tgid.bit_offset / 8);
}

static int attach_fork_hook(struct load *load, struct object_probes *probes)
{
	LIBBPF_OPTS(bpf_prog_load_opts, options, .token_fd = object_token(load->object));
	int offset = find_tgid_offset(load);
	auto_close int program = -1;
	struct function *hook;

	if (offset < 0)
		return offset;
	hook = fork_hook_make(&probes->filter, offset, &load->arena);
	if (!hook)
		return diag_no_memory(load->diag);
	vector_for_each(reference, &hook->references) {
		struct bpf_insn *insn = &hook->insns[reference->insn];

		insn[0].src_reg = BPF_PSEUDO_MAP_VALUE;
		insn[0].imm = probes->followed->fd;
		insn[1].imm = (int32_t)reference->offset;
	}
	options.prog_flags = options.token_fd ? BPF_F_TOKEN_FD : 0;
	program = bpf_prog_load(BPF_PROG_TYPE_RAW_TRACEPOINT, "graft_follow", READY_MADE_LICENSE,
				hook->insns, hook->insn_count, &options);
	probes->fork_hook =
		program < 0 ? program : bpf_raw_tracepoint_open(FORK_TRACEPOINT, program);
	if (probes->fork_hook < 0)
		return diag_system(load->diag, probes->fork_hook,
				   "cannot attach to " FORK_TRACEPOINT);
	return 0;
}

int follow_forks(struct load *load)
{
	struct object_probes *probes = probes_if_any(load->object);

	if (probes && probes->followed && attach_fork_hook(load, probes))
		return diag_within(load->diag, "cannot follow processes");
	return 0;
}

/* Through memory, as the fork hook may be changing the same word. */
static int follow(const struct object_probes *probes, pid_t pid, struct diag *diag)
{
	uint32_t bit = (uint32_t)pid + (probes->filter.namespace.inode ? PID_LIMIT : 0);
	size_t page_size = getpagesize(), byte = bit / 8;
	_Atomic uint32_t *page = mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_SHARED,
				      probes->followed->fd, (off_t)(byte - byte % page_size));

	if (page == MAP_FAILED)
		return diag_system(diag, -errno, "cannot follow process %d", pid);
	atomic_fetch_or(&page[byte % page_size / sizeof(*page)], UINT32_C(1) << bit % 32);
	munmap((void *)page, page_size);
	return 0;
}

int graft_object__follow(struct bpf_object *obj, pid_t pid)
{
	const struct object_probes *probes = probes_if_any(obj);
	DIAG(diag);

	if (!probes || probes->fork_hook < 0 || probes->followed->fd < 0)
		return report_failure(
			-EINVAL,
			"cannot follow process %d: load the object with GRAFT_SCOPE_FOLLOWED first",
			pid);
	if (pid <= 0 || pid >= PID_LIMIT || (kill(pid, 0) && errno == ESRCH))
		return report_failure(-ESRCH, "cannot follow process %d: there is no such process",
				      pid);
	return diag_result(&diag, follow(probes, pid, &diag));
}

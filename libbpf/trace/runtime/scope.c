/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Implements an object's scope: which processes its programs run in. It creates the filter's maps,
 * and attaches the hooks that update them when processes fork and exec. codegen/emit_filter.c
 * generates the filter and the hooks.
 */
#include <bpf/bpf.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/process.h"
#include "base/text.h"
#include "insn/insn.h"
#include "kernel/pmu.h"
#include "kernel/tracepoints.h"
#include "trace/runtime/state.h"
#include "sys/perf.h"

#define FORK_TRACEPOINT "sched_process_fork"

/*
 * An exec renames its task as soon as it can no longer fail. sched_process_exec would be too late:
 * a user's probe on that tracepoint could run before our hook, and so miss the exec.
 */
#define EXEC_TRACEPOINT "task_rename"

int make_process_filter(struct load *load, struct object_probes *probes)
{
	struct process_filter *filter = &probes->filter;
	struct map_definition bitmap = array_of(BPF_MAP_TYPE_ARRAY, 1, FOLLOWED_MAP_SIZE);

	if (pid_namespace_describe(load, &probes->arena, &filter->namespace))
		return load->diag->code;
	if (probes->options.scope == GRAFT_SCOPE_ALL)
		return 0;
	filter->excluded = process_id();
	if (need_hidden_map(load, &probes->held, &filter->held, "graft.held",
			    array_of(BPF_MAP_TYPE_ARRAY, 1, sizeof(uint64_t))))
		return load->diag->code;
	if (probes->options.scope != GRAFT_SCOPE_FOLLOWED)
		return 0;
	bitmap.map_flags = BPF_F_MMAPABLE;
	return need_hidden_map(load, &probes->followed, &filter->followed, "graft.followed",
			       bitmap);
}

int load_generated(const struct bpf_object *object, enum bpf_prog_type type, const char *name,
		   const struct function *code, struct diag *diag)
{
	LIBBPF_OPTS(bpf_prog_load_opts, options, .token_fd = object_token(object));
	int fd;

	vector_for_each(reference, &code->references) {
		struct bpf_insn *insn = &code->insns[reference->insn];

		insn[0].src_reg = BPF_PSEUDO_MAP_VALUE;
		insn[0].imm = object->maps.items[reference->target]->fd;
		insn[1].imm = (int32_t)reference->offset;
	}
	options.prog_flags = options.token_fd ? BPF_F_TOKEN_FD : 0;
	fd = bpf_prog_load(type, name, OWN_LICENSE, code->insns, code->insn_count, &options);
	return fd < 0 ? diag_system(diag, fd, "cannot load the program '%s'", name) : fd;
}

/* Loads and attaches a hook. Returns the descriptor that keeps it attached. */
static int attach_raw_hook(const struct bpf_object *object, const char *tracepoint,
			   const struct function *code, struct diag *diag)
{
	auto_close int program =
		load_generated(object, BPF_PROG_TYPE_RAW_TRACEPOINT, "graft_scope", code, diag);
	int link;

	if (program < 0)
		return program;
	link = bpf_raw_tracepoint_open(tracepoint, program);
	return link < 0 ? diag_system(diag, link, "cannot attach to %s", tracepoint) : link;
}

/* The raw tracepoint passes the child's task_struct, in which BTF gives the offset of the PID. */
static int hook_forks_by_btf(struct load *load, const struct process_filter *filter,
			     uint32_t pid_offset)
{
	struct arena *arena = &load->arena;
	const struct expression *task = expression_field(arena, sizeof(uint64_t), sizeof(uint64_t));
	const struct expression *child = expression_load(
		arena, expression_with(arena, EXPRESSION_ADD, task, pid_offset), sizeof(pid_t));
	const struct function *code;

	if (!expression_is_known(child))
		return diag_no_memory(load->diag);
	return fork_hook_make(filter, child, arena, &code, load->diag)
		       ?: attach_raw_hook(load->object, FORK_TRACEPOINT, code, load->diag);
}

/*
 * Without BTF, reads the PID from the tracepoint's record. This needs tracefs and is slower to
 * detach.
 */
static int hook_forks_by_record(struct load *load, const struct process_filter *filter)
{
	const struct expression *child = NULL;
	auto_close int program = -1, event = -1;
	struct tracepoint_format format;
	const struct function *code;
	int err;

	if (tracepoint_format_read("sched", FORK_TRACEPOINT, &load->arena, &format, load->diag))
		return load->diag->code;
	for (size_t i = 0; i < format.field_count; i++)
		if (text_equal(format.fields[i].name, "child_pid"))
			child = expression_field(&load->arena, format.fields[i].offset,
						 sizeof(pid_t));
	if (!child)
		return diag_fail(load->diag, -ENOENT, FORK_TRACEPOINT " has no field 'child_pid'");
	if (!expression_is_known(child))
		return diag_no_memory(load->diag);
	program = fork_hook_make(filter, child, &load->arena, &code, load->diag)
			  ?: load_generated(load->object, BPF_PROG_TYPE_TRACEPOINT, "graft_scope",
					    code, load->diag);
	if (program < 0)
		return program;
	event = trace_event_open(format.id, -1);
	err = event < 0 ? event : sys_perf_event_set_program(event, program);
	return err ? diag_system(load->diag, err, "cannot attach to " FORK_TRACEPOINT)
		   : take_fd(&event);
}

int follow_forks(struct load *load)
{
	static const struct kernel_member task_pid = { "task_struct", "pid" };
	struct object_probes *probes = probes_if_any(load->object);
	uint32_t pid_offset;
	int result;

	if (!probes || !probes->followed)
		return 0;
	result = kernel_member_offsets(load, &task_pid, 1, &pid_offset);
	if (result >= 0)
		result = result ? hook_forks_by_btf(load, &probes->filter, pid_offset)
				: hook_forks_by_record(load, &probes->filter);
	if (result < 0)
		return diag_within(load->diag, "cannot follow processes");
	probes->fork_hook = result;
	return 0;
}

int check_process(const struct object_probes *probes, pid_t pid, struct diag *diag)
{
	const struct pid_namespace *namespace = &probes->filter.namespace;
	struct stat file;
	char path[64];

	if (pid <= 0 || pid >= PID_LIMIT || (kill(pid, 0) && errno == ESRCH))
		return diag_fail(diag, -ESRCH, "cannot follow process %d: there is no such process",
				 pid);
	snprintf(path, sizeof(path), "/proc/%d/ns/pid", pid);
	if (!namespace->inode || namespace->nested_ids || stat(path, &file) ||
	    file.st_ino == namespace->inode)
		return 0;
	return diag_fail(diag, -EOPNOTSUPP,
			 "cannot follow process %d: it is in a PID namespace below this one, and "
			 "seeing into that takes the kernel's BTF; trace it from the host",
			 pid);
}

/*
 * Sets the process's bit atomically through mmap(), as the fork hook may be changing the same word.
 */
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
	return diag_result(&diag, check_process(probes, pid, &diag) ?: follow(probes, pid, &diag));
}

static int hold(struct bpf_object *object, struct object_probes *probes, pid_t pid,
		struct diag *diag)
{
	const uint64_t held = (uint64_t)pid + 1;
	const struct function *code;
	const uint32_t key = 0;
	int err;

	if (probes->exec_hook < 0)
		probes->exec_hook = exec_hook_make(&probes->filter, &probes->arena, &code, diag)
					    ?: attach_raw_hook(object, EXEC_TRACEPOINT, code, diag);
	if (probes->exec_hook < 0)
		return probes->exec_hook;
	err = bpf_map_update_elem(probes->held->fd, &key, &held, BPF_ANY);
	return err ? diag_system(diag, err, "cannot ignore process %d", pid) : 0;
}

int graft_object__ignore_until_exec(struct bpf_object *obj, pid_t pid)
{
	struct object_probes *probes = probes_if_any(obj);
	DIAG(diag);

	if (!probes || !probes->held || probes->held->fd < 0)
		return report_failure(
			-EINVAL, "cannot ignore process %d: load the object with a scope first",
			pid);
	return diag_result(&diag,
			   check_process(probes, pid, &diag) ?: hold(obj, probes, pid, &diag));
}

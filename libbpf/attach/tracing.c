/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches raw tracepoints, and the programs whose target was fixed by BTF ID when they were
 * loaded: fentry, fexit, LSM, freplace and iterators.
 */
#include <bpf/bpf.h>

#include "attach/hooks.h"
#include "attach/kinds.h"
#include "base/file.h"
#include "base/options.h"
#include "kernel/tracepoints.h"
#include "load/targets.h"
#include "object/object.h"

int attach_raw_tracepoint(struct bpf_link *link, const struct bpf_program *prog, const char *name,
			  const struct bpf_raw_tracepoint_opts *opts, struct diag *diag)
{
	LIBBPF_OPTS(bpf_raw_tp_opts, request, .tp_name = name);
	struct bpf_raw_tracepoint_opts options;
	int fd;

	if (options_read(&options, opts, cookie, diag))
		return diag->code;
	request.cookie = options.cookie;
	fd = bpf_raw_tracepoint_open_opts(program_fd(prog), &request);
	if (fd >= 0)
		return link_add_fd(link, fd, diag);
	diag_fail(diag, fd, "cannot attach to raw tracepoint '%s'", name ?: "(null)");
	if (fd == -ENOENT && name)
		return diag_negative(tracepoint_explain_missing(diag, NULL, name));
	return hook_blame_program(HOOK_RAW_TRACEPOINT, prog,
				  hook_explain(diag, HOOK_RAW_TRACEPOINT), diag);
}

struct bpf_link *bpf_program__attach_raw_tracepoint_opts(const struct bpf_program *prog,
							 const char *tp_name,
							 struct bpf_raw_tracepoint_opts *opts)
{
	return NEW_LINK(attach_raw_tracepoint, prog, tp_name, opts);
}

struct bpf_link *bpf_program__attach_raw_tracepoint(const struct bpf_program *prog,
						    const char *tp_name)
{
	return bpf_program__attach_raw_tracepoint_opts(prog, tp_name, NULL);
}

/*
 * If the BPF LSM is built in but not enabled, the kernel attaches an LSM program and never runs it.
 * Report that as an error.
 */
static int require_lsm(struct diag *diag)
{
	char active[256];
	ssize_t length = file_read_text("/sys/kernel/security/lsm", active, sizeof(active));

	if (is_shortage((int)length))
		return diag_system(diag, (int)length, "cannot list the security modules");
	if (length <= 0 || strstr(active, "bpf"))
		return 0;
	return diag_fail(
		diag, -EOPNOTSUPP,
		"cannot attach: the BPF security module is off, so the program would never run; boot with lsm=%s,bpf",
		active);
}

int attach_tracing(struct bpf_link *link, const struct bpf_program *prog,
		   const struct bpf_trace_opts *opts, struct diag *diag)
{
	LIBBPF_OPTS(bpf_link_create_opts, request);
	struct bpf_trace_opts options;
	int fd;

	if (options_read(&options, opts, cookie, diag) ||
	    (prog->type == BPF_PROG_TYPE_LSM && require_lsm(diag)))
		return diag->code;
	request.tracing.cookie = options.cookie;
	fd = bpf_link_create(program_fd(prog), 0, prog->expected_attach_type, &request);
	if (fd < 0) {
		diag_fail(diag, fd, "cannot attach to '%s'", prog->section_name);
		return hook_blame_program(HOOK_TRACING, prog, hook_explain(diag, HOOK_TRACING),
					  diag);
	}
	return link_add_fd(link, fd, diag);
}

struct bpf_link *bpf_program__attach_trace_opts(const struct bpf_program *prog,
						const struct bpf_trace_opts *opts)
{
	return NEW_LINK(attach_tracing, prog, opts);
}

struct bpf_link *bpf_program__attach_trace(const struct bpf_program *prog)
{
	return bpf_program__attach_trace_opts(prog, NULL);
}

struct bpf_link *bpf_program__attach_lsm(const struct bpf_program *prog)
{
	return bpf_program__attach_trace_opts(prog, NULL);
}

static int attach_replacement(struct bpf_link *link, const struct bpf_program *prog, int target_fd,
			      const char *function, struct diag *diag)
{
	LIBBPF_OPTS(bpf_link_create_opts, request);
	int id, fd;

	if (!target_fd != !function)
		return diag_fail(
			diag, -EINVAL,
			"cannot attach: give both a target program and a function, or neither");
	if (prog->type != BPF_PROG_TYPE_EXT)
		return hook_blame_program(HOOK_FREPLACE, prog, -EINVAL, diag);
	if (!target_fd)
		return attach_tracing(link, prog, NULL, diag);
	id = target_in_program(prog->object, target_fd, function, diag);
	if (id < 0)
		return id;
	request.target_btf_id = id;
	fd = bpf_link_create(program_fd(prog), target_fd, prog->expected_attach_type, &request);
	if (fd >= 0)
		return link_add_fd(link, fd, diag);
	diag_fail(diag, fd, "cannot replace '%s'", function);
	return hook_explain(diag, HOOK_FREPLACE);
}

struct bpf_link *bpf_program__attach_freplace(const struct bpf_program *prog, int target_fd,
					      const char *attach_func_name)
{
	return NEW_LINK(attach_replacement, prog, target_fd, attach_func_name);
}

int attach_iterator(struct bpf_link *link, const struct bpf_program *prog,
		    const struct bpf_iter_attach_opts *opts, struct diag *diag)
{
	LIBBPF_OPTS(bpf_link_create_opts, request);
	struct bpf_iter_attach_opts options;
	int fd;

	if (options_read(&options, opts, link_info_len, diag))
		return diag->code;
	request.iter_info = options.link_info;
	request.iter_info_len = options.link_info_len;
	fd = bpf_link_create(program_fd(prog), 0, BPF_TRACE_ITER, &request);
	if (fd >= 0)
		return link_add_fd(link, fd, diag);
	diag_fail(diag, fd, "cannot attach to '%s'", prog->section_name);
	return hook_blame_program(HOOK_ITERATOR, prog, hook_explain(diag, HOOK_ITERATOR), diag);
}

struct bpf_link *bpf_program__attach_iter(const struct bpf_program *prog,
					  const struct bpf_iter_attach_opts *opts)
{
	return NEW_LINK(attach_iterator, prog, opts);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches kprobes to kernel functions and system calls. A single kprobe goes through a perf event
 * (perf.h), and a list or a pattern through one multi-kprobe link (multi.h).
 */
#include <stdio.h>

#include "attach/hooks.h"
#include "attach/kinds.h"
#include "attach/multi.h"
#include "attach/perf.h"
#include "base/options.h"
#include "base/text.h"
#include "kernel/explain_function.h"
#include "kernel/traceable.h"
#include "object/object.h"

int attach_kprobe(struct bpf_link *link, const struct bpf_program *prog, const char *function,
		  const struct bpf_kprobe_opts *opts, struct diag *diag)
{
	struct probe_site point = { .name = function };
	struct bpf_kprobe_opts options;
	struct perf_attachment how;

	if (options_read(&options, opts, attach_mode, diag))
		return diag->code;
	if (!function && !options.offset)
		return diag_fail(
			diag, -EINVAL,
			"cannot attach: give a function, or else an address as the offset");
	point.offset = options.offset;
	point.on_return = options.retprobe;
	how = perf_attachment_for(prog, options.bpf_cookie);
	how.mode = options.attach_mode;
	how.needs_pmu = !function;
	return hook_blame_program(HOOK_KPROBE, prog, attach_point(link, &how, &point, diag), diag);
}

struct bpf_link *bpf_program__attach_kprobe_opts(const struct bpf_program *prog,
						 const char *func_name,
						 const struct bpf_kprobe_opts *opts)
{
	return NEW_LINK(attach_kprobe, prog, func_name, opts);
}

struct bpf_link *bpf_program__attach_kprobe(const struct bpf_program *prog, bool retprobe,
					    const char *func_name)
{
	LIBBPF_OPTS(bpf_kprobe_opts, options, .retprobe = retprobe);

	return bpf_program__attach_kprobe_opts(prog, func_name, &options);
}

/*
 * Words the failure in terms of the system call, because the caller never wrote the name of the
 * kernel function behind it.
 */
static cold_path int explain_syscall(struct diag *diag, const char *prefix, const char *name)
{
	DIAG(better);

	diag_fail(&better, diag->code, "cannot probe the system call '%s'", name);
	if (explanation_is_affordable() && kernel_syscall_explain(&better, prefix, name))
		*diag = better;
	return diag->code;
}

int attach_syscall(struct bpf_link *link, const struct bpf_program *prog, const char *name,
		   const struct bpf_ksyscall_opts *opts, struct diag *diag)
{
	struct bpf_ksyscall_opts options;
	struct perf_attachment how;
	char function[128];
	struct probe_site point = { .name = function };
	const char *prefix;
	int wrapped, err;

	if (options_read(&options, opts, retprobe, diag))
		return diag->code;
	if (!name)
		return diag_fail(diag, -EINVAL, "cannot attach: the system call's name is NULL");
	wrapped = kernel_check(&prog->object->features, FEATURE_SYSCALL_WRAPPER, diag);
	if (wrapped < 0)
		return wrapped;
	prefix = wrapped && kernel_syscall_prefix() ? kernel_syscall_prefix() : "__se_sys_";
	snprintf(function, sizeof(function), "%s%s", prefix, name);
	point.on_return = options.retprobe;
	how = perf_attachment_for(prog, options.bpf_cookie);
	err = attach_point_tersely(link, &how, &point, diag);
	if (err == -ENOENT)
		return explain_syscall(diag, prefix, name);
	return hook_blame_program(HOOK_KPROBE, prog, err, diag);
}

struct bpf_link *bpf_program__attach_ksyscall(const struct bpf_program *prog,
					      const char *syscall_name,
					      const struct bpf_ksyscall_opts *opts)
{
	return NEW_LINK(attach_syscall, prog, syscall_name, opts);
}

/* Returns what is wrong with this combination of options, or NULL. */
static const char *fault_in_choice(const char *pattern, const struct bpf_kprobe_multi_opts *options)
{
	if (options->retprobe && options->session)
		return "a session sees returns anyway, so it excludes retprobe";
	if (pattern && (options->syms || options->addrs || options->cookies || options->cnt))
		return "a pattern excludes syms, addrs, cookies and cnt";
	if (pattern)
		return NULL;
	if (!options->syms == !options->addrs || !options->cnt)
		return "give a pattern, or cnt and one of syms and addrs";
	return options->unique_match ? "unique_match needs a pattern" : NULL;
}

static int attach_matches(struct bpf_link *link, struct multi_attachment *how, const char *pattern,
			  bool unique, struct diag *diag)
{
	auto_vector address_list addresses = {};
	int err;

	/* The kernel can look up a plain name itself, which saves reading ftrace's list. */
	if (!is_glob(pattern) && !unique) {
		how->count = 1;
		err = attach_kprobe_multi(link, how, &pattern, NULL, diag);
		return err == -ESRCH ? diag_recode(diag, -ENOENT) : err;
	}
	if (traceable_match(pattern, &addresses, diag))
		return diag->code;
	if (!addresses.count) {
		diag_fail(diag, -ENOENT, "cannot probe '%s'", pattern);
		if (is_glob(pattern) || !kernel_function_explain(diag, pattern))
			diag_because(diag,
				     "no function in tracefs's available_filter_functions matches");
		return -ENOENT;
	}
	if (unique && addresses.count > 1)
		return diag_fail(diag, -EINVAL,
				 "cannot probe '%s': %zu functions match, and unique_match is set",
				 pattern, addresses.count);
	how->count = addresses.count;
	return attach_kprobe_multi(link, how, NULL, addresses.items, diag);
}

int attach_kernel_functions(struct bpf_link *link, const struct bpf_program *prog,
			    const char *pattern, const struct bpf_kprobe_multi_opts *opts,
			    struct diag *diag)
{
	struct bpf_kprobe_multi_opts options;
	struct multi_attachment how;
	const char *fault;
	int err;

	if (options_read(&options, opts, unique_match, diag))
		return diag->code;
	fault = fault_in_choice(pattern, &options);
	if (fault)
		return diag_fail(diag, -EINVAL, "cannot attach: %s", fault);
	how = (struct multi_attachment){ program_fd(prog), options.cnt, options.cookies,
					 options.retprobe, options.session };
	if (pattern)
		err = attach_matches(link, &how, pattern, options.unique_match, diag);
	else
		err = attach_kprobe_multi(link, &how, options.syms, options.addrs, diag);
	return hook_blame_program(how.session ? HOOK_KPROBE_SESSION : HOOK_KPROBE_MULTI, prog, err,
				  diag);
}

struct bpf_link *bpf_program__attach_kprobe_multi_opts(const struct bpf_program *prog,
						       const char *pattern,
						       const struct bpf_kprobe_multi_opts *opts)
{
	return NEW_LINK(attach_kernel_functions, prog, pattern, opts);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches uprobes to programs and libraries. elf/ turns function names into file offsets. A single
 * uprobe then goes through a perf event (perf.h), and a list or a pattern through one multi-uprobe
 * link (multi.h).
 */
#include "attach/hooks.h"
#include "attach/kinds.h"
#include "attach/multi.h"
#include "attach/perf.h"
#include "base/options.h"
#include "elf/functions.h"
#include "object/object.h"

/*
 * Locates the file, and parses it only if that is needed: to look up symbols, or to find where a
 * ZIP member starts. With plain offsets, it need not be an ELF file.
 */
static int open_target(struct binary *binary, struct user_target target, bool needs_symbols,
		       struct diag *diag)
{
	if (!target.path)
		return diag_fail(diag, -EINVAL, "cannot attach: the path is NULL");
	if (binary_locate_in_process(&binary->location, target.path, target.pid, diag))
		return diag->code;
	return needs_symbols || binary->location.member ? binary_open_located(binary, diag) : 0;
}

int attach_uprobe(struct bpf_link *link, const struct bpf_program *prog, struct user_target target,
		  size_t offset, const struct bpf_uprobe_opts *opts, struct diag *diag)
{
	scoped(binary_close) struct binary binary = {};
	struct probe_site point = { .name = binary.location.path, .user = true };
	struct bpf_uprobe_opts options;
	struct perf_attachment how;

	if (options_read(&options, opts, attach_mode, diag) ||
	    open_target(&binary, target, options.func_name, diag))
		return diag->code;
	point.offset = binary.start;
	if (options.func_name &&
	    binary_find_functions(&binary, &options.func_name, 1, target.pid, &point.offset, diag))
		return diag->code;
	if (options.ref_ctr_offset && options.attach_mode == PROBE_ATTACH_MODE_LEGACY)
		return diag_fail(diag, -EINVAL,
				 "cannot attach: PROBE_ATTACH_MODE_LEGACY excludes ref_ctr_offset");
	point.offset += offset;
	point.semaphore = options.ref_ctr_offset;
	point.on_return = options.retprobe;
	how = perf_attachment_for(prog, options.bpf_cookie);
	how.pid = target.pid;
	how.mode = options.attach_mode;
	return hook_blame_program(HOOK_UPROBE, prog, attach_point(link, &how, &point, diag), diag);
}

struct bpf_link *bpf_program__attach_uprobe_opts(const struct bpf_program *prog, pid_t pid,
						 const char *binary_path, size_t func_offset,
						 const struct bpf_uprobe_opts *opts)
{
	struct user_target target = { binary_path, pid };

	return NEW_LINK(attach_uprobe, prog, target, func_offset, opts);
}

struct bpf_link *bpf_program__attach_uprobe(const struct bpf_program *prog, bool retprobe,
					    pid_t pid, const char *binary_path, size_t func_offset)
{
	LIBBPF_OPTS(bpf_uprobe_opts, options, .retprobe = retprobe);

	return bpf_program__attach_uprobe_opts(prog, pid, binary_path, func_offset, &options);
}

/* Returns what is wrong with this combination of options, or NULL. */
static const char *fault_in_choice(const char *pattern, const struct bpf_uprobe_multi_opts *options)
{
	if (options->retprobe && options->session)
		return "a session sees returns anyway, so it excludes retprobe";
	if (pattern && (options->syms || options->offsets || options->ref_ctr_offsets ||
			options->cookies || options->cnt))
		return "a pattern excludes syms, offsets, ref_ctr_offsets, cookies and cnt";
	if (!pattern && (!options->syms == !options->offsets || !options->cnt))
		return "give a pattern, or cnt and one of syms and offsets";
	return NULL;
}

static int find_offsets(struct binary *binary, pid_t pid, const char *pattern,
			const struct bpf_uprobe_multi_opts *options, offset_list *offsets,
			struct diag *diag)
{
	if (pattern)
		return binary_match_functions(binary, pattern, offsets, diag);
	if (!vector_extend(offsets, options->cnt))
		return diag_no_memory(diag);
	if (options->syms)
		return binary_find_functions(binary, options->syms, options->cnt, pid,
					     offsets->items, diag);
	for (size_t i = 0; i < options->cnt; i++)
		offsets->items[i] = binary->start + options->offsets[i];
	return 0;
}

int attach_user_functions(struct bpf_link *link, const struct bpf_program *prog,
			  struct user_target target, const char *pattern,
			  const struct bpf_uprobe_multi_opts *opts, struct diag *diag)
{
	scoped(binary_close) struct binary binary = {};
	struct uprobe_sites places = { .path = binary.location.path, .pid = target.pid };
	auto_vector VECTOR(unsigned long) words = {};
	auto_vector offset_list offsets = {};
	struct bpf_uprobe_multi_opts options;
	struct multi_attachment how;
	const char *fault;

	if (options_read(&options, opts, session, diag))
		return diag->code;
	fault = fault_in_choice(pattern, &options);
	if (fault)
		return diag_fail(diag, -EINVAL, "cannot attach: %s", fault);
	/*
	 * For this call, libbpf's API gives -EINVAL for a file that is not ELF, and -ESRCH for an
	 * ambiguous name.
	 */
	if (open_target(&binary, target, !options.offsets, diag))
		return diag->code == -LIBBPF_ERRNO__FORMAT ? diag_recode(diag, -EINVAL)
							   : diag->code;
	if (find_offsets(&binary, target.pid, pattern, &options, &offsets, diag))
		return diag->code == -LIBBPF_ERRNO__FORMAT ? diag_recode(diag, -ESRCH) : diag->code;
	vector_for_each(offset, &offsets)
		if (vector_push(&words, *offset))
			return diag_no_memory(diag);
	places.offsets = words.items;
	places.semaphores = options.ref_ctr_offsets;
	how = (struct multi_attachment){ program_fd(prog), words.count, options.cookies,
					 options.retprobe, options.session };
	return hook_blame_program(how.session ? HOOK_UPROBE_SESSION : HOOK_UPROBE_MULTI, prog,
				  attach_uprobe_multi(link, &how, &places, diag), diag);
}

struct bpf_link *bpf_program__attach_uprobe_multi(const struct bpf_program *prog, pid_t pid,
						  const char *binary_path, const char *func_pattern,
						  const struct bpf_uprobe_multi_opts *opts)
{
	struct user_target target = { binary_path, pid };

	return NEW_LINK(attach_user_functions, prog, target, func_pattern, opts);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches a program to the target that its section names, as in SEC("kprobe/vfs_read"). Each way
 * of attaching has a reader here, which parses the target and calls the matching function of
 * kinds.h.
 */
#include "attach/automatic.h"

#include "attach/kinds.h"
#include "object/program.h"

#define SYMBOL_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

/*
 * A reader parses `target`, the text after the section name's first slash, and attaches the program
 * there. It may modify `target`.
 */
typedef int target_reader(struct bpf_link *link, const struct bpf_program *prog, char *target,
			  struct diag *diag);

static bool on_return(const struct bpf_program *prog)
{
	return program_section_has(prog, SECTION_RETURN);
}

static int malformed(const struct bpf_program *prog, const char *syntax, struct diag *diag)
{
	return diag_fail(diag, -EINVAL, "cannot attach to '%s': write SEC(\"%s/%s\")",
			 prog->section_name, prog->kind->name, syntax);
}

static int offset_on_return(const struct bpf_program *prog, struct diag *diag)
{
	return diag_fail(diag, -EINVAL, "cannot attach to '%s': a return probe takes no offset",
			 prog->section_name);
}

/*
 * Text after the function name and the offset is ignored, so that two sections for one function can
 * have different names.
 */
static int read_kprobe(struct bpf_link *link, const struct bpf_program *prog, char *target,
		       struct diag *diag)
{
	LIBBPF_OPTS(bpf_kprobe_opts, options, .retprobe = on_return(prog));
	char *end = target + strspn(target, SYMBOL_CHARACTERS), next = *end;
	int err;

	if (end == target)
		return malformed(prog, "FUNCTION[+OFFSET]", diag);
	if (next == '+')
		options.offset = strtoul(end + 1, NULL, 0);
	if (options.offset && options.retprobe)
		return offset_on_return(prog, diag);
	*end = '\0';
	err = attach_kprobe(link, prog, target, &options, diag);
	if (err == -ENOENT && (next == '*' || next == '?'))
		return diag_fail(diag, err,
				 "cannot attach to '%s': a pattern needs SEC(\"%s.multi/PATTERN\")",
				 prog->section_name, prog->kind->name);
	if (err == -ENOENT && next == ':')
		return diag_fail(diag, err,
				 "cannot attach to '%s': name the function without its module",
				 prog->section_name);
	return err;
}

static int read_kprobe_multi(struct bpf_link *link, const struct bpf_program *prog, char *target,
			     struct diag *diag)
{
	LIBBPF_OPTS(bpf_kprobe_multi_opts, options, .retprobe = on_return(prog),
		    .session = prog->kind->attach_type == BPF_TRACE_KPROBE_SESSION);

	target[strspn(target, SYMBOL_CHARACTERS "*?")] = '\0';
	if (!*target)
		return malformed(prog, "PATTERN", diag);
	return attach_kernel_functions(link, prog, target, &options, diag);
}

static int read_syscall(struct bpf_link *link, const struct bpf_program *prog, char *target,
			struct diag *diag)
{
	LIBBPF_OPTS(bpf_ksyscall_opts, options, .retprobe = on_return(prog));

	return attach_syscall(link, prog, target, &options, diag);
}

/*
 * Moves the leading "PATH:" of `*target` into `user`. Returns false if the path or the rest is
 * empty.
 */
static bool split_path(char **target, struct user_target *user)
{
	*user = (struct user_target){ .path = strsep(target, ":"), .pid = -1 };
	return *user->path && *target && **target;
}

/*
 * Removes a trailing "+OFFSET" and returns the offset, or 0. A function name can contain a plus
 * sign, as in operator+, so only a number at the very end counts.
 */
static size_t cut_offset(char *function)
{
	char *plus = strrchr(function, '+'), *end = NULL;
	size_t offset = plus ? strtoul(plus + 1, &end, 0) : 0;

	if (!plus || end == plus + 1 || *end)
		return 0;
	*plus = '\0';
	return offset;
}

static int read_uprobe(struct bpf_link *link, const struct bpf_program *prog, char *target,
		       struct diag *diag)
{
	LIBBPF_OPTS(bpf_uprobe_opts, options, .retprobe = on_return(prog));
	struct user_target user;
	size_t offset;

	if (!split_path(&target, &user))
		return malformed(prog, "PATH:FUNCTION[+OFFSET]", diag);
	offset = cut_offset(target);
	if (offset && options.retprobe)
		return offset_on_return(prog, diag);
	options.func_name = target;
	return attach_uprobe(link, prog, user, offset, &options, diag);
}

static int read_uprobe_multi(struct bpf_link *link, const struct bpf_program *prog, char *target,
			     struct diag *diag)
{
	LIBBPF_OPTS(bpf_uprobe_multi_opts, options, .retprobe = on_return(prog),
		    .session = prog->kind->attach_type == BPF_TRACE_UPROBE_SESSION);
	struct user_target user;

	if (!split_path(&target, &user))
		return malformed(prog, "PATH:PATTERN", diag);
	return attach_user_functions(link, prog, user, target, &options, diag);
}

static int read_usdt(struct bpf_link *link, const struct bpf_program *prog, char *target,
		     struct diag *diag)
{
	struct usdt_name probe = {};
	struct user_target user;

	if (split_path(&target, &user)) {
		probe.provider = strsep(&target, ":");
		probe.name = strsep(&target, ":");
	}
	if (!probe.name || !*probe.name || !*probe.provider)
		return malformed(prog, "PATH:PROVIDER:NAME", diag);
	return attach_usdt(link, prog, user, probe, NULL, diag);
}

static int read_tracepoint(struct bpf_link *link, const struct bpf_program *prog, char *target,
			   struct diag *diag)
{
	const char *group = strsep(&target, "/");

	if (!target)
		return malformed(prog, "CATEGORY/NAME", diag);
	return attach_named_tracepoint(link, prog, group, target, NULL, diag);
}

static int read_raw_tracepoint(struct bpf_link *link, const struct bpf_program *prog, char *target,
			       struct diag *diag)
{
	if (!*target)
		return malformed(prog, "NAME", diag);
	return attach_raw_tracepoint(link, prog, target, NULL, diag);
}

static int read_tracing_multi(struct bpf_link *link, const struct bpf_program *prog, char *target,
			      struct diag *diag)
{
	target[strspn(target, SYMBOL_CHARACTERS "*?:")] = '\0';
	if (!*target)
		return malformed(prog, "[MODULE:]PATTERN", diag);
	return attach_traced_functions(link, prog, target, NULL, diag);
}

static target_reader *const readers[] = {
	[ATTACH_KPROBE] = read_kprobe,
	[ATTACH_KPROBE_MULTI] = read_kprobe_multi,
	[ATTACH_SYSCALL_PROBE] = read_syscall,
	[ATTACH_UPROBE] = read_uprobe,
	[ATTACH_UPROBE_MULTI] = read_uprobe_multi,
	[ATTACH_USDT] = read_usdt,
	[ATTACH_TRACEPOINT] = read_tracepoint,
	[ATTACH_RAW_TRACEPOINT] = read_raw_tracepoint,
	[ATTACH_TRACING_MULTI] = read_tracing_multi,
};

/* `claim` is set if the program has a probe specification, which trace/ attaches. */
static bool can_attach(const struct bpf_program *prog)
{
	return prog->claim || (prog->handler.id && prog->handler.attach) ||
	       (prog->kind && prog->kind->attach != ATTACH_NONE);
}

static bool names_target(const struct bpf_program *prog)
{
	const char *target;

	if (prog->claim || program_section_has(prog, SECTION_BTF_TARGET))
		return true;
	target = section_target(prog->kind, prog->section_name);
	if (prog->kind->attach == ATTACH_UPROBE || prog->kind->attach == ATTACH_UPROBE_MULTI)
		return target && *target;
	return target != NULL;
}

static int attach_by_section(struct bpf_link *link, const struct bpf_program *prog,
			     struct diag *diag)
{
	auto_free char *target = NULL;

	if (prog->claim)
		return plugin.attach(link, prog, diag);
	if (prog->kind->attach == ATTACH_TRACING)
		return attach_tracing(link, prog, NULL, diag);
	if (prog->kind->attach == ATTACH_ITERATOR)
		return attach_iterator(link, prog, NULL, diag);
	target = strdup(section_target(prog->kind, prog->section_name));
	return target ? readers[prog->kind->attach](link, prog, target, diag)
		      : diag_no_memory(diag);
}

static int attach(const struct bpf_program *prog, struct bpf_link **result, struct diag *diag)
{
	struct bpf_link *link;
	int err;

	if (prog->handler.id && !prog->claim) {
		err = prog->handler.attach(prog, prog->handler.cookie, result);
		return err ? diag_fail(diag, err < 0 ? err : -err, "its section's handler failed")
			   : 0;
	}
	if (!names_target(prog))
		return 0;
	link = require_loaded(prog, diag) ? NULL : link_new(diag);
	if (!link || attach_by_section(link, prog, diag) || link_complete(link, prog, diag)) {
		link_free(link);
		return diag->code;
	}
	*result = link;
	return 0;
}

int program_attach(const struct bpf_program *prog, struct bpf_link **result, struct diag *diag)
{
	if (can_attach(prog) && attach(prog, result, diag))
		return diag_within_program(diag, prog);
	return 0;
}

struct bpf_link *bpf_program__attach(const struct bpf_program *prog)
{
	struct bpf_link *link = NULL;
	DIAG(diag);

	if (!prog)
		return link_result(NULL, NULL, require_loaded(NULL, &diag), &diag);
	if (can_attach(prog) && require_loaded(prog, &diag))
		return link_result(NULL, prog, diag.code, &diag);
	if (program_attach(prog, &link, &diag))
		return diag_report_null(&diag);
	if (link)
		return link;
	/*
	 * Callers try this function on every program to learn which ones need an explicit attach
	 * call, so the failure is not logged as a warning.
	 */
	diag_fail(
		&diag, -EOPNOTSUPP,
		"cannot attach: SEC(\"%s\") names no target; use the bpf_program__attach_*() call for its kind",
		prog->section_name);
	diag_within(&diag, "prog '%s'", prog->name);
	diag_report_quietly(&diag);
	return NULL;
}

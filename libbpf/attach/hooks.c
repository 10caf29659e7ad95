/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Two tables from which a refused attachment is explained: hooks[] has what each kind of attachment
 * requires, and meanings[] has what the kernel's error codes mean for it.
 */
#include "attach/hooks.h"

#include <string.h>

#include "base/error_text.h"
#include "kernel/names.h"
#include "kernel/privileges.h"
#include "kernel/version.h"
#include "object/program.h"

#define TYPE(name) (1ULL << BPF_PROG_TYPE_##name)
#define CGROUP_TYPES                                                                               \
	(TYPE(CGROUP_SKB) | TYPE(CGROUP_SOCK) | TYPE(CGROUP_SOCK_ADDR) | TYPE(SOCK_OPS) |          \
	 TYPE(CGROUP_DEVICE) | TYPE(CGROUP_SYSCTL) | TYPE(CGROUP_SOCKOPT) | TYPE(LSM))

enum {
	TRACER = NEEDS_BPF_CALL | NEEDS_PERFMON,
	PROBER = NEEDS_PERF_CALL | NEEDS_PERFMON,
	NETWORKER = NEEDS_BPF_CALL | NEEDS_NET_ADMIN,
};

static const struct hook_rules {
	const char *noun;
	const char *section; /* an example of a suitable section name, for the hint */
	uint64_t program_types;
	uint8_t attach_types[3]; /* the expected attach types that suit; empty if any does */
	uint32_t since;
	unsigned int needs;
} hooks[] = {
	/* clang-format off */
	[HOOK_PERF_EVENT] = { "perf events", "perf_event",
		TYPE(PERF_EVENT) | TYPE(KPROBE) | TYPE(TRACEPOINT), {}, LINUX(4, 1), PROBER },
	[HOOK_KPROBE] = { "kprobes", "kprobe",
		TYPE(KPROBE), {}, LINUX(4, 1), PROBER | NEEDS_NO_LOCKDOWN },
	[HOOK_UPROBE] = { "uprobes", "uprobe",
		TYPE(KPROBE), {}, LINUX(4, 3), PROBER | NEEDS_SYS_ADMIN },
	[HOOK_TRACEPOINT] = { "tracepoints", "tp",
		TYPE(TRACEPOINT), {}, LINUX(4, 7), PROBER },
	[HOOK_RAW_TRACEPOINT] = { "raw tracepoints", "raw_tp",
		TYPE(RAW_TRACEPOINT) | TYPE(RAW_TRACEPOINT_WRITABLE), {}, LINUX(4, 17), TRACER },
	[HOOK_KPROBE_MULTI] = { "multi-kprobe links (CONFIG_FPROBE)", "kprobe.multi",
		TYPE(KPROBE), { BPF_TRACE_KPROBE_MULTI }, LINUX(5, 18), TRACER },
	[HOOK_KPROBE_SESSION] = { "kprobe sessions (CONFIG_FPROBE)", "kprobe.session",
		TYPE(KPROBE), { BPF_TRACE_KPROBE_SESSION }, LINUX(6, 10), TRACER },
	[HOOK_UPROBE_MULTI] = { "multi-uprobe links", "uprobe.multi",
		TYPE(KPROBE), { BPF_TRACE_UPROBE_MULTI }, LINUX(6, 6), TRACER },
	[HOOK_UPROBE_SESSION] = { "uprobe sessions", "uprobe.session",
		TYPE(KPROBE), { BPF_TRACE_UPROBE_SESSION }, LINUX(6, 13), TRACER },
	[HOOK_USDT] = { "USDT probes", "usdt",
		TYPE(KPROBE), {}, LINUX(4, 20), PROBER },
	[HOOK_TRACING] = { "tracing links", "fentry/FUNCTION",
		TYPE(TRACING) | TYPE(LSM) | TYPE(EXT), {}, LINUX(5, 5), TRACER },
	[HOOK_TRACING_MULTI] = { "tracing multi links", "fentry.multi", TYPE(TRACING),
		{ BPF_TRACE_FENTRY_MULTI, BPF_TRACE_FEXIT_MULTI, BPF_TRACE_FSESSION_MULTI },
		LINUX(7, 2), TRACER },
	[HOOK_FREPLACE] = { "function replacements", "freplace/FUNCTION",
		TYPE(EXT), {}, LINUX(5, 10), TRACER },
	[HOOK_ITERATOR] = { "iterators", "iter/KIND",
		TYPE(TRACING), { BPF_TRACE_ITER }, LINUX(5, 8), TRACER },
	[HOOK_CGROUP] = { "cgroup links", "cgroup_skb/ingress",
		CGROUP_TYPES, {}, LINUX(5, 7), NETWORKER },
	[HOOK_NETNS] = { "network namespace links", "sk_lookup",
		TYPE(SK_LOOKUP) | TYPE(FLOW_DISSECTOR), {}, LINUX(5, 8), NETWORKER },
	[HOOK_SOCKMAP] = { "sockmap links", "sk_msg",
		TYPE(SK_MSG) | TYPE(SK_SKB), {}, LINUX(6, 10), NETWORKER },
	[HOOK_XDP] = { "XDP links", "xdp",
		TYPE(XDP), { BPF_XDP }, LINUX(5, 9), NETWORKER },
	[HOOK_TCX] = { "tcx links", "tcx/ingress",
		TYPE(SCHED_CLS), { BPF_TCX_INGRESS, BPF_TCX_EGRESS }, LINUX(6, 6), NETWORKER },
	[HOOK_NETKIT] = { "netkit links", "netkit/primary",
		TYPE(SCHED_CLS), { BPF_NETKIT_PRIMARY, BPF_NETKIT_PEER }, LINUX(6, 7), NETWORKER },
	[HOOK_NETFILTER] = { "netfilter links", "netfilter",
		TYPE(NETFILTER), {}, LINUX(6, 4), NETWORKER },
	[HOOK_STRUCT_OPS] = { "struct_ops links", ".struct_ops.link",
		TYPE(STRUCT_OPS), {}, LINUX(6, 4), NEEDS_BPF_CALL | NEEDS_BPF },
	/* clang-format on */
};

#define ON(hook) (1U << HOOK_##hook)
#define ON_PERF (ON(PERF_EVENT) | ON(KPROBE) | ON(UPROBE) | ON(TRACEPOINT))
#define ON_UPROBES (ON(UPROBE) | ON(UPROBE_MULTI) | ON(UPROBE_SESSION))
#define ON_ORDERED (ON(TCX) | ON(NETKIT) | ON(CGROUP))

/* The first row that matches both the hook and the error code is used. */
static const struct meaning {
	uint32_t hooks;
	int code;
	const char *text;
} meanings[] = {
	/* clang-format off */
	{ ON_PERF, EEXIST, "the perf event has a program already" },
	{ ON_PERF, E2BIG, "the event has 64 programs already, or the name is too long" },
	{ ON(PERF_EVENT), EBADF, "that descriptor is not an open perf event" },
	{ ON(PERF_EVENT), ENOTTY, "that descriptor is not a perf event" },
	{ ON(PERF_EVENT), EINVAL, "the program's type does not suit this kind of event" },
	{ ON(PERF_EVENT), EPROTO,
	  "a program that reads stacks needs PERF_SAMPLE_CALLCHAIN on a precise event" },
	{ ON(KPROBE), ENOENT, "the kernel has no such function" },
	{ ON(KPROBE), EADDRNOTAVAIL, "the kernel has several functions of that name" },
	{ ON(KPROBE), EILSEQ, "the offset is not the start of an instruction" },
	{ ON(KPROBE), EINVAL,
	  "the function may be notrace or on the kprobe blacklist, which is in debugfs, "
	  "or may not allow the program to override its result, "
	  "or the offset is not at an instruction that can be probed" },
	{ ON_UPROBES, ESRCH, "there is no such process" },
	{ ON_UPROBES, ENOENT, "there is no such file" },
	{ ON_UPROBES, EBADF, "that is not a regular file" },
	{ ON_UPROBES, EINVAL,
	  "an offset must lie at an instruction in a regular file, and have one semaphore at most; "
	  "it counts from the start of the file and is not an address" },
	{ ON_UPROBES, KERNEL_ENOTSUPP, "the kernel cannot step over the instruction there" },
	{ ON_UPROBES, ENOEXEC, "there is no valid instruction there" },
	{ ON(KPROBE_MULTI) | ON(KPROBE_SESSION), EINVAL,
	  "each function must be one that ftrace can hook, and be listed once" },
	{ ON(RAW_TRACEPOINT), EINVAL,
	  "the program reads more arguments than the tracepoint has, or has a cookie before Linux 6.10" },
	{ ON(TRACING) | ON(RAW_TRACEPOINT), EEXIST, "the program is attached there already" },
	{ ON(TRACING), EBUSY,
	  "the program is attached already, or its target is replaced or patched by something else" },
	{ ON(TRACING), ENOENT, "before Linux 5.13 a program can be attached only once; load it again" },
	{ ON(TRACING), E2BIG, "the function has as many programs as its trampoline can hold" },
	{ ON(TRACING) | ON(STRUCT_OPS), KERNEL_ENOTSUPP,
	  "this kernel cannot make a trampoline for the function on this architecture" },
	{ ON(TRACING_MULTI), ENOENT, "each function must be one that ftrace can hook" },
	{ ON(TRACING_MULTI), EINVAL,
	  "each function must be listed once and allow such a program; a sleepable one needs a "
	  "function that may sleep, and fexit one that returns" },
	{ ON(TRACING_MULTI), EBUSY,
	  "the program is on one of the functions already, or something else has replaced one" },
	{ ON(TRACING_MULTI), E2BIG,
	  "there are too many functions, or one has as many programs as its trampoline can hold" },
	{ ON(TRACING_MULTI), EOPNOTSUPP,
	  "this architecture lacks such links, or a function returns more than 8 bytes" },
	{ ON(FREPLACE), EBUSY, "the function is replaced or traced already" },
	{ ON(FREPLACE), EINVAL, "the function must be global, and have the program's prototype" },
	{ ON(ITERATOR), EINVAL, "link_info does not suit this kind of iterator" },
	{ ON(ITERATOR), EBADF, "link_info lacks the open descriptor that this iterator needs" },
	{ ON(ITERATOR), EACCES, "the program reads beyond the map's key or value" },
	{ ON(CGROUP), EBADF, "that descriptor is not a folder of the cgroup2 file system" },
	{ ON(CGROUP), EINVAL,
	  "the section must name the hook, as in \"cgroup_skb/ingress\"; flags and order take Linux 6.17" },
	{ ON(CGROUP) | ON(NETNS), E2BIG, "the hook has as many programs as it can take" },
	{ ON(NETNS), EINVAL, "that descriptor is not a network namespace, such as /proc/self/ns/net" },
	{ ON(NETNS), EEXIST, "a program is attached there, or in another namespace, already" },
	{ ON(SOCKMAP), EINVAL, "the descriptor must be a sockmap or a sockhash" },
	{ ON(SOCKMAP), EBUSY, "the map has a program of that kind already" },
	{ ON(XDP), EBUSY, "the interface has an XDP program already; 'ip link' shows it" },
	{ ON(XDP), EEXIST, "the interface, or one above it, has an XDP program in another mode" },
	{ ON(XDP), ERANGE, "the MTU is too large for XDP; lower it, or use SEC(\"xdp.frags\")" },
	{ ON(NETKIT), ENXIO, "that is not a netkit interface" },
	{ ON(NETKIT), EACCES, "programs for both ends are attached through the primary interface" },
	{ ON(TCX) | ON(NETKIT), EEXIST, "the program is attached there already" },
	{ ON(TCX) | ON(NETKIT), ERANGE, "the hook is full, or the order asked for cannot be had" },
	{ ON(TCX) | ON(NETKIT), EINVAL, "the flags do not suit each other or the relative program" },
	{ ON_ORDERED, ENOENT, "the relative program or link is not attached there" },
	{ ON_ORDERED, ESTALE, "the hook has changed since expected_revision" },
	{ ON(NETFILTER), EAFNOSUPPORT, "pf must be NFPROTO_IPV4 or NFPROTO_IPV6" },
	{ ON(NETFILTER), EPROTO, "hooknum must be one of the five NF_INET hooks" },
	{ ON(NETFILTER), ERANGE, "that priority is reserved, or comes before defragmentation" },
	{ ON(NETFILTER), EBUSY, "another program has that priority on this hook" },
	{ ON(NETFILTER), EOPNOTSUPP, "the flags are unknown, or need the nf_defrag modules" },
	{ ON(STRUCT_OPS), EEXIST, "an implementation of that name is registered already" },
	{ ON(STRUCT_OPS), EBUSY, "the map is attached already, or was once" },
	{ ON(STRUCT_OPS), EINVAL,
	  "a member that the subsystem requires is missing or invalid; see the kernel's log" },
	/* clang-format on */
};

static const char *meaning_of(enum hook hook, int code)
{
	for (size_t i = 0; i < ARRAY_SIZE(meanings); i++)
		if (meanings[i].hooks & 1U << hook && meanings[i].code == -code)
			return meanings[i].text;
	return NULL;
}

/*
 * If the kernel lacks this hook or the process lacks a privilege for it, adds that cause and
 * returns true.
 */
static bool explain_unavailable(struct diag *diag, enum hook hook)
{
	const struct hook_rules *rules = &hooks[hook];
	bool too_old = kernel_version() < rules->since;
	int code = diag->code;

	if (is_denial(code) && privileges_lacking(rules->needs))
		diag_privileges(diag, rules->needs);
	else if ((too_old && (code == -EINVAL || code == -E2BIG || code == -EOPNOTSUPP)) ||
		 (code == -EOPNOTSUPP &&
		  (hook == HOOK_KPROBE_MULTI || hook == HOOK_KPROBE_SESSION)))
		diag_kernel_lacks(diag, rules->since, "%s", rules->noun);
	else
		return false;
	return true;
}

int hook_explain(struct diag *diag, enum hook hook)
{
	const char *meaning = meaning_of(hook, diag->code);

	if (explain_unavailable(diag, hook))
		return diag_negative(diag->code);
	if (meaning)
		return diag_because(diag, "%s", meaning);
	if (hook == HOOK_CGROUP && diag->code == -EPERM)
		return diag_because(
			diag, "this cgroup or one above it has a program that allows no others");
	if (is_denial(diag->code))
		return diag_privileges(diag, hooks[hook].needs);
	return diag_because_system(diag);
}

static bool is_for_many_probes(enum bpf_attach_type type)
{
	return type == BPF_TRACE_KPROBE_MULTI || type == BPF_TRACE_KPROBE_SESSION ||
	       type == BPF_TRACE_UPROBE_MULTI || type == BPF_TRACE_UPROBE_SESSION;
}

static bool suits_attach_type(enum hook hook, enum bpf_attach_type type)
{
	const uint8_t *allowed = hooks[hook].attach_types;

	if (hook == HOOK_KPROBE || hook == HOOK_UPROBE || hook == HOOK_PERF_EVENT)
		return !is_for_many_probes(type);
	if (hook == HOOK_TRACING)
		return type < BPF_TRACE_FENTRY_MULTI || type > BPF_TRACE_FSESSION_MULTI;
	return !allowed[0] || (type && memchr(allowed, type, sizeof(hooks[hook].attach_types)));
}

int hook_blame_program(enum hook hook, const struct bpf_program *prog, int result,
		       struct diag *diag)
{
	const struct hook_rules *rules = &hooks[hook];
	bool in_kernel =
		hook == HOOK_KPROBE || hook == HOOK_KPROBE_MULTI || hook == HOOK_KPROBE_SESSION;
	bool on_tracepoint = hook == HOOK_TRACEPOINT || hook == HOOK_RAW_TRACEPOINT;

	if (result != -EINVAL && result != -EBADF)
		return result;
	if (prog->type >= 64 || !(rules->program_types & 1ULL << prog->type))
		diag_fail(diag, result, "cannot attach: a program of type %s does not suit %s",
			  program_type_name(prog->type).name ?: "unknown", rules->noun);
	else if (!suits_attach_type(hook, prog->expected_attach_type))
		diag_fail(diag, result,
			  "cannot attach: a program from SEC(\"%s\") does not suit %s",
			  prog->section_name, rules->noun);
	else if (in_kernel && prog->flags & BPF_F_SLEEPABLE)
		diag_fail(diag, result, "cannot attach: a sleepable program does not suit %s",
			  rules->noun);
	else if (on_tracepoint && prog->flags & BPF_F_SLEEPABLE)
		return diag_fail(
			diag, result,
			"cannot attach: a program can be sleepable only on the tracepoints of system calls; drop the \".s\" from its section's name");
	else
		return result;
	return diag_hint(diag, "they take one from a section such as SEC(\"%s\")", rules->section);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The built-in names of program sections, such as "kprobe" and "xdp": a table, the lookup in it,
 * and suggestions for a name that is not there.
 */
#include "parse/sections.h"

#include <stdio.h>

#include "base/suggest.h"
#include "base/text.h"

#define TYPE(name) BPF_PROG_TYPE_##name

enum {
	TARGET = SECTION_TAKES_TARGET,
	BTF_TARGET = SECTION_TAKES_TARGET | SECTION_BTF_TARGET,
	RETURN = SECTION_RETURN,
	SLEEPABLE = SECTION_SLEEPABLE,
	FRAGS = SECTION_XDP_FRAGS,
	ATTACHABLE = SECTION_ATTACHABLE,
	OPTIONAL = SECTION_ATTACHABLE | SECTION_TYPE_OPTIONAL,
};

/* The columns are: name, program type, attach type, flags, way to attach. */
static const struct section_kind kinds[] = {
	{ "socket", TYPE(SOCKET_FILTER), 0, 0, 0 },
	{ "sk_reuseport/migrate", TYPE(SK_REUSEPORT), BPF_SK_REUSEPORT_SELECT_OR_MIGRATE,
	  ATTACHABLE, 0 },
	{ "sk_reuseport", TYPE(SK_REUSEPORT), BPF_SK_REUSEPORT_SELECT, ATTACHABLE, 0 },
	{ "kprobe", TYPE(KPROBE), 0, TARGET, ATTACH_KPROBE },
	{ "uprobe", TYPE(KPROBE), 0, TARGET, ATTACH_UPROBE },
	{ "uprobe.s", TYPE(KPROBE), 0, TARGET | SLEEPABLE, ATTACH_UPROBE },
	{ "kretprobe", TYPE(KPROBE), 0, TARGET | RETURN, ATTACH_KPROBE },
	{ "uretprobe", TYPE(KPROBE), 0, TARGET | RETURN, ATTACH_UPROBE },
	{ "uretprobe.s", TYPE(KPROBE), 0, TARGET | RETURN | SLEEPABLE, ATTACH_UPROBE },
	{ "kprobe.multi", TYPE(KPROBE), BPF_TRACE_KPROBE_MULTI, TARGET, ATTACH_KPROBE_MULTI },
	{ "kretprobe.multi", TYPE(KPROBE), BPF_TRACE_KPROBE_MULTI, TARGET | RETURN,
	  ATTACH_KPROBE_MULTI },
	{ "kprobe.session", TYPE(KPROBE), BPF_TRACE_KPROBE_SESSION, TARGET, ATTACH_KPROBE_MULTI },
	{ "uprobe.multi", TYPE(KPROBE), BPF_TRACE_UPROBE_MULTI, TARGET, ATTACH_UPROBE_MULTI },
	{ "uretprobe.multi", TYPE(KPROBE), BPF_TRACE_UPROBE_MULTI, TARGET | RETURN,
	  ATTACH_UPROBE_MULTI },
	{ "uprobe.session", TYPE(KPROBE), BPF_TRACE_UPROBE_SESSION, TARGET, ATTACH_UPROBE_MULTI },
	{ "uprobe.multi.s", TYPE(KPROBE), BPF_TRACE_UPROBE_MULTI, TARGET | SLEEPABLE,
	  ATTACH_UPROBE_MULTI },
	{ "uretprobe.multi.s", TYPE(KPROBE), BPF_TRACE_UPROBE_MULTI, TARGET | RETURN | SLEEPABLE,
	  ATTACH_UPROBE_MULTI },
	{ "uprobe.session.s", TYPE(KPROBE), BPF_TRACE_UPROBE_SESSION, TARGET | SLEEPABLE,
	  ATTACH_UPROBE_MULTI },
	{ "ksyscall", TYPE(KPROBE), 0, TARGET, ATTACH_SYSCALL_PROBE },
	{ "kretsyscall", TYPE(KPROBE), 0, TARGET | RETURN, ATTACH_SYSCALL_PROBE },
	{ "usdt", TYPE(KPROBE), 0, TARGET, ATTACH_USDT },
	{ "usdt.s", TYPE(KPROBE), 0, TARGET | SLEEPABLE, ATTACH_USDT },
	{ "tc/ingress", TYPE(SCHED_CLS), BPF_TCX_INGRESS, 0, 0 },
	{ "tc/egress", TYPE(SCHED_CLS), BPF_TCX_EGRESS, 0, 0 },
	{ "tcx/ingress", TYPE(SCHED_CLS), BPF_TCX_INGRESS, 0, 0 },
	{ "tcx/egress", TYPE(SCHED_CLS), BPF_TCX_EGRESS, 0, 0 },
	{ "tc", TYPE(SCHED_CLS), 0, 0, 0 },
	{ "classifier", TYPE(SCHED_CLS), 0, 0, 0 },
	{ "action", TYPE(SCHED_ACT), 0, 0, 0 },
	{ "netkit/primary", TYPE(SCHED_CLS), BPF_NETKIT_PRIMARY, 0, 0 },
	{ "netkit/peer", TYPE(SCHED_CLS), BPF_NETKIT_PEER, 0, 0 },
	{ "tracepoint", TYPE(TRACEPOINT), 0, TARGET, ATTACH_TRACEPOINT },
	{ "tp", TYPE(TRACEPOINT), 0, TARGET, ATTACH_TRACEPOINT },
	{ "tracepoint.s", TYPE(TRACEPOINT), 0, TARGET | SLEEPABLE, ATTACH_TRACEPOINT },
	{ "tp.s", TYPE(TRACEPOINT), 0, TARGET | SLEEPABLE, ATTACH_TRACEPOINT },
	{ "raw_tracepoint", TYPE(RAW_TRACEPOINT), 0, TARGET, ATTACH_RAW_TRACEPOINT },
	{ "raw_tp", TYPE(RAW_TRACEPOINT), 0, TARGET, ATTACH_RAW_TRACEPOINT },
	{ "raw_tracepoint.s", TYPE(RAW_TRACEPOINT), 0, TARGET | SLEEPABLE, ATTACH_RAW_TRACEPOINT },
	{ "raw_tp.s", TYPE(RAW_TRACEPOINT), 0, TARGET | SLEEPABLE, ATTACH_RAW_TRACEPOINT },
	{ "raw_tracepoint.w", TYPE(RAW_TRACEPOINT_WRITABLE), 0, TARGET, ATTACH_RAW_TRACEPOINT },
	{ "raw_tp.w", TYPE(RAW_TRACEPOINT_WRITABLE), 0, TARGET, ATTACH_RAW_TRACEPOINT },
	{ "tp_btf", TYPE(TRACING), BPF_TRACE_RAW_TP, BTF_TARGET, ATTACH_TRACING },
	{ "tp_btf.s", TYPE(TRACING), BPF_TRACE_RAW_TP, BTF_TARGET | SLEEPABLE, ATTACH_TRACING },
	{ "fentry", TYPE(TRACING), BPF_TRACE_FENTRY, BTF_TARGET, ATTACH_TRACING },
	{ "fmod_ret", TYPE(TRACING), BPF_MODIFY_RETURN, BTF_TARGET, ATTACH_TRACING },
	{ "fexit", TYPE(TRACING), BPF_TRACE_FEXIT, BTF_TARGET, ATTACH_TRACING },
	{ "fentry.s", TYPE(TRACING), BPF_TRACE_FENTRY, BTF_TARGET | SLEEPABLE, ATTACH_TRACING },
	{ "fmod_ret.s", TYPE(TRACING), BPF_MODIFY_RETURN, BTF_TARGET | SLEEPABLE, ATTACH_TRACING },
	{ "fexit.s", TYPE(TRACING), BPF_TRACE_FEXIT, BTF_TARGET | SLEEPABLE, ATTACH_TRACING },
	{ "fsession", TYPE(TRACING), BPF_TRACE_FSESSION, BTF_TARGET, ATTACH_TRACING },
	{ "fsession.s", TYPE(TRACING), BPF_TRACE_FSESSION, BTF_TARGET | SLEEPABLE, ATTACH_TRACING },
	{ "fentry.multi", TYPE(TRACING), BPF_TRACE_FENTRY_MULTI, TARGET, ATTACH_TRACING_MULTI },
	{ "fexit.multi", TYPE(TRACING), BPF_TRACE_FEXIT_MULTI, TARGET, ATTACH_TRACING_MULTI },
	{ "fsession.multi", TYPE(TRACING), BPF_TRACE_FSESSION_MULTI, TARGET, ATTACH_TRACING_MULTI },
	{ "fentry.multi.s", TYPE(TRACING), BPF_TRACE_FENTRY_MULTI, TARGET | SLEEPABLE,
	  ATTACH_TRACING_MULTI },
	{ "fexit.multi.s", TYPE(TRACING), BPF_TRACE_FEXIT_MULTI, TARGET | SLEEPABLE,
	  ATTACH_TRACING_MULTI },
	{ "fsession.multi.s", TYPE(TRACING), BPF_TRACE_FSESSION_MULTI, TARGET | SLEEPABLE,
	  ATTACH_TRACING_MULTI },
	{ "freplace", TYPE(EXT), 0, BTF_TARGET, ATTACH_TRACING },
	{ "lsm", TYPE(LSM), BPF_LSM_MAC, BTF_TARGET, ATTACH_TRACING },
	{ "lsm.s", TYPE(LSM), BPF_LSM_MAC, BTF_TARGET | SLEEPABLE, ATTACH_TRACING },
	{ "lsm_cgroup", TYPE(LSM), BPF_LSM_CGROUP, BTF_TARGET, 0 },
	{ "iter", TYPE(TRACING), BPF_TRACE_ITER, BTF_TARGET, ATTACH_ITERATOR },
	{ "iter.s", TYPE(TRACING), BPF_TRACE_ITER, BTF_TARGET | SLEEPABLE, ATTACH_ITERATOR },
	{ "syscall", TYPE(SYSCALL), 0, SLEEPABLE, 0 },
	{ "xdp.frags/devmap", TYPE(XDP), BPF_XDP_DEVMAP, FRAGS, 0 },
	{ "xdp/devmap", TYPE(XDP), BPF_XDP_DEVMAP, ATTACHABLE, 0 },
	{ "xdp.frags/cpumap", TYPE(XDP), BPF_XDP_CPUMAP, FRAGS, 0 },
	{ "xdp/cpumap", TYPE(XDP), BPF_XDP_CPUMAP, ATTACHABLE, 0 },
	{ "xdp.frags", TYPE(XDP), BPF_XDP, FRAGS, 0 },
	{ "xdp", TYPE(XDP), BPF_XDP, OPTIONAL, 0 },
	{ "perf_event", TYPE(PERF_EVENT), 0, 0, 0 },
	{ "lwt_in", TYPE(LWT_IN), 0, 0, 0 },
	{ "lwt_out", TYPE(LWT_OUT), 0, 0, 0 },
	{ "lwt_xmit", TYPE(LWT_XMIT), 0, 0, 0 },
	{ "lwt_seg6local", TYPE(LWT_SEG6LOCAL), 0, 0, 0 },
	{ "sockops", TYPE(SOCK_OPS), BPF_CGROUP_SOCK_OPS, OPTIONAL, 0 },
	{ "sk_skb/stream_parser", TYPE(SK_SKB), BPF_SK_SKB_STREAM_PARSER, OPTIONAL, 0 },
	{ "sk_skb/stream_verdict", TYPE(SK_SKB), BPF_SK_SKB_STREAM_VERDICT, OPTIONAL, 0 },
	{ "sk_skb/verdict", TYPE(SK_SKB), BPF_SK_SKB_VERDICT, OPTIONAL, 0 },
	{ "sk_skb", TYPE(SK_SKB), 0, 0, 0 },
	{ "sk_msg", TYPE(SK_MSG), BPF_SK_MSG_VERDICT, OPTIONAL, 0 },
	{ "lirc_mode2", TYPE(LIRC_MODE2), BPF_LIRC_MODE2, OPTIONAL, 0 },
	{ "flow_dissector", TYPE(FLOW_DISSECTOR), BPF_FLOW_DISSECTOR, OPTIONAL, 0 },
	{ "cgroup_skb/ingress", TYPE(CGROUP_SKB), BPF_CGROUP_INET_INGRESS, OPTIONAL, 0 },
	{ "cgroup_skb/egress", TYPE(CGROUP_SKB), BPF_CGROUP_INET_EGRESS, OPTIONAL, 0 },
	{ "cgroup/skb", TYPE(CGROUP_SKB), 0, 0, 0 },
	{ "cgroup/sock_create", TYPE(CGROUP_SOCK), BPF_CGROUP_INET_SOCK_CREATE, ATTACHABLE, 0 },
	{ "cgroup/sock_release", TYPE(CGROUP_SOCK), BPF_CGROUP_INET_SOCK_RELEASE, ATTACHABLE, 0 },
	{ "cgroup/sock", TYPE(CGROUP_SOCK), BPF_CGROUP_INET_SOCK_CREATE, OPTIONAL, 0 },
	{ "cgroup/post_bind4", TYPE(CGROUP_SOCK), BPF_CGROUP_INET4_POST_BIND, ATTACHABLE, 0 },
	{ "cgroup/post_bind6", TYPE(CGROUP_SOCK), BPF_CGROUP_INET6_POST_BIND, ATTACHABLE, 0 },
	{ "cgroup/bind4", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_INET4_BIND, ATTACHABLE, 0 },
	{ "cgroup/bind6", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_INET6_BIND, ATTACHABLE, 0 },
	{ "cgroup/connect4", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_INET4_CONNECT, ATTACHABLE, 0 },
	{ "cgroup/connect6", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_INET6_CONNECT, ATTACHABLE, 0 },
	{ "cgroup/connect_unix", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_UNIX_CONNECT, ATTACHABLE, 0 },
	{ "cgroup/sendmsg4", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_UDP4_SENDMSG, ATTACHABLE, 0 },
	{ "cgroup/sendmsg6", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_UDP6_SENDMSG, ATTACHABLE, 0 },
	{ "cgroup/sendmsg_unix", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_UNIX_SENDMSG, ATTACHABLE, 0 },
	{ "cgroup/recvmsg4", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_UDP4_RECVMSG, ATTACHABLE, 0 },
	{ "cgroup/recvmsg6", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_UDP6_RECVMSG, ATTACHABLE, 0 },
	{ "cgroup/recvmsg_unix", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_UNIX_RECVMSG, ATTACHABLE, 0 },
	{ "cgroup/getpeername4", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_INET4_GETPEERNAME, ATTACHABLE,
	  0 },
	{ "cgroup/getpeername6", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_INET6_GETPEERNAME, ATTACHABLE,
	  0 },
	{ "cgroup/getpeername_unix", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_UNIX_GETPEERNAME,
	  ATTACHABLE, 0 },
	{ "cgroup/getsockname4", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_INET4_GETSOCKNAME, ATTACHABLE,
	  0 },
	{ "cgroup/getsockname6", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_INET6_GETSOCKNAME, ATTACHABLE,
	  0 },
	{ "cgroup/getsockname_unix", TYPE(CGROUP_SOCK_ADDR), BPF_CGROUP_UNIX_GETSOCKNAME,
	  ATTACHABLE, 0 },
	{ "cgroup/sysctl", TYPE(CGROUP_SYSCTL), BPF_CGROUP_SYSCTL, ATTACHABLE, 0 },
	{ "cgroup/getsockopt", TYPE(CGROUP_SOCKOPT), BPF_CGROUP_GETSOCKOPT, ATTACHABLE, 0 },
	{ "cgroup/setsockopt", TYPE(CGROUP_SOCKOPT), BPF_CGROUP_SETSOCKOPT, ATTACHABLE, 0 },
	{ "cgroup/dev", TYPE(CGROUP_DEVICE), BPF_CGROUP_DEVICE, OPTIONAL, 0 },
	{ "struct_ops", TYPE(STRUCT_OPS), 0, TARGET, 0 },
	{ "struct_ops.s", TYPE(STRUCT_OPS), 0, TARGET | SLEEPABLE, 0 },
	{ "sk_lookup", TYPE(SK_LOOKUP), BPF_SK_LOOKUP, ATTACHABLE, 0 },
	{ "netfilter", TYPE(NETFILTER), BPF_NETFILTER, 0, 0 },
};

const struct section_kind *section_kind_of(const char *section_name)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const struct section_kind *kind = &kinds[i];
		const char *rest;

		if (kind->name[0] != section_name[0])
			continue;
		rest = text_after(section_name, kind->name);
		if (rest && (!*rest || (*rest == '/' && (kind->flags & SECTION_TAKES_TARGET))))
			return kind;
	}
	return NULL;
}

const char *section_target(const struct section_kind *kind, const char *section_name)
{
	const char *rest = text_after(section_name, kind->name);

	return rest && *rest == '/' ? rest + 1 : NULL;
}

/* Before libbpf 1.0 a name needed only to start with the built-in one, as in "xdp_filter". */
static const struct section_kind *longest_prefix_of(const char *section_name)
{
	const struct section_kind *best = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (text_starts_with(section_name, kinds[i].name) &&
		    (!best || strlen(kinds[i].name) > strlen(best->name)))
			best = &kinds[i];
	return best;
}

/* Finds "cgroup_skb/ingress" for "cgroup/ingress": the same hook, under a similar first part. */
static const struct section_kind *same_hook_as(const char *section_name)
{
	const char *hook = strchr(section_name, '/');

	for (size_t i = 0; hook && i < ARRAY_SIZE(kinds); i++)
		if (kinds[i].name[0] == section_name[0] && text_ends_with(kinds[i].name, hook))
			return &kinds[i];
	return NULL;
}

int diag_suggest_section(struct diag *diag, const char *section_name)
{
	const char *target = section_name + strcspn(section_name, "/");
	struct suggestion whole = suggestion_for(section_name), first;
	const struct section_kind *prefix = longest_prefix_of(section_name);
	const struct section_kind *same_hook = same_hook_as(section_name);
	char first_part[SUGGESTION_SIZE];

	text_copy_n(first_part, sizeof(first_part), section_name, target - section_name);
	first = suggestion_for(first_part);
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		suggestion_consider(&whole, kinds[i].name);
		if (kinds[i].flags & SECTION_TAKES_TARGET)
			suggestion_consider(&first, kinds[i].name);
	}
	if (same_hook)
		return diag_hint(diag, "did you mean '%s'?", same_hook->name);
	if (*target && first.best[0])
		return diag_hint(diag, "did you mean '%s%s'?", first.best, target);
	if (whole.best[0])
		return diag_suggest(diag, &whole);
	if (prefix)
		return diag_hint(diag, "did you mean '%s'? %s", prefix->name,
				 prefix->flags & SECTION_TAKES_TARGET
					 ? "A target follows a '/'"
					 : "Nothing may follow that name");
	return diag_hint(diag, "use a name such as 'kprobe/FUNCTION', 'tp/GROUP/NAME' or 'xdp', or "
			       "call bpf_program__set_type()");
}

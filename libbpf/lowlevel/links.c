/* SPDX-License-Identifier: BSD-2-Clause */
/* The calls of <bpf/bpf.h> that create and change links. */
#include "base/bytes.h"
#include "lowlevel/request.h"

/* The options of each attach type share a union, of which a type may use only its own member. */
#define UP_TO(member) ((int)FIELD_END(struct bpf_link_create_opts, member))

typedef __typeof__(((union bpf_attr *)0)->link_create) link_attributes;

static int describe_kprobes(link_attributes *link, const struct bpf_link_create_opts *given)
{
	link->kprobe_multi.flags = given->kprobe_multi.flags;
	link->kprobe_multi.cnt = given->kprobe_multi.cnt;
	link->kprobe_multi.syms = pointer_to_u64(given->kprobe_multi.syms);
	link->kprobe_multi.addrs = pointer_to_u64(given->kprobe_multi.addrs);
	link->kprobe_multi.cookies = pointer_to_u64(given->kprobe_multi.cookies);
	return UP_TO(kprobe_multi);
}

static int describe_uprobes(link_attributes *link, const struct bpf_link_create_opts *given)
{
	link->uprobe_multi.flags = given->uprobe_multi.flags;
	link->uprobe_multi.cnt = given->uprobe_multi.cnt;
	link->uprobe_multi.path = pointer_to_u64(given->uprobe_multi.path);
	link->uprobe_multi.offsets = pointer_to_u64(given->uprobe_multi.offsets);
	link->uprobe_multi.ref_ctr_offsets = pointer_to_u64(given->uprobe_multi.ref_ctr_offsets);
	link->uprobe_multi.cookies = pointer_to_u64(given->uprobe_multi.cookies);
	link->uprobe_multi.pid = given->uprobe_multi.pid;
	link->uprobe_multi.path_fd = given->uprobe_multi.path_fd;
	return UP_TO(uprobe_multi);
}

static int describe_functions(link_attributes *link, const struct bpf_link_create_opts *given)
{
	link->tracing_multi.ids = pointer_to_u64(given->tracing_multi.ids);
	link->tracing_multi.cookies = pointer_to_u64(given->tracing_multi.cookies);
	link->tracing_multi.cnt = given->tracing_multi.cnt;
	return UP_TO(tracing_multi);
}

static int describe_netfilter(link_attributes *link, const struct bpf_link_create_opts *given)
{
	link->netfilter.pf = given->netfilter.pf;
	link->netfilter.hooknum = given->netfilter.hooknum;
	link->netfilter.priority = given->netfilter.priority;
	link->netfilter.flags = given->netfilter.flags;
	return UP_TO(netfilter);
}

/* The union's members for TCX, netkit and cgroups have one layout, here and in the kernel. */
static int describe_position(link_attributes *link, const struct bpf_link_create_opts *given)
{
	link->tcx.expected_revision = given->tcx.expected_revision;
	return place_relative(given->tcx.relative_fd, given->tcx.relative_id,
			      &link->tcx.relative_fd, &link->flags)
		       ?: UP_TO(tcx);
}

static bool is_cgroup_hook(enum bpf_attach_type type)
{
	switch (type) {
	case BPF_CGROUP_INET_INGRESS ... BPF_CGROUP_SOCK_OPS:
	case BPF_CGROUP_DEVICE:
	case BPF_CGROUP_INET4_BIND ... BPF_CGROUP_UDP6_SENDMSG:
	case BPF_CGROUP_SYSCTL ... BPF_CGROUP_SETSOCKOPT:
	case BPF_CGROUP_INET4_GETPEERNAME ... BPF_CGROUP_INET6_GETSOCKNAME:
	case BPF_CGROUP_INET_SOCK_RELEASE:
	case BPF_CGROUP_UNIX_CONNECT ... BPF_CGROUP_UNIX_GETSOCKNAME:
	case BPF_LSM_CGROUP:
		return true;
	default:
		return false;
	}
}

/* Copies the attach type's own options. Returns the offset at which they end, or -EINVAL. */
static int describe_link(link_attributes *link, enum bpf_attach_type type,
			 const struct bpf_link_create_opts *given)
{
	switch (type) {
	case BPF_TRACE_ITER:
		link->iter_info = pointer_to_u64(given->iter_info);
		link->iter_info_len = given->iter_info_len;
		return UP_TO(target_btf_id);
	case BPF_PERF_EVENT:
		link->perf_event.bpf_cookie = given->perf_event.bpf_cookie;
		return UP_TO(perf_event);
	case BPF_TRACE_KPROBE_MULTI:
	case BPF_TRACE_KPROBE_SESSION:
		return describe_kprobes(link, given);
	case BPF_TRACE_UPROBE_MULTI:
	case BPF_TRACE_UPROBE_SESSION:
		return describe_uprobes(link, given);
	case BPF_TRACE_RAW_TP:
	case BPF_TRACE_FENTRY:
	case BPF_TRACE_FEXIT:
	case BPF_TRACE_FSESSION:
	case BPF_MODIFY_RETURN:
	case BPF_LSM_MAC:
		link->tracing.cookie = given->tracing.cookie;
		return UP_TO(tracing);
	case BPF_TRACE_FENTRY_MULTI:
	case BPF_TRACE_FEXIT_MULTI:
	case BPF_TRACE_FSESSION_MULTI:
		return describe_functions(link, given);
	case BPF_NETFILTER:
		return describe_netfilter(link, given);
	case BPF_TCX_INGRESS:
	case BPF_TCX_EGRESS:
	case BPF_NETKIT_PRIMARY:
	case BPF_NETKIT_PEER:
		return describe_position(link, given);
	default:
		return is_cgroup_hook(type) ? describe_position(link, given) : UP_TO(flags);
	}
}

static bool is_zero_from(const struct bpf_link_create_opts *given, size_t offset)
{
	return all_zero((const char *)given + offset, sizeof(*given) - offset);
}

/* Before Linux 5.19, BPF_RAW_TRACEPOINT_OPEN was the only way to attach these. */
static bool has_older_command(enum bpf_attach_type type)
{
	return type == BPF_TRACE_RAW_TP || type == BPF_TRACE_FENTRY || type == BPF_TRACE_FEXIT ||
	       type == BPF_MODIFY_RETURN || type == BPF_LSM_MAC;
}

int bpf_link_create(int prog_fd, int target_fd, enum bpf_attach_type attach_type,
		    const struct bpf_link_create_opts *opts)
{
	BPF_REQUEST(request, link_create);
	link_attributes *link = &request.attr.link_create;
	struct bpf_link_create_opts given;
	int end, fd;

	if (options_accept(&given, opts, uprobe_multi.path_fd))
		return -EINVAL;
	link->prog_fd = prog_fd;
	link->target_fd = target_fd;
	link->attach_type = attach_type;
	link->flags = given.flags;

	/* In bpf_attr, target_btf_id and iter_info share a union with all the other options. */
	if (given.target_btf_id || given.iter_info_len) {
		if ((given.target_btf_id && given.iter_info_len) ||
		    !is_zero_from(&given, UP_TO(target_btf_id)))
			return with_errno(-EINVAL);
	}
	link->target_btf_id = given.target_btf_id;
	end = given.target_btf_id ? UP_TO(target_btf_id) : describe_link(link, attach_type, &given);
	if (end < 0 || !is_zero_from(&given, end))
		return with_errno(-EINVAL);

	fd = sys_bpf_fd(BPF_LINK_CREATE, &request);
	if (fd == -EINVAL && has_older_command(attach_type) && !target_fd &&
	    is_zero_from(&given, UP_TO(sz)))
		return bpf_raw_tracepoint_open(NULL, prog_fd);
	return with_errno(fd);
}

int bpf_link_update(int link_fd, int new_prog_fd, const struct bpf_link_update_opts *opts)
{
	BPF_REQUEST(request, link_update);
	struct bpf_link_update_opts given;

	if (options_accept(&given, opts, old_map_fd))
		return -EINVAL;
	if (given.old_prog_fd && given.old_map_fd)
		return with_errno(-EINVAL);
	request.attr.link_update.link_fd = link_fd;
	request.attr.link_update.new_prog_fd = new_prog_fd;
	request.attr.link_update.flags = given.flags;
	request.attr.link_update.old_prog_fd = given.old_prog_fd ?: given.old_map_fd;
	return call_bpf(BPF_LINK_UPDATE, &request);
}

int bpf_link_detach(int link_fd)
{
	BPF_REQUEST(request, link_detach);

	request.attr.link_detach.link_fd = link_fd;
	return call_bpf(BPF_LINK_DETACH, &request);
}

int bpf_iter_create(int link_fd)
{
	BPF_REQUEST(request, iter_create);

	request.attr.iter_create.link_fd = link_fd;
	return call_bpf_fd(BPF_ITER_CREATE, &request);
}

int bpf_raw_tracepoint_open_opts(int prog_fd, struct bpf_raw_tp_opts *opts)
{
	BPF_REQUEST(request, raw_tracepoint);
	struct bpf_raw_tp_opts given;

	if (options_accept(&given, opts, cookie))
		return -EINVAL;
	request.attr.raw_tracepoint.prog_fd = prog_fd;
	request.attr.raw_tracepoint.name = pointer_to_u64(given.tp_name);
	request.attr.raw_tracepoint.cookie = given.cookie;
	return call_bpf_fd(BPF_RAW_TRACEPOINT_OPEN, &request);
}

int bpf_raw_tracepoint_open(const char *name, int prog_fd)
{
	LIBBPF_OPTS(bpf_raw_tp_opts, opts, .tp_name = name);

	return bpf_raw_tracepoint_open_opts(prog_fd, &opts);
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Creates links to network hooks and cgroups: XDP, tcx, netkit, netfilter, cgroups, network
 * namespaces and socket maps. Attaching XDP and TC programs without a link is in net/.
 */
#include <bpf/bpf.h>
#include <net/if.h>

#include "attach/hooks.h"
#include "base/options.h"
#include "object/program.h"

static cold_path int explain_interface(struct diag *diag, int code, enum hook hook, int index)
{
	char name[IF_NAMESIZE];

	if (if_indextoname(index, name)) {
		diag_fail(diag, code, "cannot attach to interface '%s'", name);
	} else {
		bool missing = errno == ENXIO || errno == ENODEV;

		diag_fail(diag, code, "cannot attach to interface %d", index);
		if (missing && (code == -ENODEV || code == -EINVAL))
			return diag_because(
				diag,
				"this network namespace has no such interface; 'ip link' lists them");
	}
	return hook_explain(diag, hook);
}

static cold_path int explain_target(struct diag *diag, int code, enum hook hook, int target)
{
	if (hook == HOOK_XDP || hook == HOOK_TCX || hook == HOOK_NETKIT)
		return explain_interface(diag, code, hook, target);
	diag_fail(diag, code, "cannot attach to descriptor %d", target);
	return hook_explain(diag, hook);
}

/* `target` is an interface index for XDP, tcx and netkit, and a descriptor for the other hooks. */
static int attach_to(struct bpf_link *link, const struct bpf_program *prog, enum hook hook,
		     int target, const struct bpf_link_create_opts *request, struct diag *diag)
{
	int fd = bpf_link_create(program_fd(prog), target, prog->expected_attach_type, request);

	if (fd < 0)
		return hook_blame_program(hook, prog, explain_target(diag, fd, hook, target), diag);
	return link_add_fd(link, fd, diag);
}

struct bpf_link *bpf_program__attach_cgroup(const struct bpf_program *prog, int cgroup_fd)
{
	return NEW_LINK(attach_to, prog, HOOK_CGROUP, cgroup_fd, NULL);
}

struct bpf_link *bpf_program__attach_netns(const struct bpf_program *prog, int netns_fd)
{
	return NEW_LINK(attach_to, prog, HOOK_NETNS, netns_fd, NULL);
}

struct bpf_link *bpf_program__attach_sockmap(const struct bpf_program *prog, int map_fd)
{
	return NEW_LINK(attach_to, prog, HOOK_SOCKMAP, map_fd, NULL);
}

struct bpf_link *bpf_program__attach_xdp(const struct bpf_program *prog, int ifindex)
{
	return NEW_LINK(attach_to, prog, HOOK_XDP, ifindex, NULL);
}

/* The options structs for tcx, netkit and cgroups have the same layout. */
#define IS_LIKE_TCX(type)                                                                          \
	(sizeof(type) == sizeof(struct bpf_tcx_opts) &&                                            \
	 offsetof(type, expected_revision) == offsetof(struct bpf_tcx_opts, expected_revision))
_Static_assert(IS_LIKE_TCX(struct bpf_netkit_opts) && IS_LIKE_TCX(struct bpf_cgroup_opts),
	       "attach_in_order() reads them all as struct bpf_tcx_opts");

static int attach_in_order(struct bpf_link *link, const struct bpf_program *prog, enum hook hook,
			   int target, const void *opts, struct diag *diag)
{
	LIBBPF_OPTS(bpf_link_create_opts, request);
	struct bpf_tcx_opts options;

	if (options_read(&options, opts, expected_revision, diag))
		return diag->code;
	if (!target && hook != HOOK_CGROUP)
		return diag_fail(
			diag, -EINVAL,
			"cannot attach: no interface has index 0, which if_nametoindex() gives for an unknown name");
	if (options.relative_fd && options.relative_id)
		return diag_fail(diag, -EINVAL, "cannot attach: relative_fd excludes relative_id");
	request.flags = options.flags;
	request.tcx.relative_fd = options.relative_fd;
	request.tcx.relative_id = options.relative_id;
	request.tcx.expected_revision = options.expected_revision;
	return attach_to(link, prog, hook, target, &request, diag);
}

struct bpf_link *bpf_program__attach_tcx(const struct bpf_program *prog, int ifindex,
					 const struct bpf_tcx_opts *opts)
{
	return NEW_LINK(attach_in_order, prog, HOOK_TCX, ifindex, opts);
}

struct bpf_link *bpf_program__attach_netkit(const struct bpf_program *prog, int ifindex,
					    const struct bpf_netkit_opts *opts)
{
	return NEW_LINK(attach_in_order, prog, HOOK_NETKIT, ifindex, opts);
}

struct bpf_link *bpf_program__attach_cgroup_opts(const struct bpf_program *prog, int cgroup_fd,
						 const struct bpf_cgroup_opts *opts)
{
	return NEW_LINK(attach_in_order, prog, HOOK_CGROUP, cgroup_fd, opts);
}

static int attach_netfilter(struct bpf_link *link, const struct bpf_program *prog,
			    const struct bpf_netfilter_opts *opts, struct diag *diag)
{
	LIBBPF_OPTS(bpf_link_create_opts, request);
	struct bpf_netfilter_opts options;
	int fd;

	if (options_read(&options, opts, flags, diag))
		return diag->code;
	request.netfilter.pf = options.pf;
	request.netfilter.hooknum = options.hooknum;
	request.netfilter.priority = options.priority;
	request.netfilter.flags = options.flags;
	fd = bpf_link_create(program_fd(prog), 0, BPF_NETFILTER, &request);
	if (fd >= 0)
		return link_add_fd(link, fd, diag);
	diag_fail(diag, fd, "cannot attach to netfilter");
	return hook_blame_program(HOOK_NETFILTER, prog, hook_explain(diag, HOOK_NETFILTER), diag);
}

struct bpf_link *bpf_program__attach_netfilter(const struct bpf_program *prog,
					       const struct bpf_netfilter_opts *opts)
{
	return NEW_LINK(attach_netfilter, prog, opts);
}

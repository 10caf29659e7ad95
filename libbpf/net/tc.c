/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * bpf_tc_*(): classic traffic control over netlink. A "hook" is a queueing discipline (qdisc), and
 * a BPF program is attached to it as a filter. TCX links are in attach/ instead.
 */
#include <arpa/inet.h>
#include <bpf/libbpf.h>
#include <linux/if_ether.h>
#include <linux/pkt_cls.h>
#include <linux/pkt_sched.h>
#include <linux/rtnetlink.h>
#include <stdio.h>

#include "base/options.h"
#include "net/interface.h"
#include "sys/bpf.h"

enum { BOTH_DIRECTIONS = BPF_TC_INGRESS | BPF_TC_EGRESS };

static int read_hook(struct bpf_tc_hook *hook, const struct bpf_tc_hook *given, struct diag *diag)
{
	int err = options_read(hook, given, qdisc, diag);

	if (err)
		return err;
	if (hook->ifindex <= 0)
		return diag_fail(diag, -EINVAL, "bad TC hook: it needs an ifindex");
	if (hook->attach_point && !(hook->attach_point & ~BOTH_DIRECTIONS) && hook->parent)
		return diag_fail(diag, -EINVAL,
				 "bad TC hook: a direction takes no parent; "
				 "use BPF_TC_CUSTOM to name one");
	return 0;
}

static int bad_attach_point(const struct bpf_tc_hook *hook, const char *choices, struct diag *diag)
{
	return diag_fail(diag, -EINVAL, "bad TC hook: attach_point is %#x, and must be %s",
			 hook->attach_point, choices);
}

/* Ingress and egress share one clsact qdisc, so creating either creates both. */
static int change_qdisc(const struct bpf_tc_hook *hook, bool create, struct diag *diag)
{
	struct tcmsg qdisc = {
		.tcm_ifindex = hook->ifindex,
		.tcm_parent = TC_H_CLSACT,
		.tcm_handle = TC_H_MAKE(TC_H_CLSACT, 0),
	};
	struct netlink_request request;
	const char *kind = "clsact";

	if (hook->attach_point == BPF_TC_CUSTOM)
		return diag_fail(diag, -EOPNOTSUPP,
				 "cannot %s a BPF_TC_CUSTOM hook: its qdisc is "
				 "not the library's; use BPF_TC_QDISC, or the tc command",
				 create ? "create" : "destroy");
	if (hook->attach_point == BPF_TC_QDISC) {
		qdisc.tcm_parent = hook->parent;
		qdisc.tcm_handle = hook->handle;
		kind = hook->qdisc;
		if (create && !kind)
			return diag_fail(diag, -EINVAL,
					 "bad TC hook: BPF_TC_QDISC needs a qdisc name");
	} else if (!hook->attach_point || hook->attach_point & ~BOTH_DIRECTIONS) {
		return bad_attach_point(
			hook, "BPF_TC_INGRESS, BPF_TC_EGRESS, both, or BPF_TC_QDISC", diag);
	}
	netlink_start(&request, NETLINK_ROUTE, create ? RTM_NEWQDISC : RTM_DELQDISC,
		      create ? NLM_F_CREATE | NLM_F_EXCL : 0, &qdisc, sizeof(qdisc));
	if (kind)
		netlink_put_string(&request, TCA_KIND, kind);
	return interface_request(&request, create ? "create the TC hook" : "destroy the TC hook",
				 NULL, NULL, diag);
}

/* If `filter` is NULL, the request applies to all of the hook's filters. */
static int start_filter_request(struct netlink_request *request, uint16_t type, uint16_t flags,
				const struct bpf_tc_hook *hook, const struct bpf_tc_opts *filter,
				struct diag *diag)
{
	struct tcmsg message = { .tcm_ifindex = hook->ifindex };

	if (hook->attach_point == BPF_TC_INGRESS)
		message.tcm_parent = TC_H_MAKE(TC_H_CLSACT, TC_H_MIN_INGRESS);
	else if (hook->attach_point == BPF_TC_EGRESS)
		message.tcm_parent = TC_H_MAKE(TC_H_CLSACT, TC_H_MIN_EGRESS);
	else if (hook->attach_point == BPF_TC_CUSTOM && hook->parent)
		message.tcm_parent = hook->parent;
	else
		return bad_attach_point(
			hook, "BPF_TC_INGRESS, BPF_TC_EGRESS, or BPF_TC_CUSTOM with a parent",
			diag);
	if (filter) {
		if (filter->priority > UINT16_MAX)
			return diag_fail(diag, -EINVAL, "bad TC filter: priority %u is above %u",
					 filter->priority, UINT16_MAX);
		message.tcm_handle = filter->handle;
		message.tcm_info = TC_H_MAKE(filter->priority << 16, htons(ETH_P_ALL));
	}
	netlink_start(request, NETLINK_ROUTE, type, flags, &message, sizeof(message));
	if (filter)
		netlink_put_string(request, TCA_KIND, "bpf");
	return 0;
}

/* The other direction may still need the qdisc, so for one direction remove only its filters. */
static int destroy_hook(const struct bpf_tc_hook *hook, struct diag *diag)
{
	struct netlink_request request;

	if (hook->attach_point != BPF_TC_INGRESS && hook->attach_point != BPF_TC_EGRESS)
		return change_qdisc(hook, false, diag);
	return start_filter_request(&request, RTM_DELTFILTER, 0, hook, NULL, diag)
		       ?: interface_request(&request, "remove the TC filters", NULL, NULL, diag);
}

int bpf_tc_hook_create(struct bpf_tc_hook *hook)
{
	struct bpf_tc_hook given;
	DIAG(diag);
	int err = read_hook(&given, hook, &diag) ?: change_qdisc(&given, true, &diag);

	return interface_result(given.ifindex, err, -EEXIST, &diag);
}

int bpf_tc_hook_destroy(struct bpf_tc_hook *hook)
{
	struct bpf_tc_hook given;
	DIAG(diag);
	int err = read_hook(&given, hook, &diag) ?: destroy_hook(&given, &diag);

	return interface_result(given.ifindex, err, 0, &diag);
}

static void read_filter(struct netlink_span body, void *context)
{
	struct bpf_tc_opts *found = context;
	struct tcmsg message;
	struct netlink_span attributes = netlink_split(body, &message, sizeof(message));
	__u32 id = netlink_number(netlink_find(attributes, TCA_OPTIONS), TCA_BPF_ID);

	if (id) {
		found->prog_id = id;
		found->handle = message.tcm_handle;
		found->priority = TC_H_MAJ(message.tcm_info) >> 16;
	}
}

/* Makes a request that the kernel answers with a filter, which is written back to `opts`. */
static int fetch_filter(struct netlink_request *request, const char *action,
			struct bpf_tc_opts *opts, struct diag *diag)
{
	struct bpf_tc_opts found = {};
	int err = interface_request(request, action, read_filter, &found, diag);

	if (err)
		return err;
	if (!found.prog_id)
		return diag_fail(diag, -ENOENT, "cannot %s: the kernel reports no BPF program",
				 action);
	options_write(opts, prog_id, found.prog_id);
	options_write(opts, handle, found.handle);
	options_write(opts, priority, found.priority);
	return 0;
}

static int put_program(struct netlink_request *request, int prog_fd, struct diag *diag)
{
	struct bpf_prog_info info;
	char name[sizeof(info.name) + sizeof(":[4294967295]")];
	size_t nest;
	int err;

	memset(&info, 0, sizeof(info));
	err = sys_bpf_describe(prog_fd, &info);
	if (err)
		return diag_system(diag, err, "cannot examine descriptor %d as a program", prog_fd);
	snprintf(name, sizeof(name), "%.*s:[%u]", (int)sizeof(info.name), info.name, info.id);
	nest = netlink_begin_nest(request, TCA_OPTIONS);
	netlink_put_u32(request, TCA_BPF_FD, prog_fd);
	netlink_put_string(request, TCA_BPF_NAME, name);
	netlink_put_u32(request, TCA_BPF_FLAGS, TCA_BPF_FLAG_ACT_DIRECT);
	netlink_end_nest(request, nest);
	return 0;
}

static int attach(const struct bpf_tc_hook *hook, struct bpf_tc_opts *opts, struct diag *diag)
{
	struct netlink_request request;
	struct bpf_tc_opts filter;
	int err = options_read(&filter, opts, priority, diag);
	uint16_t existing = filter.flags & BPF_TC_F_REPLACE ? NLM_F_REPLACE : NLM_F_EXCL;

	if (err)
		return err;
	if (!filter.prog_fd || filter.prog_id || filter.flags & ~BPF_TC_F_REPLACE)
		return diag_fail(diag, -EINVAL,
				 "bad TC filter: attaching takes a prog_fd, a prog_id "
				 "of 0, and no flag but BPF_TC_F_REPLACE");
	if (start_filter_request(&request, RTM_NEWTFILTER, NLM_F_CREATE | NLM_F_ECHO | existing,
				 hook, &filter, diag) ||
	    put_program(&request, filter.prog_fd, diag))
		return diag_negative(diag->code);
	err = fetch_filter(&request, "attach the TC filter", opts, diag);
	if (err == -EEXIST)
		return diag_hint(diag,
				 "set BPF_TC_F_REPLACE, or choose another handle or priority");
	if (err == -EINVAL && strcasestr(request.reason, "qdisc"))
		return diag_hint(diag, "call bpf_tc_hook_create() first");
	return err;
}

/* Starts a request about the one filter that `opts` names. */
static int name_filter(struct netlink_request *request, uint16_t type,
		       const struct bpf_tc_hook *hook, const struct bpf_tc_opts *opts,
		       struct diag *diag)
{
	struct bpf_tc_opts filter;
	int err = options_read(&filter, opts, priority, diag);

	if (err)
		return err;
	if (!filter.handle || !filter.priority)
		return diag_fail(diag, -EINVAL,
				 "bad TC filter: it is named by handle and priority, "
				 "and both must be set");
	if (filter.prog_fd || filter.prog_id || filter.flags)
		return diag_fail(
			diag, -EINVAL,
			"bad TC filter: to detach or query, zero prog_fd, prog_id and flags");
	return start_filter_request(request, type, 0, hook, &filter, diag);
}

int bpf_tc_attach(const struct bpf_tc_hook *hook, struct bpf_tc_opts *opts)
{
	struct bpf_tc_hook given;
	DIAG(diag);
	int err = read_hook(&given, hook, &diag) ?: attach(&given, opts, &diag);

	return interface_result(given.ifindex, err, 0, &diag);
}

int bpf_tc_detach(const struct bpf_tc_hook *hook, const struct bpf_tc_opts *opts)
{
	struct netlink_request request;
	struct bpf_tc_hook given;
	DIAG(diag);
	int err = read_hook(&given, hook, &diag)
			  ?: name_filter(&request, RTM_DELTFILTER, &given, opts, &diag);

	if (!err)
		err = interface_request(&request, "detach the TC filter", NULL, NULL, &diag);
	return interface_result(given.ifindex, err, 0, &diag);
}

int bpf_tc_query(const struct bpf_tc_hook *hook, struct bpf_tc_opts *opts)
{
	struct netlink_request request;
	struct bpf_tc_hook given;
	DIAG(diag);
	int err = read_hook(&given, hook, &diag)
			  ?: name_filter(&request, RTM_GETTFILTER, &given, opts, &diag);

	if (!err)
		err = fetch_filter(&request, "find the TC filter", opts, &diag);
	return interface_result(given.ifindex, err, -ENOENT, &diag);
}

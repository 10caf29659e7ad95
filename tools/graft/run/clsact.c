/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Attaches and cleans up classic TC filters. Ours are recognised by their handle. A live run claims
 * its filter's program ID (run/claims.h) in the file of the network namespace, so a filter of ours
 * without a claim was left by a run that has ended.
 */
#include "run/clsact.h"

#include <fcntl.h>
#include <linux/pkt_sched.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>

#include <bpf/bpf.h>

#include "run/claims.h"
#include "support/messages.h"

#define NAMESPACE_PATH "/proc/self/ns/net"

/*
 * The handles of our filters: "grf" in ASCII, and a digit that says whether a run created the qdisc
 * too.
 */
enum { ON_FOREIGN_QDISC = 0x67726630, ON_OWN_QDISC = 0x67726631 };

enum { TURN_ATTEMPTS = 200, TURN_INTERVAL_MS = 10 };

struct filter {
	enum bpf_tc_attach_point direction;
	__u32 handle, priority;
};

typedef VECTOR(struct filter) filter_list;

static bool read_filters(int fd, enum bpf_tc_attach_point direction, filter_list *filters)
{
	_Alignas(struct nlmsghdr) char reply[32 * 1024];

	for (ssize_t size; (size = recv(fd, reply, sizeof(reply), 0)) > 0;) {
		for (struct nlmsghdr *header = (void *)reply;
		     NLMSG_OK(header, (size_t)MAX(size, 0)); header = NLMSG_NEXT(header, size)) {
			const struct tcmsg *filter = NLMSG_DATA(header);

			if (header->nlmsg_type != RTM_NEWTFILTER)
				return header->nlmsg_type == NLMSG_DONE;
			append(filters, (struct filter){ direction, filter->tcm_handle,
							 filter->tcm_info >> 16 });
		}
	}
	return false;
}

/* Dumps the filters over netlink, because bpf_tc_query() needs a handle and a priority. */
static bool list_direction(int index, enum bpf_tc_attach_point direction, filter_list *filters)
{
	__u32 side = direction == BPF_TC_EGRESS ? TC_H_MIN_EGRESS : TC_H_MIN_INGRESS;
	struct {
		struct nlmsghdr header;
		struct tcmsg filter;
	} request = {
		.header = { .nlmsg_len = sizeof(request),
			    .nlmsg_type = RTM_GETTFILTER,
			    .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP },
		.filter = { .tcm_ifindex = index, .tcm_parent = TC_H_MAKE(TC_H_CLSACT, side) },
	};
	auto_close int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);

	return fd >= 0 && send(fd, &request, sizeof(request), 0) >= 0 &&
	       read_filters(fd, direction, filters);
}

static bool list_filters(int index, filter_list *filters)
{
	return list_direction(index, BPF_TC_INGRESS, filters) &&
	       list_direction(index, BPF_TC_EGRESS, filters);
}

static bool has_own_qdisc(const filter_list *filters)
{
	vector_for_each(filter, filters)
		if (filter->handle == ON_OWN_QDISC)
			return true;
	return false;
}

static void remove_qdisc_if_empty(int index)
{
	LIBBPF_OPTS(bpf_tc_hook, hook, .ifindex = index,
		    .attach_point = BPF_TC_INGRESS | BPF_TC_EGRESS);
	auto_vector filter_list filters = {};

	if (list_filters(index, &filters) && !filters.count)
		bpf_tc_hook_destroy(&hook);
}

/*
 * Takes a lock, so that no run removes a qdisc that another is about to use. Closing the returned
 * descriptor releases it. Any user can hold this lock, so the wait for it is limited.
 */
static int take_turn(void)
{
	int fd = open(NAMESPACE_PATH, O_RDONLY | O_CLOEXEC);

	for (int i = 0; fd >= 0 && i < TURN_ATTEMPTS && flock(fd, LOCK_EX | LOCK_NB); i++)
		poll(NULL, 0, TURN_INTERVAL_MS);
	return fd;
}

/* Returns the descriptor that holds the claim. */
static int claim_program(int program_fd)
{
	int fd = open(NAMESPACE_PATH, O_RDONLY | O_CLOEXEC);
	struct bpf_prog_info info = {};

	if (fd >= 0 && bpf_prog_get_info_by_fd(program_fd, &info, &(__u32){ sizeof(info) }) == 0 &&
	    claim(fd, info.id) == 0)
		return fd;
	close_fd(&fd);
	return fail("cannot mark a TC filter as in use, in " NAMESPACE_PATH ": %m");
}

int clsact_attach(int interface_index, enum bpf_tc_attach_point direction, int program_fd)
{
	LIBBPF_OPTS(bpf_tc_hook, hook, .ifindex = interface_index, .attach_point = direction);
	LIBBPF_OPTS(bpf_tc_opts, filter, .prog_fd = program_fd);
	auto_close int turn maybe_unused = take_turn();
	auto_vector filter_list others = {};
	int claim_fd = claim_program(program_fd);
	bool made_qdisc;

	if (claim_fd < 0)
		return -1;
	mute_library(true);
	made_qdisc = bpf_tc_hook_create(&hook) == 0;
	mute_library(false);
	/* If several runs share a qdisc that one of them created, the last to end removes it. */
	list_filters(interface_index, &others);
	filter.handle = made_qdisc || has_own_qdisc(&others) ? ON_OWN_QDISC : ON_FOREIGN_QDISC;
	if (bpf_tc_attach(&hook, &filter) == 0)
		return claim_fd;
	if (made_qdisc)
		remove_qdisc_if_empty(interface_index);
	close_fd(&claim_fd);
	return -1;
}

static bool is_ours(const struct filter *filter)
{
	return filter->handle == ON_OWN_QDISC || filter->handle == ON_FOREIGN_QDISC;
}

static void remove_if_abandoned(int index, const struct filter *filter)
{
	LIBBPF_OPTS(bpf_tc_hook, hook, .ifindex = index, .attach_point = filter->direction);
	LIBBPF_OPTS(bpf_tc_opts, which, .handle = filter->handle, .priority = filter->priority);
	auto_close int namespace = take_turn();
	struct bpf_tc_opts found = which;
	int err;

	/* Another run may have removed it since it was listed. */
	mute_library(true);
	err = bpf_tc_query(&hook, &found);
	mute_library(false);
	if (!err && !is_claimed(namespace, found.prog_id) && bpf_tc_detach(&hook, &which) == 0 &&
	    filter->handle == ON_OWN_QDISC)
		remove_qdisc_if_empty(index);
}

void clsact_remove_abandoned(void)
{
	struct if_nameindex *all = if_nameindex();

	for (const struct if_nameindex *interface = all; all && interface->if_name; interface++) {
		auto_vector filter_list filters = {};

		list_filters((int)interface->if_index, &filters);
		vector_for_each(filter, &filters)
			if (is_ours(filter))
				remove_if_abandoned((int)interface->if_index, filter);
	}
	if (all)
		if_freenameindex(all);
}

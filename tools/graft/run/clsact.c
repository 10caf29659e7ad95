/* SPDX-License-Identifier: BSD-2-Clause */
/* Asks the kernel for a list of filters: the library finds only one whose handle is known. */
#include "run/clsact.h"

#include <linux/pkt_sched.h>
#include <linux/rtnetlink.h>
#include <sys/socket.h>

#include "base/common.h"

static bool has_no_filter(int interface_index, __u32 direction)
{
	struct {
		struct nlmsghdr header;
		struct tcmsg filter;
	} request = {
		.header = { .nlmsg_len = sizeof(request),
			    .nlmsg_type = RTM_GETTFILTER,
			    .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP },
		.filter = { .tcm_ifindex = interface_index,
			    .tcm_parent = TC_H_MAKE(TC_H_CLSACT, direction) },
	};
	auto_close int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
	struct nlmsghdr first;

	return fd >= 0 && send(fd, &request, sizeof(request), 0) >= 0 &&
	       recv(fd, &first, sizeof(first), 0) == sizeof(first) &&
	       first.nlmsg_type == NLMSG_DONE;
}

bool clsact_is_empty(int interface_index)
{
	return has_no_filter(interface_index, TC_H_MIN_INGRESS) &&
	       has_no_filter(interface_index, TC_H_MIN_EGRESS);
}

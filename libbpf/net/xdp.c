/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * bpf_xdp_*(): attaching XDP programs over netlink. There is no link, so a program stays attached
 * until someone detaches it, even after the process has exited.
 */
#include <bpf/libbpf.h>
#include <linux/genetlink.h>
#include <linux/if_link.h>
#include <linux/netdev.h>
#include <linux/rtnetlink.h>

#include "base/options.h"
#include "net/interface.h"

/* These came with Linux 5.7, and the system's headers may be older. */
enum { XDP_REPLACE = 1 << 4, XDP_ALL_FLAGS = (1 << 5) - 1, XDP_ATTRIBUTE_EXPECTED_FD = 8 };

static void start_link_request(struct netlink_request *request, uint16_t type, int ifindex)
{
	struct ifinfomsg link = { .ifi_index = ifindex };

	netlink_start(request, NETLINK_ROUTE, type, 0, &link, sizeof(link));
}

/* A descriptor of -1 detaches. */
static int set_program(int ifindex, int prog_fd, __u32 flags,
		       const struct bpf_xdp_attach_opts *opts, struct diag *diag)
{
	struct bpf_xdp_attach_opts given;
	struct netlink_request request;
	size_t nest;
	int err = options_read(&given, opts, old_prog_fd, diag);

	if (err)
		return err;
	if (given.old_prog_fd)
		flags |= XDP_REPLACE;
	start_link_request(&request, RTM_SETLINK, ifindex);
	nest = netlink_begin_nest(&request, IFLA_XDP);
	netlink_put_u32(&request, IFLA_XDP_FD, prog_fd);
	if (flags)
		netlink_put_u32(&request, IFLA_XDP_FLAGS, flags);
	if (flags & XDP_REPLACE)
		netlink_put_u32(&request, XDP_ATTRIBUTE_EXPECTED_FD, given.old_prog_fd ?: -1);
	netlink_end_nest(&request, nest);

	err = interface_request(&request,
				prog_fd < 0 ? "detach the XDP program" : "attach the XDP program",
				NULL, NULL, diag);
	if (err == -EOPNOTSUPP && flags & (XDP_FLAGS_DRV_MODE | XDP_FLAGS_HW_MODE))
		return diag_hint(diag, "XDP_FLAGS_SKB_MODE works with every driver");
	return err;
}

int bpf_xdp_attach(int ifindex, int prog_fd, __u32 flags, const struct bpf_xdp_attach_opts *opts)
{
	DIAG(diag);

	return interface_result(ifindex, set_program(ifindex, prog_fd, flags, opts, &diag), 0,
				&diag);
}

int bpf_xdp_detach(int ifindex, __u32 flags, const struct bpf_xdp_attach_opts *opts)
{
	return bpf_xdp_attach(ifindex, -1, flags, opts);
}

static void read_programs(struct netlink_span body, void *context)
{
	struct bpf_xdp_query_opts *found = context;
	struct ifinfomsg link;
	struct netlink_span xdp = netlink_find(netlink_split(body, &link, sizeof(link)), IFLA_XDP);

	found->attach_mode = netlink_number(xdp, IFLA_XDP_ATTACHED);
	found->prog_id = netlink_number(xdp, IFLA_XDP_PROG_ID);
	found->skb_prog_id = netlink_number(xdp, IFLA_XDP_SKB_PROG_ID);
	found->drv_prog_id = netlink_number(xdp, IFLA_XDP_DRV_PROG_ID);
	found->hw_prog_id = netlink_number(xdp, IFLA_XDP_HW_PROG_ID);
}

static void read_features(struct netlink_span body, void *context)
{
	struct bpf_xdp_query_opts *found = context;
	struct genlmsghdr fixed;
	struct netlink_span device = netlink_split(body, &fixed, sizeof(fixed));

	found->feature_flags = netlink_number(device, NETDEV_A_DEV_XDP_FEATURES);
	found->xdp_zc_max_segs = netlink_number(device, NETDEV_A_DEV_XDP_ZC_MAX_SEGS);
}

/* Before Linux 6.3 the kernel has no netdev family to ask, and the features are reported as 0. */
static int query_features(int ifindex, struct bpf_xdp_query_opts *found, struct diag *diag)
{
	struct genlmsghdr fixed = { .cmd = NETDEV_CMD_DEV_GET, .version = 1 };
	struct netlink_request request;
	int family = netlink_family("netdev");

	if (family == -ENOENT)
		return 0;
	if (family < 0)
		return diag_system(diag, family, "cannot ask for its XDP features");
	netlink_start(&request, NETLINK_GENERIC, family, 0, &fixed, sizeof(fixed));
	netlink_put_u32(&request, NETDEV_A_DEV_IFINDEX, ifindex);
	return interface_request(&request, "ask for its XDP features", read_features, found, diag);
}

/*
 * An interface that does not exist is reported as having no programs. Only query_features() fails
 * for it.
 */
static int query_programs(int ifindex, struct bpf_xdp_query_opts *found, struct diag *diag)
{
	struct netlink_request request;
	int err;

	if (ifindex <= 0)
		return 0;
	start_link_request(&request, RTM_GETLINK, ifindex);
	err = interface_request(&request, "ask for its XDP programs", read_programs, found, diag);
	return err == -ENODEV ? 0 : err;
}

static int query(int ifindex, __u32 flags, struct bpf_xdp_query_opts *opts, struct diag *diag)
{
	struct bpf_xdp_query_opts found;
	__u32 mode = flags & XDP_FLAGS_MODES;
	int err = options_read(&found, opts, xdp_zc_max_segs, diag);

	if (err)
		return err;
	if (flags & ~XDP_ALL_FLAGS || mode & (mode - 1))
		return diag_fail(diag, -EINVAL, "bad flags %#x: give at most one XDP_FLAGS_*_MODE",
				 flags);
	found = (struct bpf_xdp_query_opts){};
	err = query_programs(ifindex, &found, diag);
	if (!err && options_have(opts, feature_flags))
		err = query_features(ifindex, &found, diag);
	if (err)
		return err;
	options_write(opts, attach_mode, found.attach_mode);
	options_write(opts, prog_id, found.prog_id);
	options_write(opts, skb_prog_id, found.skb_prog_id);
	options_write(opts, drv_prog_id, found.drv_prog_id);
	options_write(opts, hw_prog_id, found.hw_prog_id);
	options_write(opts, feature_flags, found.feature_flags);
	options_write(opts, xdp_zc_max_segs, found.xdp_zc_max_segs);
	return 0;
}

int bpf_xdp_query(int ifindex, int flags, struct bpf_xdp_query_opts *opts)
{
	DIAG(diag);

	return interface_result(ifindex, query(ifindex, flags, opts, &diag), 0, &diag);
}

int bpf_xdp_query_id(int ifindex, int flags, __u32 *prog_id)
{
	LIBBPF_OPTS(bpf_xdp_query_opts, found);
	int err = bpf_xdp_query(ifindex, flags, &found);

	if (err)
		return err;
	if (flags & XDP_FLAGS_DRV_MODE)
		*prog_id = found.drv_prog_id;
	else if (flags & XDP_FLAGS_HW_MODE)
		*prog_id = found.hw_prog_id;
	else if (flags & XDP_FLAGS_SKB_MODE)
		*prog_id = found.skb_prog_id;
	else
		*prog_id = found.attach_mode == XDP_ATTACHED_MULTI ? 0 : found.prog_id;
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Sends the netlink requests of xdp.c and tc.c, and turns their failures into messages. */
#include "net/interface.h"

#include <net/if.h>

#include "kernel/privileges.h"

int interface_request(struct netlink_request *request, const char *action, netlink_reader read,
		      void *context, struct diag *diag)
{
	int err = netlink_exchange(request, read, context);

	if (!err)
		return 0;
	if (request->reason[0])
		return diag_fail(diag, err, "cannot %s: %s", action, request->reason);
	if (err == -ENODEV)
		return diag_fail(diag, err, "cannot %s: it is not in this network namespace",
				 action);
	if (!is_denial(err))
		return diag_system(diag, err, "cannot %s", action);
	diag_fail(diag, err, "not allowed to %s", action);
	return diag_privileges(diag, NEEDS_NET_ADMIN);
}

int interface_result(int ifindex, int result, int ordinary, struct diag *diag)
{
	char name[IF_NAMESIZE];

	if (result >= 0)
		return result;
	if (if_indextoname(ifindex, name))
		diag_within(diag, "interface '%s'", name);
	else
		diag_within(diag, "interface %d", ifindex);
	return diag_result_expecting(diag, result, ordinary);
}

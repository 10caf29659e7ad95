/* SPDX-License-Identifier: BSD-2-Clause */
/* Requests about a network interface, and the wording of their failures. */
#pragma once

#include "base/diag.h"
#include "sys/netlink.h"

/* Makes the exchange. A failure reads "cannot ACTION (CODE): " and the kernel's reason. */
int interface_request(struct netlink_request *request, const char *action, netlink_reader read,
		      void *context, struct diag *diag);

/*
 * The last step of a public function: as diag_result(), and names the interface. The code
 * `ordinary`, if not 0, is an answer that callers expect, and is no cause for a warning.
 */
int interface_result(int ifindex, int result, int ordinary, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What XDP and TC share: sending a netlink request about an interface, and reporting its failure.
 */
#pragma once

#include "base/diag.h"
#include "sys/netlink.h"

/* Sends the request and reads the replies. A failure reads "cannot ACTION (CODE): REASON". */
int interface_request(struct netlink_request *request, const char *action, netlink_reader read,
		      void *context, struct diag *diag);

/*
 * Ends a public function as diag_result_expecting() does, with the interface as the subject. Pass 0
 * for `ordinary` if no failure is expected.
 */
int interface_result(int ifindex, int result, int ordinary, struct diag *diag);

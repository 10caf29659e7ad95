/* SPDX-License-Identifier: BSD-2-Clause */
/* Raises those semaphores of a USDT probe that the kernel alone would leave at 0. */
#pragma once

#include "attach/perf.h"
#include "attach/usdt_sites.h"

/*
 * Adds helpers to the link where the file's layout needs them, or refuses a layout in which the
 * kernel would count in other data. Call it before the sites are attached. `how` is as for those.
 */
int usdt_secure_semaphores(struct bpf_link *link, struct perf_attachment how,
			   const struct binary *binary, const usdt_site_list *sites,
			   struct diag *diag);

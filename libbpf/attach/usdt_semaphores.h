/* SPDX-License-Identifier: BSD-2-Clause */
/* Raises those semaphores of a USDT probe that the kernel alone would leave at 0. */
#pragma once

#include "attach/perf.h"
#include "attach/usdt_sites.h"

/*
 * Adds helper probes to the link if the file's layout needs them, and fails if a semaphore could
 * still stay 0. Call it before attaching the sites, with the same `how`. `process` is the only
 * process whose hits matter, or -1 for all.
 */
int usdt_secure_semaphores(struct bpf_link *link, struct perf_attachment how, pid_t process,
			   const struct binary *binary, const usdt_site_list *sites,
			   struct diag *diag);

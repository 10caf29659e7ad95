/* SPDX-License-Identifier: BSD-2-Clause */
/* Raises those semaphores of a USDT probe that the kernel alone would leave at 0. */
#pragma once

#include "attach/perf.h"
#include "attach/usdt_sites.h"

/*
 * Adds helpers to the link where the file's layout needs them, and fails if a semaphore could still
 * stay 0. Call it before the sites are attached. `how` is as for those, and `process` is the only
 * one whose hits matter, or -1.
 */
int usdt_secure_semaphores(struct bpf_link *link, struct perf_attachment how, pid_t process,
			   const struct binary *binary, const usdt_site_list *sites,
			   struct diag *diag);

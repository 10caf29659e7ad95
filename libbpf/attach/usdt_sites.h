/* SPDX-License-Identifier: BSD-2-Clause */
/* Finds the sites of a USDT probe, which are the places in a program or library where it fires. */
#pragma once

#include "base/vector.h"
#include "elf/binary.h"

struct usdt_site {
	uint64_t address, semaphore_address; /* as linked */
	uint64_t offset, semaphore; /* in the file; `semaphore` is 0 if there is none */
	const char *arguments; /* lives until the binary is closed */
};

typedef VECTOR(struct usdt_site) usdt_site_list;

/* Finds at least one site, or fails. The message for -ENOENT suggests the most similar probe. */
int usdt_find_sites(const struct binary *binary, const char *provider, const char *name,
		    usdt_site_list *sites, struct diag *diag);

/* Visits each site of each probe, if the file has any. A visitor's failure ends the walk. */
typedef int (*usdt_visitor)(const char *provider, const char *name, const char *arguments,
			    void *context);
int usdt_for_each_probe(const struct binary *binary, usdt_visitor visit, void *context,
			struct diag *diag);

/*
 * Whether the site's one-byte NOP is followed by a long NOP, which newer x86-64 kernels can replace
 * with a call to avoid a trap.
 */
bool usdt_site_has_long_nop(const struct binary *binary, const struct usdt_site *site);

/* Replaces each site's link-time `address` with its run-time address in process `pid`. */
int usdt_relocate_sites(const struct binary *binary, pid_t pid, usdt_site_list *sites,
			struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Which files processes have mapped as code. The kernel reports each new mapping, so that a file is
 * known even if its process has gone by the time that a frame in it is named.
 */
#pragma once

#include <sys/types.h>

#include "support/common.h"

struct mapping {
	pid_t pid;
	uint64_t start, end, offset;
	char *path;
};

/* Without the privileges for it, only running processes can be looked at. */
void mappings_watch(void);
void mappings_stop(void);

/* Takes in the kernel's reports, which must be done often. */
void mappings_update(void);

/* The process's latest mapping that `matches` accepts, or NULL. It lasts until the next call. */
const struct mapping *mappings_find(pid_t pid,
				    bool (*matches)(const struct mapping *, const void *),
				    const void *context);

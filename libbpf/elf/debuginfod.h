/* SPDX-License-Identifier: BSD-2-Clause */
/* Downloads debug files from the servers in DEBUGINFOD_URLS. It does nothing if that is unset. */
#pragma once

#include "base/progress.h"
#include "elf/debug_file.h"

/*
 * Like debug_search_try(), for the file with `search->build_id`. A server's failure becomes the
 * search's `refusal`. If the `progress` callback cancels, the result is -ECANCELED. With
 * `progress->cannot_wait`, only files that were downloaded earlier are used.
 */
int debug_search_try_servers(struct debug_search *search, const struct progress *progress);

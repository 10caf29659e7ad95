/* SPDX-License-Identifier: BSD-2-Clause */
/* Debug files from the servers in DEBUGINFOD_URLS. Without that variable, nothing here is done. */
#pragma once

#include "base/progress.h"
#include "elf/debug_file.h"

/*
 * As debug_search_try(), for the file of `search->build_id`. A server's failure becomes the
 * search's refusal, and giving up through `progress` is -ECANCELED. A caller that cannot wait gets
 * only earlier downloads.
 */
int debug_search_try_servers(struct debug_search *search, const struct progress *progress);

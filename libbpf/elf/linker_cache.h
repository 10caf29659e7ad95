/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Reads /etc/ld.so.cache, where ldconfig lists the libraries in the directories of /etc/ld.so.conf.
 */
#pragma once

#include "base/cursor.h"

/*
 * Visits the path of each library with that name, in the cache's order. There may be one for each
 * architecture and each CPU level. A visitor's result other than 0 ends the walk and is returned.
 * Damaged data is treated as absent, as the dynamic linker treats it.
 */
typedef int (*cached_library_visitor)(const char *path, void *context);
int linker_cache_for_each(struct cursor cache, const char *name, cached_library_visitor visit,
			  void *context);

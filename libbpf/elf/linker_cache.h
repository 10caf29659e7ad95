/* SPDX-License-Identifier: BSD-2-Clause */
/* /etc/ld.so.cache, in which ldconfig lists the libraries of the folders of /etc/ld.so.conf. */
#pragma once

#include "base/cursor.h"

/*
 * Visits the path of each library of that name, in the cache's order. There may be one for each
 * architecture and each level of CPU. A result other than 0 ends the walk and is returned. What is
 * damaged counts as absent, as it does for the dynamic linker.
 */
typedef int (*cached_library_visitor)(const char *path, void *context);
int linker_cache_for_each(struct cursor cache, const char *name, cached_library_visitor visit,
			  void *context);

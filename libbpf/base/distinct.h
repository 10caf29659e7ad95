/* SPDX-License-Identifier: BSD-2-Clause */
/* Turns an array into a sorted set. */
#pragma once

#include <string.h>

#include "base/vector.h"

/* Sorts, keeps one of each run of equal items, and returns how many are left. */
static inline size_t sort_distinct(void *items, size_t count, size_t size,
				   int (*compare)(const void *, const void *))
{
	char *bytes = items;
	size_t kept = 0;

	sort_items(items, count, size, compare);
	for (size_t i = 0; i < count; i++)
		if (!kept || compare(bytes + (kept - 1) * size, bytes + i * size))
			memmove(bytes + kept++ * size, bytes + i * size, size);
	return kept;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Arrays that grow. `auto_list LIST(int) numbers = {};` is one that is freed with its scope. */
#pragma once

#include "base/common.h"

#define LIST(type)                                                                                 \
	struct {                                                                                   \
		__typeof__(type) *items;                                                           \
		size_t count, capacity;                                                            \
	}

#define auto_list scoped(list_free)

/* The item may be a compound literal. */
#define list_add(list, ...)                                                                        \
	(list_reserve(list, sizeof(__typeof__(*(list)->items)), 1),                                \
	 (list)->items[(list)->count++] = (__VA_ARGS__))

#define list_for_each(item, list)                                                                  \
	for (__typeof__(*(list)->items) *item = (list)->items;                                     \
	     (item) && (item) < (list)->items + (list)->count; (item)++)

#define list_sort(list, compare)                                                                   \
	((list)->count ? qsort((list)->items, (list)->count, sizeof(*(list)->items), compare)      \
		       : (void)0)

typedef LIST(const char *) word_list;

void list_reserve(void *list, size_t item_size, size_t more);
void list_free(void *list);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Growing and freeing lists. */
#include "base/list.h"

/* Every list has this layout, but a type of its own. */
struct __attribute__((may_alias)) any_list {
	void *items;
	size_t count, capacity;
};

void list_reserve(void *list, size_t item_size, size_t more)
{
	struct any_list *any = list;

	if (any->items && any->capacity - any->count >= more)
		return;
	any->capacity = MAX(2 * any->capacity, any->count + more + 8);
	any->items = checked(reallocarray(any->items, any->capacity, item_size));
}

void list_free(void *list)
{
	struct any_list *any = list;

	free(any->items);
	*any = (struct any_list){};
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* The functions behind the macros of vector.h, which work on any type of item. */
#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

/* Every vector has this layout, but a type of its own. */
struct __attribute__((may_alias)) any_vector {
	char *items;
	size_t count, capacity;
};

int vector_grow(void *vector, size_t item_size, size_t more)
{
	struct any_vector *any = vector;
	size_t capacity, bytes;
	char *items;

	if (__builtin_add_overflow(any->count, more, &capacity))
		return -ENOMEM;
	capacity = MAX(capacity, MAX(any->capacity * 2, 8));
	if (__builtin_mul_overflow(capacity, item_size, &bytes) || bytes > PTRDIFF_MAX)
		return -ENOMEM;
	items = realloc(any->items, bytes);
	if (!items)
		return -ENOMEM;
	any->items = items;
	any->capacity = capacity;
	return 0;
}

void *vector_add(void *vector, size_t item_size, const void *source, size_t more)
{
	struct any_vector *any = vector;
	char *first;

	if ((!any->items || any->capacity - any->count < more) && vector_grow(any, item_size, more))
		return NULL;
	first = any->items + any->count * item_size;
	any->count += more;
	return source ? memcpy(first, source, more * item_size)
		      : memset(first, 0, more * item_size);
}

void vector_free(void *vector)
{
	struct any_vector *any = vector;

	free_at(&any->items);
	*any = (struct any_vector){};
}

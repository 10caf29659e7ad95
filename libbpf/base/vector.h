/* SPDX-License-Identifier: BSD-2-Clause */
/* Growing arrays of any type. A zeroed vector is empty; growing moves the items. */
#pragma once

#include <errno.h>
#include <stddef.h>

#include "base/compiler.h"
#include "base/scope.h"

#define VECTOR(type)                                                                               \
	struct {                                                                                   \
		__typeof__(type) *items;                                                           \
		size_t count, capacity;                                                            \
	}

/* `auto_vector VECTOR(int) ids = {};` is freed at the end of its scope. */
#define auto_vector scoped(vector_free)

#define vector_item_size(vector) sizeof(__typeof__(*(vector)->items))

/* Makes room for `more` further items. Returns 0 or -ENOMEM. */
#define vector_reserve(vector, more)                                                               \
	((vector)->capacity - (vector)->count >= (size_t)(more)                                    \
		 ? 0                                                                               \
		 : vector_grow(vector, vector_item_size(vector), more))

/* Returns 0 or -ENOMEM. The value may be a compound literal. */
#define vector_push(vector, ...)                                                                   \
	(vector_reserve(vector, 1) ? -ENOMEM                                                       \
				   : ((vector)->items[(vector)->count++] = (__VA_ARGS__), 0))

/* Appends `more` zeroed items and returns the first, or NULL if memory ran out. */
#define vector_extend(vector, more)                                                                \
	((__typeof__((vector)->items))vector_add(vector, vector_item_size(vector), NULL, more))

/* Appends copies of `more` items. Returns 0 or -ENOMEM. */
#define vector_append(vector, source, more)                                                        \
	(vector_add(vector, vector_item_size(vector), source, more) ? 0 : -ENOMEM)

/* Declares `item`, a pointer to each item in turn. It suits any struct with `items` and `count`. */
#define vector_for_each(item, vector)                                                              \
	for (__typeof__(*(vector)->items) *item = (vector)->items;                                 \
	     (item) && (item) < (vector)->items + (vector)->count; (item)++)

/*
 * Bisection: the first index below `count` for which `before` is false, or `count`. `before` is an
 * expression in `index` that is true for a leading run of indices.
 */
#define PARTITION_POINT(index, count, before)                                                      \
	({                                                                                         \
		size_t low_ = 0, high_ = (count);                                                  \
                                                                                                   \
		while (low_ < high_) {                                                             \
			size_t index = low_ + (high_ - low_) / 2;                                  \
                                                                                                   \
			if (before)                                                                \
				low_ = (index) + 1;                                                \
			else                                                                       \
				high_ = (index);                                                   \
		}                                                                                  \
		low_;                                                                              \
	})

/* Frees the items and leaves the vector empty. */
void vector_free(void *vector);

/* qsort(), but safe on an empty array, and quick on one that is already in order. */
static inline void sort_items(void *items, size_t count, size_t size,
			      int (*compare)(const void *, const void *))
{
	const char *item = items;

	for (size_t i = 1; i < count; i++, item += size) {
		if (compare(item, item + size) > 0) {
			qsort(items, count, size, compare);
			return;
		}
	}
}

#define vector_sort(vector, compare)                                                               \
	sort_items((vector)->items, (vector)->count, vector_item_size(vector), compare)

/* It also orders structs by a first field of that type. */
static inline int compare_u64(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

int vector_grow(void *vector, size_t item_size, size_t more);
void *vector_add(void *vector, size_t item_size, const void *source, size_t more);

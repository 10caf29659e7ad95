/* SPDX-License-Identifier: BSD-2-Clause */
/* Attributes and small expressions that every layer uses. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define printf_like(format_at, arguments_at)                                                       \
	__attribute__((format(printf, format_at, arguments_at)))
#define cold_path __attribute__((cold))
#define maybe_unused __attribute__((unused))

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define FIELD_END(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))
#define CONTAINER_OF(pointer, type, field) ((type *)((char *)(pointer)-offsetof(type, field)))

#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Three-way comparison, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

static inline uint64_t round_up(uint64_t value, uint64_t step)
{
	return (value + step - 1) / step * step;
}

/* The kernel's interfaces carry pointers in 64-bit integers. */
static inline uint64_t pointer_to_u64(const void *pointer)
{
	return (uintptr_t)pointer;
}

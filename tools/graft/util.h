/* SPDX-License-Identifier: BSD-2-Clause */
/* Memory, lists, files and names: what every part of the command needs. */
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define printf_like(format_at, arguments_at)                                                       \
	__attribute__((format(printf, format_at, arguments_at)))
#define maybe_unused __attribute__((unused))
#define scoped(function) __attribute__((cleanup(function)))
#define auto_free scoped(free_at)
#define auto_close scoped(close_at)
#define auto_list scoped(list_free)

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define LIST(type)                                                                                 \
	struct {                                                                                   \
		__typeof__(type) *items;                                                           \
		size_t count, capacity;                                                            \
	}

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
void free_at(void *address_of_pointer);
void close_at(const int *fd);

/* Ends the program if an allocation gave NULL. The kernel takes the probes down with it. */
void *checked(void *memory) __attribute__((returns_nonnull));

/* Formats a string that the caller frees. */
char *format_text(const char *format, ...) printf_like(1, 2) __attribute__((returns_nonnull));

/* The same, for one that is needed until the program ends. */
const char *lasting_text(const char *format, ...) printf_like(1, 2)
	__attribute__((returns_nonnull));

static inline bool text_equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

/* What follows `prefix`, or NULL if the text does not start with it. */
static inline const char *text_after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* A file's bytes and a terminator, which the caller frees, or NULL with errno set. */
char *read_file(const char *path, size_t *size);

/* Returns 0, or -1 with errno set. */
int write_file(const char *path, const void *bytes, size_t size);

/* A btf_dump_printf_fn_t whose context is a FILE. */
void print_to_stream(void *stream, const char *format, va_list arguments) printf_like(2, 0);

/* Where a program would be found on PATH; NULL if nowhere. A name with a slash is taken as it is.
 */
const char *find_program(const char *name);

/* CLOCK_MONOTONIC. */
int64_t now_ms(void);

/* Collects the names that a misspelt one could have meant. */
struct choices {
	const char *wanted;
	const char *nearest;
	size_t distance, count;
	char listed[160];
};

/* The candidate must last until choices_hint() is called. */
void choices_offer(struct choices *choices, const char *candidate);

/* "; did you mean 'NAME'?", or else the names that there are. */
const char *choices_hint(const struct choices *choices);

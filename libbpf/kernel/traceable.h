/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Tells which kernel functions can be probed: those that ftrace can hook, and those that are on the
 * kprobe blacklist.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/diag.h"
#include "base/vector.h"

/* `type` is the symbol's letter in kallsyms. */
static inline bool kernel_symbol_is_code(char type)
{
	return type == 't' || type == 'T' || type == 'w' || type == 'W';
}

struct traceable_function {
	const char *name; /* valid during the visit */
	const char *module; /* or NULL */
	uint64_t address; /* at or just after the entry; 0 before Linux 6.5 */
};

/* Walks the functions that ftrace can hook. A result other than 0 ends the walk. */
typedef int (*traceable_visitor)(const struct traceable_function *function, void *context);
int traceable_for_each(traceable_visitor visit, void *context, struct diag *diag);

typedef VECTOR(unsigned long) address_list;

/* Fills `addresses` with those that match a glob, each once, in rising order. It may stay empty. */
int traceable_match(const char *pattern, address_list *addresses, struct diag *diag);

struct forbidden_range {
	uint64_t start, end;
};

/* The code that kprobes themselves depend on. A zeroed list is empty. */
struct kprobe_blacklist {
	VECTOR(struct forbidden_range) ranges;
};

/*
 * Reads the list from debugfs, and leaves it empty if it cannot be read. Fails only if memory or
 * descriptors run out.
 */
int kprobe_blacklist_read(struct kprobe_blacklist *blacklist, struct diag *diag);
bool kprobe_blacklist_has(const struct kprobe_blacklist *blacklist, uint64_t address);
void kprobe_blacklist_free(struct kprobe_blacklist *blacklist);

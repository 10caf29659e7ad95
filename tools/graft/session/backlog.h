/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Events that have left the kernel and wait to be printed. Emptying the kernel's buffers first, and
 * printing only while the output has room, keeps a slow reader from costing events.
 */
#pragma once

#include "support/common.h"

typedef void event_printer(void *context, void *data, size_t size);

struct backlog {
	struct waiting_event *first, *last;
	size_t bytes;
};

/* Copies the data. */
void backlog_add(struct backlog *backlog, event_printer *print, void *context, const void *data,
		 size_t size);

/* When it is full, events are left in the kernel, which counts those that it has to drop. */
bool backlog_is_full(const struct backlog *backlog);

/*
 * Prints a batch that is small enough not to block, provided that poll() found the output writable.
 */
void backlog_print_some(struct backlog *backlog);

void backlog_discard(struct backlog *backlog);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A queue of events that have left the kernel and are waiting to be printed. The session empties
 * the kernel's buffers first, and prints only while the output has room, so a slow reader does not
 * cause lost events.
 */
#pragma once

#include "support/common.h"

typedef void event_printer(void *context, void *data, size_t size);

struct backlog {
	struct waiting_event *first, *last;
	size_t bytes;
};

/* Queues a copy of the data, to be printed by `print`. */
void backlog_add(struct backlog *backlog, event_printer *print, void *context, const void *data,
		 size_t size);

/*
 * While the backlog is full, events are left in the kernel, which counts those that it has to drop.
 */
bool backlog_is_full(const struct backlog *backlog);

/*
 * Prints a batch that is small enough not to block, provided that poll() found the output writable.
 */
void backlog_print_some(struct backlog *backlog);

void backlog_discard(struct backlog *backlog);

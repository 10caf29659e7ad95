/* SPDX-License-Identifier: BSD-2-Clause */
/* The queue of backlog.h: a linked list of events, with a limit on its total size. */
#include "session/backlog.h"

#include <limits.h>

#include "support/output.h"

enum { BACKLOG_LIMIT = 128 << 20, EVENTS_AT_ONCE = 256 };

struct waiting_event {
	struct waiting_event *next;
	event_printer *print;
	void *context;
	size_t size;
	_Alignas(uint64_t) char data[];
};

void backlog_add(struct backlog *backlog, event_printer *print, void *context, const void *data,
		 size_t size)
{
	struct waiting_event *event = checked(malloc(sizeof(*event) + size));

	*event = (struct waiting_event){ .print = print, .context = context, .size = size };
	memcpy(event->data, data, size);
	*(backlog->first ? &backlog->last->next : &backlog->first) = event;
	backlog->last = event;
	backlog->bytes += sizeof(*event) + size;
}

bool backlog_is_full(const struct backlog *backlog)
{
	return backlog->bytes >= BACKLOG_LIMIT;
}

static void drop_first(struct backlog *backlog)
{
	struct waiting_event *event = backlog->first;

	backlog->first = event->next;
	backlog->bytes -= sizeof(*event) + event->size;
	free(event);
}

void backlog_print_some(struct backlog *backlog)
{
	for (int i = 0; backlog->first && i < EVENTS_AT_ONCE && output_pending() < PIPE_BUF * 3 / 4;
	     i++) {
		backlog->first->print(backlog->first->context, backlog->first->data,
				      backlog->first->size);
		drop_first(backlog);
	}
}

void backlog_discard(struct backlog *backlog)
{
	while (backlog->first)
		drop_first(backlog);
}

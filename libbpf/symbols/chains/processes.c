/* SPDX-License-Identifier: BSD-2-Clause */
/* Keeps the histories of processes' mappings, within a fixed amount of memory. */
#include "symbols/chains/processes.h"

#include "base/clock.h"
#include "base/text.h"
#include "elf/process_view.h"

enum {
	EVENT_LIMIT = 1 << 17,
	EVENTS_OF_ONE_LIMIT = 8192,
	PATH_LIMIT = 1 << 16,
	ANCESTOR_LIMIT = 32,
	LISTING_PAUSE_NS = 100 * 1000 * 1000,
};

struct process_history *processes_history(struct processes *all, pid_t pid)
{
	uint32_t index;

	if (!hash_table_get(&all->by_pid, pid, &index))
		return NULL;
	all->histories.items[index].used_at = ++all->uses;
	return &all->histories.items[index];
}

static int compare_uses(const void *a, const void *b)
{
	return COMPARE(((const struct process_history *)b)->used_at,
		       ((const struct process_history *)a)->used_at);
}

/*
 * Drops the least recently used histories. A process that is still running can be read from /proc
 * again. Returns 0 or -ENOMEM.
 */
static int forget_older_half(struct processes *all)
{
	struct hash_table by_pid = {};

	if (hash_table_reserve(&by_pid, all->histories.count))
		return -ENOMEM;
	vector_sort(&all->histories, compare_uses);
	while (all->event_count + all->histories.count > EVENT_LIMIT / 2) {
		struct process_history *oldest = &all->histories.items[--all->histories.count];

		all->event_count -= oldest->events.count;
		vector_free(&oldest->events);
	}
	for (size_t i = 0; i < all->histories.count; i++)
		hash_table_put(&by_pid, all->histories.items[i].pid, i);
	hash_table_free(&all->by_pid);
	all->by_pid = by_pid;
	return 0;
}

/* NULL if memory ran out. */
static struct process_history *need_history(struct processes *all, pid_t pid)
{
	if (all->event_count + all->histories.count >= EVENT_LIMIT && forget_older_half(all))
		return NULL;
	if (!processes_history(all, pid) && !vector_reserve(&all->histories, 1) &&
	    !hash_table_put(&all->by_pid, pid, all->histories.count))
		all->histories.items[all->histories.count++] =
			(struct process_history){ .pid = pid };
	return processes_history(all, pid);
}

/* How many events came no later than `time`. */
static size_t events_until(const struct process_history *history, uint64_t time)
{
	return PARTITION_POINT(i, history->events.count, history->events.items[i].time <= time);
}

/* Returns the time of the process's last fork or exec up to `time`, or 0. */
static uint64_t start_before(const struct process_history *history, uint64_t time)
{
	for (size_t i = events_until(history, time); i--;)
		if (history->events.items[i].kind != PROCESS_MAPS)
			return history->events.items[i].time;
	return 0;
}

/*
 * A child inherits its parent's mappings, so the search continues in the parent at the time of the
 * fork. `*pid` is left as the last process that was searched.
 */
static struct code_mapping *search(struct processes *all, pid_t *pid, uint64_t time,
				   uint64_t address)
{
	for (int ancestors = 0; ancestors < ANCESTOR_LIMIT; ancestors++) {
		struct process_history *history = processes_history(all, *pid);
		struct process_event *event = NULL;

		for (size_t i = history ? events_until(history, time) : 0; i--;) {
			event = &history->events.items[i];
			if (event->kind != PROCESS_MAPS)
				break;
			if (address >= event->mapping.start && address < event->mapping.end)
				return &event->mapping;
		}
		if (!event || event->kind != PROCESS_IS_FORKED)
			break;
		*pid = event->parent;
		time = event->time;
	}
	return NULL;
}

struct code_mapping *processes_recall(struct processes *all, pid_t pid, uint64_t time,
				      uint64_t address)
{
	return search(all, &pid, time, address);
}

/* Replaces `*path` with a shared copy, or with NULL for anonymous memory. Returns 0 or -ENOMEM. */
static int keep_path(struct processes *all, const char **path)
{
	const uint32_t *known = name_table_find(&all->paths, *path);

	/* The kernel gives anonymous memory names such as "//anon" and "[heap]". */
	if (text_starts_with(*path, "//") || (**path != '/' && !text_equal(*path, VDSO))) {
		*path = NULL;
		return 0;
	}
	if (known || all->paths.entries.count == PATH_LIMIT) {
		*path = known ? all->paths.entries.items[*known].name : NULL;
		return 0;
	}
	*path = arena_strdup(&all->arena, *path);
	return *path ? name_table_add(&all->paths, *path, all->paths.entries.count) : -ENOMEM;
}

/*
 * A JIT runtime makes the same pages executable again and again, and those events would fill the
 * history.
 */
static bool is_repetition(struct processes *all, pid_t pid, const struct process_event *event)
{
	const struct code_mapping *known =
		event->kind == PROCESS_MAPS && !event->mapping.path
			? processes_recall(all, pid, event->time, event->mapping.start)
			: NULL;

	return known && !known->path && known->end >= event->mapping.end;
}

int processes_note(struct processes *all, pid_t pid, struct process_event event, struct diag *diag)
{
	struct process_history *history = need_history(all, pid);
	struct process_event *events;
	size_t at;

	if (!history || (event.mapping.path && keep_path(all, &event.mapping.path)) ||
	    vector_reserve(&history->events, 1))
		return diag_no_memory(diag);
	if (is_repetition(all, pid, &event))
		return 0;
	events = history->events.items;
	if (history->events.count == EVENTS_OF_ONE_LIMIT) {
		history->events.count /= 2;
		all->event_count -= history->events.count;
		memcpy(events, events + history->events.count,
		       history->events.count * sizeof(event));
	}
	at = events_until(history, event.time);
	memmove(events + at + 1, events + at, (history->events.count++ - at) * sizeof(event));
	events[at] = event;
	all->event_count++;
	if (event.kind != PROCESS_MAPS)
		history->listed_at = 0;
	return 0;
}

void processes_note_gap(struct processes *all, uint64_t start, uint64_t end)
{
	all->gap_start = all->gap_end ? MIN(all->gap_start, start) : start;
	all->gap_end = end;
}

int processes_update(struct processes *all, uint64_t time, struct diag *diag)
{
	if (!all->reporter || time < all->updated_at)
		return 0;
	all->updated_at = now_ns();
	return all->reporter->update(all->reporter, diag);
}

static int note_listed(struct processes *all, const struct process_view *view, pid_t pid,
		       uint64_t time, const struct mapping *listed, struct diag *diag)
{
	const struct code_mapping *known = processes_recall(all, pid, LATEST, listed->start);
	struct process_event event = { PROCESS_MAPS, time,
				       .mapping = { listed->start, listed->end, listed->offset,
						    listed->path, listed->device,
						    .inode = listed->inode } };

	if (!listed->executable)
		return 0;
	if (listed->inode)
		event.mapping.path = mapping_path_within(view, listed);
	if (known && known->path && event.mapping.path && known->end >= listed->end &&
	    known->start - known->offset == listed->start - listed->offset &&
	    text_equal(known->path, event.mapping.path))
		return 0;
	/* A mapping that has replaced another one cannot date from the start of the program. */
	if (known && known->path)
		event.time = all->updated_at ?: (uint64_t)now_ns();
	return processes_note(all, pid, event, diag);
}

int processes_list(struct processes *all, pid_t pid, struct diag *diag)
{
	scoped(process_view_close) struct process_view view = {};
	struct process_history *history = need_history(all, pid);
	uint64_t now = now_ns(), started;
	int err;

	if (!history)
		return diag_no_memory(diag);
	if (pid <= 0 || (history->listed_at && now - history->listed_at < LISTING_PAUSE_NS))
		return 0;
	err = process_view_open(&view, pid, diag);
	if (is_shortage(err) || processes_update(all, LATEST, diag))
		return diag->code;
	history = need_history(all, pid);
	if (!history)
		return diag_no_memory(diag);
	/*
	 * If the process called exec while /proc was read, the mappings could be either program's.
	 */
	started = start_before(history, LATEST);
	if (started > now)
		return 0;
	history->listed_at = now;
	vector_for_each(listed, &view.mappings)
		if (note_listed(all, &view, pid, started, listed, diag))
			return diag->code;
	vector_for_each(listed, &view.fileless_code)
		if (note_listed(all, &view, pid, started, listed, diag))
			return diag->code;
	return 0;
}

int processes_check_space(struct processes *all, pid_t pid, uint64_t time, uint64_t space,
			  struct diag *diag)
{
	struct process_history *history = need_history(all, pid);
	bool is_unexplained;

	if (!history)
		return diag_no_memory(diag);
	if (time < history->space_time)
		return 0;
	is_unexplained = history->space && history->space != space &&
			 start_before(history, time) <= history->space_time;
	if (time >= all->gap_start && history->gap_end != all->gap_end) {
		is_unexplained |= start_before(history, time) < all->gap_end;
		history->gap_end = all->gap_end;
	}
	history->space = space;
	history->space_time = time;
	if (!is_unexplained)
		return 0;
	return processes_note(all, pid, (struct process_event){ PROCESS_EXECS, .time = time },
			      diag);
}

int processes_find(struct processes *all, pid_t pid, uint64_t time, uint64_t address,
		   struct code_mapping **mapping, struct diag *diag)
{
	pid_t ancestor = pid;

	*mapping = search(all, &ancestor, time, address);
	if (*mapping)
		return 0;
	if (processes_list(all, pid, diag) ||
	    (!processes_recall(all, pid, time, address) && processes_list(all, ancestor, diag)))
		return diag->code;
	*mapping = processes_recall(all, pid, time, address);
	return 0;
}

pid_t processes_parent(struct processes *all, pid_t pid)
{
	const struct process_history *history = processes_history(all, pid);

	for (size_t i = history ? history->events.count : 0; i--;)
		if (history->events.items[i].kind == PROCESS_IS_FORKED)
			return history->events.items[i].parent;
	return 0;
}

void processes_free(struct processes *all)
{
	if (all->reporter)
		all->reporter->free(all->reporter);
	vector_for_each(history, &all->histories)
		vector_free(&history->events);
	vector_free(&all->histories);
	hash_table_free(&all->by_pid);
	name_table_free(&all->paths);
	arena_free(&all->arena);
}

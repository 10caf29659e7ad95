/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A perf buffer reports a loss in front of the next record that has room, so the last losses go
 * unreported. Since Linux 6.0 its descriptor gives the total too, and that is used instead.
 */
#include "run/perf_records.h"

#include <linux/perf_event.h>

#include "base/list.h"
#include "base/messages.h"

enum { PERF_PAGES = 256 };

/* PERF_FORMAT_LOST, which older headers lack. */
enum { READ_LOST_TOTAL = 1 << 4 };

struct perf_reader {
	struct session *session;
	struct perf_buffer *buffer;
	bool has_totals;
	ring_buffer_sample_fn receive;
	void *context;
};

static enum bpf_perf_event_ret take_event(void *context, int cpu maybe_unused,
					  struct perf_event_header *header)
{
	struct perf_reader *reader = context;
	struct {
		__u32 size;
		char data[];
	} *sample = (void *)(header + 1);
	const struct {
		__u64 id, count;
	} *loss = (void *)(header + 1);

	if (header->type == PERF_RECORD_SAMPLE)
		reader->receive(reader->context, sample->data, sample->size);
	else if (header->type == PERF_RECORD_LOST && !reader->has_totals)
		reader->session->lost += loss->count;
	return LIBBPF_PERF_EVENT_CONT;
}

static bool collect(void *context)
{
	perf_buffer__consume(((struct perf_reader *)context)->buffer);
	return false;
}

static void count_losses(void *context)
{
	struct perf_reader *reader = context;
	struct {
		__u64 count, lost;
	} totals;

	for (size_t i = 0; reader->has_totals && i < perf_buffer__buffer_cnt(reader->buffer); i++)
		if (read(perf_buffer__buffer_fd(reader->buffer, i), &totals, sizeof(totals)) ==
		    sizeof(totals))
			reader->session->lost += totals.lost;
}

static void release(void *context)
{
	perf_buffer__free(((struct perf_reader *)context)->buffer);
	free(context);
}

/* Each CPU has a buffer of its own, so each gets a quarter of --buffer, in a power of two. */
static size_t perf_pages(const struct options *options)
{
	size_t pages = 1;

	if (!options->buffer_size)
		return PERF_PAGES;
	while (pages * (size_t)getpagesize() < options->buffer_size / 4)
		pages *= 2;
	return pages;
}

static bool open_buffer(struct perf_reader *reader, int map_fd, bool with_totals)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof(attr),
					.config = PERF_COUNT_SW_BPF_OUTPUT,
					.sample_type = PERF_SAMPLE_RAW,
					.sample_period = 1,
					.wakeup_events = 1,
					.read_format = with_totals ? READ_LOST_TOTAL : 0 };

	mute_library(true);
	reader->buffer = perf_buffer__new_raw(map_fd, perf_pages(reader->session->options), &attr,
					      take_event, reader, NULL);
	mute_library(false);
	reader->has_totals = with_totals;
	return reader->buffer;
}

int read_perf_records(struct session *session, int map_fd, ring_buffer_sample_fn receive,
		      void *context)
{
	struct perf_reader *reader = checked(malloc(sizeof(*reader)));

	*reader =
		(struct perf_reader){ .session = session, .receive = receive, .context = context };
	if (!open_buffer(reader, map_fd, true) &&
	    (errno != EINVAL || !open_buffer(reader, map_fd, false))) {
		free(reader);
		return fail("%s", graft_last_error());
	}
	list_add(&session->sources, (struct source){ .fd = perf_buffer__epoll_fd(reader->buffer),
						     .collect = collect,
						     .finish = count_losses,
						     .release = release,
						     .context = reader });
	return 0;
}

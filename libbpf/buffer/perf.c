/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Implements perf_buffer__*(). A perf buffer has one ring for each CPU (perf_ring.h). BPF programs
 * write to the rings through a perf event array, and the consumer waits for all of them with one
 * epoll instance.
 */
#include <bpf/libbpf.h>

#include "base/options.h"
#include "buffer/perf_ring.h"
#include "kernel/cpus.h"

struct handlers {
	/* If set, gets every raw record, and the other two are unused. */
	perf_buffer_event_fn on_event;
	perf_buffer_sample_fn on_sample;
	perf_buffer_lost_fn on_lost;
	void *context;
};

struct perf_buffer {
	struct handlers handlers;
	struct perf_ring *rings;
	struct epoll_event *events;
	size_t ring_count;
	int epoll_fd;
};

struct recipe {
	int map_fd;
	size_t page_count;
	struct perf_event_attr *attr;
	const int *cpus, *keys;
	size_t cpu_count; /* 0 means every online CPU whose number is below the map's max_entries */
};

void perf_buffer__free(struct perf_buffer *pb)
{
	if (is_null_or_error(pb))
		return;
	for (size_t i = 0; i < pb->ring_count; i++)
		perf_ring_close(&pb->rings[i]);
	close_fd(&pb->epoll_fd);
	free(pb->rings);
	free(pb->events);
	free(pb);
}

static int open_rings(struct perf_buffer *pb, const struct recipe *recipe, struct diag *diag)
{
	pb->epoll_fd = buffer_create_epoll(diag);
	if (pb->epoll_fd < 0)
		return pb->epoll_fd;
	pb->rings = calloc(recipe->cpu_count ?: 1, sizeof(*pb->rings));
	pb->events = calloc(recipe->cpu_count ?: 1, sizeof(*pb->events));
	if (!pb->rings || !pb->events)
		return diag_no_memory(diag);
	for (size_t i = 0; i < recipe->cpu_count; i++) {
		struct perf_ring *ring = &pb->rings[pb->ring_count++];

		if (perf_ring_open(ring, recipe->attr, recipe->cpus[i], recipe->page_count, diag) ||
		    perf_ring_publish(ring, recipe->map_fd, recipe->keys[i], diag) ||
		    buffer_watch(pb->epoll_fd, ring->fd, EPOLLIN, ring, diag))
			return diag_within(diag, "CPU %d", recipe->cpus[i]);
	}
	return 0;
}

static int build(struct perf_buffer *pb, struct recipe recipe, struct diag *diag)
{
	auto_vector cpu_list online = {};
	struct bpf_map_info info;
	int err;

	if (!recipe.page_count || recipe.page_count & (recipe.page_count - 1))
		return diag_fail(diag, -EINVAL, "bad page count: %zu is not a power of two",
				 recipe.page_count);
	if (!recipe.attr || (recipe.cpu_count && (!recipe.cpus || !recipe.keys)))
		return diag_fail(diag, -EINVAL, "bad arguments: %s",
				 recipe.attr ? "cpu_cnt needs cpus and map_keys" : "attr is NULL");
	err = buffer_examine_map(recipe.map_fd, BPF_MAP_TYPE_PERF_EVENT_ARRAY, &info, diag);
	if (!err && !recipe.cpu_count) {
		err = cpus_online(&online, diag);
		recipe.cpus = recipe.keys = online.items;
		vector_for_each(cpu, &online)
			recipe.cpu_count += (__u32)*cpu < info.max_entries;
	}
	return err ?: open_rings(pb, &recipe, diag);
}

static struct perf_buffer *create(struct recipe recipe, struct handlers handlers)
{
	struct perf_buffer *pb = malloc(sizeof(*pb));
	DIAG(diag);

	if (!pb)
		return null_with_errno(report_failure(-ENOMEM, "out of memory"));
	*pb = (struct perf_buffer){ .handlers = handlers, .epoll_fd = -1 };
	if (build(pb, recipe, &diag)) {
		perf_buffer__free(pb);
		diag_within(&diag, "perf buffer");
		return diag_report_null(&diag);
	}
	return pb;
}

struct perf_buffer *perf_buffer__new(int map_fd, size_t page_cnt, perf_buffer_sample_fn sample_cb,
				     perf_buffer_lost_fn lost_cb, void *ctx,
				     const struct perf_buffer_opts *opts)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_BPF_OUTPUT,
		.sample_type = PERF_SAMPLE_RAW,
		.sample_period = 1,
	};
	struct perf_buffer_opts given;
	DIAG(diag);

	if (options_read(&given, opts, sample_period, &diag))
		return diag_report_null(&diag);
	attr.wakeup_events = given.sample_period ?: 1;
	return create(
		(struct recipe){ .map_fd = map_fd, .page_count = page_cnt, .attr = &attr },
		(struct handlers){ .on_sample = sample_cb, .on_lost = lost_cb, .context = ctx });
}

struct perf_buffer *perf_buffer__new_raw(int map_fd, size_t page_cnt, struct perf_event_attr *attr,
					 perf_buffer_event_fn event_cb, void *ctx,
					 const struct perf_buffer_raw_opts *opts)
{
	struct recipe recipe = { .map_fd = map_fd, .page_count = page_cnt, .attr = attr };
	struct perf_buffer_raw_opts given;
	DIAG(diag);

	if (options_read(&given, opts, map_keys, &diag))
		return diag_report_null(&diag);
	recipe.cpus = given.cpus;
	recipe.keys = given.map_keys;
	recipe.cpu_count = MAX(given.cpu_cnt, 0);
	return create(recipe, (struct handlers){ .on_event = event_cb, .context = ctx });
}

static inline enum bpf_perf_event_ret unpack(void *context, int cpu,
					     struct perf_event_header *header)
{
	const struct handlers *handlers = context;
	struct {
		__u32 size;
		char data[];
	} *sample = (void *)(header + 1);
	struct {
		__u64 id, count;
	} *lost = (void *)(header + 1);

	if (header->type == PERF_RECORD_SAMPLE) {
		if (handlers->on_sample)
			handlers->on_sample(handlers->context, cpu, sample->data, sample->size);
	} else if (header->type == PERF_RECORD_LOST) {
		if (handlers->on_lost)
			handlers->on_lost(handlers->context, cpu, lost->count);
	} else {
		report_failure(
			LIBBPF_PERF_EVENT_ERROR,
			"perf buffer got a record of type %u: only an event callback takes those",
			header->type);
		return LIBBPF_PERF_EVENT_ERROR;
	}
	return LIBBPF_PERF_EVENT_CONT;
}

static int drain(struct perf_buffer *pb, struct perf_ring *ring)
{
	struct handlers handlers = pb->handlers;

	if (handlers.on_event)
		return with_errno(perf_ring_drain(ring, handlers.on_event, handlers.context));
	return with_errno(perf_ring_drain(ring, unpack, &handlers));
}

int perf_buffer__poll(struct perf_buffer *pb, int timeout_ms)
{
	int ready = epoll_wait(pb->epoll_fd, pb->events, (int)pb->ring_count, timeout_ms);

	if (ready < 0)
		return -errno;
	for (int i = 0; i < ready; i++) {
		int err = drain(pb, pb->events[i].data.ptr);

		if (err)
			return err;
	}
	return ready;
}

int perf_buffer__consume(struct perf_buffer *pb)
{
	int err = 0;

	for (size_t i = 0; !err && i < pb->ring_count; i++)
		err = drain(pb, &pb->rings[i]);
	return err;
}

int perf_buffer__consume_buffer(struct perf_buffer *pb, size_t buf_idx)
{
	return buf_idx < pb->ring_count ? drain(pb, &pb->rings[buf_idx]) : with_errno(-EINVAL);
}

size_t perf_buffer__buffer_cnt(const struct perf_buffer *pb)
{
	return pb->ring_count;
}

int perf_buffer__epoll_fd(const struct perf_buffer *pb)
{
	return pb->epoll_fd;
}

int perf_buffer__buffer_fd(const struct perf_buffer *pb, size_t buf_idx)
{
	return buf_idx < pb->ring_count ? pb->rings[buf_idx].fd : with_errno(-EINVAL);
}

/* `*buf` is the address of the control page, but `*buf_size` counts only the data after it. */
int perf_buffer__buffer(struct perf_buffer *pb, int buf_idx, void **buf, size_t *buf_size)
{
	if ((size_t)buf_idx >= pb->ring_count)
		return with_errno(-EINVAL);
	*buf = pb->rings[buf_idx].mapping.start;
	*buf_size = pb->rings[buf_idx].size;
	return 0;
}

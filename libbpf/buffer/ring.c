/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Implements ring_buffer__*() and ring__*(), which consume the records that BPF programs write to
 * BPF_MAP_TYPE_RINGBUF maps. One ring_buffer polls any number of maps. shared.h describes a ring's
 * memory.
 */
#include <bpf/libbpf.h>
#include <limits.h>

#include "base/options.h"
#include "base/vector.h"
#include "buffer/shared.h"

struct ring {
	struct ring_memory memory;
	ring_buffer_sample_fn deliver;
	void *context;
	int map_fd; /* borrowed */
	VECTOR(char) joined; /* only its capacity is used: for a record that wraps */
};

struct ring_buffer {
	VECTOR(struct ring *) rings;
	VECTOR(struct epoll_event) events; /* only its capacity is used: room for every ring */
	int epoll_fd;
};

static void ring_free(struct ring *ring)
{
	ring_memory_close(&ring->memory);
	vector_free(&ring->joined);
	free(ring);
}

static int add_ring(struct ring_buffer *rb, int map_fd, ring_buffer_sample_fn deliver,
		    void *context, struct diag *diag)
{
	struct ring *ring;

	if (vector_reserve(&rb->rings, 1) || vector_reserve(&rb->events, rb->rings.count + 1))
		return diag_no_memory(diag);
	ring = malloc(sizeof(*ring));
	if (!ring)
		return diag_no_memory(diag);
	*ring = (struct ring){ .deliver = deliver, .context = context, .map_fd = map_fd };
	if (ring_memory_open(&ring->memory, map_fd, BPF_MAP_TYPE_RINGBUF, diag) ||
	    buffer_watch(rb->epoll_fd, map_fd, EPOLLIN, ring, diag)) {
		ring_free(ring);
		return diag_within(diag, "ring buffer");
	}
	rb->rings.items[rb->rings.count++] = ring;
	return 0;
}

int ring_buffer__add(struct ring_buffer *rb, int map_fd, ring_buffer_sample_fn sample_cb, void *ctx)
{
	DIAG(diag);

	return diag_result(&diag, add_ring(rb, map_fd, sample_cb, ctx, &diag));
}

struct ring_buffer *ring_buffer__new(int map_fd, ring_buffer_sample_fn sample_cb, void *ctx,
				     const struct ring_buffer_opts *opts)
{
	struct ring_buffer_opts given;
	struct ring_buffer *rb;
	DIAG(diag);

	if (options_read(&given, opts, sz, &diag))
		return diag_report_null(&diag);
	rb = calloc(1, sizeof(*rb));
	if (!rb)
		return null_with_errno(report_failure(-ENOMEM, "out of memory"));
	rb->epoll_fd = buffer_create_epoll(&diag);
	if (rb->epoll_fd < 0 || add_ring(rb, map_fd, sample_cb, ctx, &diag)) {
		ring_buffer__free(rb);
		return diag_report_null(&diag);
	}
	return rb;
}

void ring_buffer__free(struct ring_buffer *rb)
{
	if (!rb)
		return;
	vector_for_each(ring, &rb->rings)
		ring_free(*ring);
	vector_free(&rb->rings);
	vector_free(&rb->events);
	close_fd(&rb->epoll_fd);
	free(rb);
}

/*
 * The data is mapped only once, so a record that wraps around the end has to be copied into one
 * piece.
 */
static cold_path void *join_record(struct ring *ring, size_t start, size_t length)
{
	size_t first = ring->memory.mask + 1 - start;

	if (vector_reserve(&ring->joined, length))
		return NULL;
	memcpy(ring->joined.items, ring->memory.data + start, first);
	memcpy(ring->joined.items + first, ring->memory.data, length - first);
	return ring->joined.items;
}

/* Delivers up to `limit` records. Returns their number, or the callback's negative result. */
static int drain(struct ring *ring, int limit)
{
	const struct ring_memory *memory = &ring->memory;
	unsigned long position = load_acquire(memory->consumer), end = position;
	int left = limit;

	while (left) {
		char *data = memory->data;
		size_t mask = memory->mask, start = (position + BPF_RINGBUF_HDR_SZ) & mask;
		uint32_t length;
		int result = 0;

		/* Positions wrap on 32-bit machines, so only their difference counts. */
		if ((long)(end - position) <= 0) {
			end = load_acquire(memory->producer);
			if ((long)(end - position) <= 0)
				break;
		}
		length = load_acquire((uint32_t *)(data + (position & mask)));
		if (length & BPF_RINGBUF_BUSY_BIT)
			break;
		position += ring_record_size(length & ~RECORD_FLAGS);
		if (!(length & BPF_RINGBUF_DISCARD_BIT)) {
			void *record = start + length <= mask + 1
					       ? data + start
					       : join_record(ring, start, length);

			if (!record)
				return -ENOMEM;
			result = ring->deliver(ring->context, record, length);
			left--;
		}
		store_release(memory->consumer, position);
		if (result < 0)
			return result;
	}
	return limit - left;
}

int ring__consume_n(struct ring *r, size_t n)
{
	return with_errno(drain(r, (int)MIN(n, INT_MAX)));
}

int ring__consume(struct ring *r)
{
	return ring__consume_n(r, INT_MAX);
}

int ring_buffer__consume_n(struct ring_buffer *rb, size_t n)
{
	int limit = (int)MIN(n, INT_MAX), total = 0;

	/*
	 * This loop and the one in ring_buffer__poll() use indices, because a callback may add a
	 * ring and so move the vectors.
	 */
	for (size_t i = 0; i < rb->rings.count; i++) {
		int count = drain(rb->rings.items[i], limit - total);

		if (count < 0)
			return with_errno(count);
		total += count;
	}
	return total;
}

int ring_buffer__consume(struct ring_buffer *rb)
{
	return ring_buffer__consume_n(rb, INT_MAX);
}

int ring_buffer__poll(struct ring_buffer *rb, int timeout_ms)
{
	int ready = epoll_wait(rb->epoll_fd, rb->events.items, (int)rb->rings.count, timeout_ms);
	int total = 0;

	if (ready < 0)
		return -errno;
	for (int i = 0; i < ready; i++) {
		int count = drain(rb->events.items[i].data.ptr, INT_MAX - total);

		if (count < 0)
			return with_errno(count);
		total += count;
	}
	return total;
}

int ring_buffer__epoll_fd(const struct ring_buffer *rb)
{
	return rb->epoll_fd;
}

struct ring *ring_buffer__ring(struct ring_buffer *rb, unsigned int idx)
{
	return idx < rb->rings.count ? rb->rings.items[idx] : null_with_errno(-ERANGE);
}

unsigned long ring__consumer_pos(const struct ring *r)
{
	return load_acquire(r->memory.consumer);
}

unsigned long ring__producer_pos(const struct ring *r)
{
	return load_acquire(r->memory.producer);
}

size_t ring__avail_data_size(const struct ring *r)
{
	/*
	 * Read the consumer's position first, so that a consumer in another thread cannot appear to
	 * be ahead of the producer.
	 */
	unsigned long consumed = ring__consumer_pos(r);

	return ring__producer_pos(r) - consumed;
}

size_t ring__size(const struct ring *r)
{
	return r->memory.mask + 1;
}

int ring__map_fd(const struct ring *r)
{
	return r->map_fd;
}

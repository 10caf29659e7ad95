/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * User ring buffers: this process produces records, and programs drain them. One thread reserves at
 * a time; any thread may submit or discard.
 */
#include <bpf/libbpf.h>

#include "base/clock.h"
#include "base/options.h"
#include "base/scope.h"
#include "buffer/shared.h"

/*
 * The kernel reports a ring as writable while it has any room, even too little for our record, so a
 * level-triggered wait would spin. An edge-triggered one wakes only when a program has drained
 * something.
 */
#define ON_DRAINING (EPOLLOUT | EPOLLET)

struct user_ring_buffer {
	struct ring_memory memory;
	int epoll_fd;
};

void user_ring_buffer__free(struct user_ring_buffer *rb)
{
	if (!rb)
		return;
	ring_memory_close(&rb->memory);
	close_fd(&rb->epoll_fd);
	free(rb);
}

struct user_ring_buffer *user_ring_buffer__new(int map_fd, const struct user_ring_buffer_opts *opts)
{
	struct user_ring_buffer_opts given;
	struct user_ring_buffer *rb;
	DIAG(diag);

	if (options_read(&given, opts, sz, &diag))
		return diag_report_null(&diag);
	rb = calloc(1, sizeof(*rb));
	if (!rb)
		return null_with_errno(report_failure(-ENOMEM, "out of memory"));
	rb->epoll_fd = buffer_create_epoll(&diag);
	if (rb->epoll_fd < 0 ||
	    ring_memory_open(&rb->memory, map_fd, BPF_MAP_TYPE_USER_RINGBUF, &diag) ||
	    buffer_watch(rb->epoll_fd, map_fd, ON_DRAINING, rb, &diag)) {
		user_ring_buffer__free(rb);
		diag_within(&diag, "user ring buffer");
		return diag_report_null(&diag);
	}
	return rb;
}

void *user_ring_buffer__reserve(struct user_ring_buffer *rb, __u32 size)
{
	const struct ring_memory *memory = &rb->memory;
	unsigned long consumed = load_acquire(memory->consumer);
	unsigned long position = load_acquire(memory->producer);
	uint32_t *header = (void *)(memory->data + (position & memory->mask));
	unsigned long capacity = memory->mask + 1, needed = ring_record_size(size);

	if (size & RECORD_FLAGS || needed > capacity)
		return null_with_errno(-E2BIG);
	if (position - consumed > capacity - needed)
		return null_with_errno(-ENOSPC);
	header[0] = size | BPF_RINGBUF_BUSY_BIT;
	header[1] = 0;
	store_release(memory->producer, position + needed);
	return (char *)header + BPF_RINGBUF_HDR_SZ;
}

void *user_ring_buffer__reserve_blocking(struct user_ring_buffer *rb, __u32 size, int timeout_ms)
{
	/*
	 * A program can drain the ring without a wakeup (BPF_RB_NO_WAKEUP), so also check for room
	 * periodically.
	 */
	enum { FOR_EVER = -1, RECHECK_MS = 10, NS_PER_MS = 1000000 };
	int64_t deadline = now_ns() + (int64_t)timeout_ms * NS_PER_MS;

	if (timeout_ms < FOR_EVER)
		return null_with_errno(-EINVAL);
	for (;;) {
		void *sample = user_ring_buffer__reserve(rb, size);
		struct epoll_event event;
		int wait_ms = RECHECK_MS;

		if (sample || errno != ENOSPC)
			return sample;
		if (timeout_ms != FOR_EVER) {
			int64_t left = deadline - now_ns();

			if (left <= 0)
				return null_with_errno(-ENOSPC);
			wait_ms = (int)MIN((left + NS_PER_MS - 1) / NS_PER_MS, RECHECK_MS);
		}
		if (epoll_wait(rb->epoll_fd, &event, 1, wait_ms) < 0)
			return NULL;
	}
}

static void commit(void *sample, uint32_t flags)
{
	uint32_t *header = (void *)((char *)sample - BPF_RINGBUF_HDR_SZ);

	store_release(header, (*header & ~BPF_RINGBUF_BUSY_BIT) | flags);
}

void user_ring_buffer__submit(maybe_unused struct user_ring_buffer *rb, void *sample)
{
	commit(sample, 0);
}

void user_ring_buffer__discard(maybe_unused struct user_ring_buffer *rb, void *sample)
{
	commit(sample, BPF_RINGBUF_DISCARD_BIT);
}

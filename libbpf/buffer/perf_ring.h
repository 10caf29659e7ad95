/* SPDX-License-Identifier: BSD-2-Clause */
/* One CPU's part of a perf buffer: a perf event, its ring, and its slot in the map. */
#pragma once

#include <bpf/libbpf.h>

#include "base/vector.h"
#include "buffer/shared.h"
#include "sys/perf.h"

struct perf_ring {
	int cpu, fd;
	int map_fd, map_key; /* the slot that holds the event; `map_fd` is -1 until one does */
	struct mapping mapping; /* the kernel's control page, then the data */
	char *data;
	size_t size; /* of the data: a power of two */
	VECTOR(char) joined; /* for a record that wraps */
};

/* The caller must call perf_ring_close() even if this fails. */
int perf_ring_open(struct perf_ring *ring, struct perf_event_attr *attr, int cpu, size_t page_count,
		   struct diag *diag);

/*
 * Stores the event in the perf event array, so that programs can write to the ring until it is
 * closed.
 */
int perf_ring_publish(struct perf_ring *ring, int map_fd, int key, struct diag *diag);
void perf_ring_close(struct perf_ring *ring);

/* Copies a record that wraps into one piece. NULL if memory ran out. */
struct perf_event_header *perf_ring_join(struct perf_ring *ring, size_t offset, size_t size);

/*
 * Passes each available record to `handle`, until that returns something other than
 * LIBBPF_PERF_EVENT_CONT. Returns that value, 0 if the ring was drained, or -ENOMEM. This is inline
 * so that the compiler can inline a known handler too.
 */
static inline __attribute__((always_inline)) int
perf_ring_drain(struct perf_ring *ring, perf_buffer_event_fn handle, void *context)
{
	struct perf_event_mmap_page *control = ring->mapping.start;
	uint64_t head = load_acquire(&control->data_head), tail = control->data_tail;
	int result = LIBBPF_PERF_EVENT_CONT;

	while (tail != head && result == LIBBPF_PERF_EVENT_CONT) {
		size_t offset = tail & (ring->size - 1);
		struct perf_event_header *record = (void *)(ring->data + offset);
		size_t size = record->size;

		if (offset + size > ring->size)
			record = perf_ring_join(ring, offset, size);
		if (!record) {
			result = -ENOMEM;
			break;
		}
		result = handle(context, ring->cpu, record);
		tail += size;
	}
	store_release(&control->data_tail, tail);
	return result == LIBBPF_PERF_EVENT_CONT ? 0 : result;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Helpers for all three kinds of buffer: checking the map, mapping its memory, and epoll. */
#pragma once

#include <linux/bpf.h>
#include <sys/epoll.h>

#include "base/diag.h"

/* The kernel and this process access positions and record headers concurrently. */
#define load_acquire(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define store_release(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)

/* A shared memory mapping. A zeroed struct means that nothing is mapped. */
struct mapping {
	void *start;
	size_t size;
};

int mapping_open(struct mapping *mapping, int fd, uint64_t offset, uint64_t size, int protection,
		 struct diag *diag);
void mapping_close(struct mapping *mapping);

/* Fills `info`. Fails with -EINVAL if the map is not of this type. */
int buffer_examine_map(int map_fd, enum bpf_map_type type, struct bpf_map_info *info,
		       struct diag *diag);

/* Returns the new descriptor. */
int buffer_create_epoll(struct diag *diag);

/* Adds `fd` to the epoll instance, with `owner` as the data pointer of its events. */
int buffer_watch(int epoll_fd, int fd, uint32_t events, void *owner, struct diag *diag);

/*
 * The memory of a ring buffer map: a page with the consumer's position, a page with the producer's
 * position, and the data. A producer maps the data twice in a row, so that no record wraps. A
 * consumer maps it only once, because the kernel populates the whole mapping immediately and every
 * page counts towards the process's memory.
 */
struct ring_memory {
	unsigned long *consumer, *producer;
	char *data;
	unsigned long mask; /* the data's size, which is a power of two, minus one */
	struct mapping consumer_part, producer_part;
};

/*
 * Maps a ring. This process is the consumer of a BPF_MAP_TYPE_RINGBUF and the producer of a
 * BPF_MAP_TYPE_USER_RINGBUF, and may write only to that side's part.
 */
int ring_memory_open(struct ring_memory *memory, int map_fd, enum bpf_map_type type,
		     struct diag *diag);
void ring_memory_close(struct ring_memory *memory);

enum { RECORD_FLAGS = BPF_RINGBUF_BUSY_BIT | BPF_RINGBUF_DISCARD_BIT };

/* The room that a record of this length takes in a ring, header and padding included. */
static inline uint32_t ring_record_size(uint32_t length)
{
	return (length + BPF_RINGBUF_HDR_SZ + 7) & ~7U;
}

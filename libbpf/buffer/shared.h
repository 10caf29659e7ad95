/* SPDX-License-Identifier: BSD-2-Clause */
/* What the three kinds of buffer share: their map, memory in common with the kernel, and epoll. */
#pragma once

#include <linux/bpf.h>
#include <sys/epoll.h>

#include "base/diag.h"

/* Positions and headers are written on one side while the other reads them. */
#define load_acquire(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)
#define store_release(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELEASE)

/* A zeroed one is not mapped. */
struct mapping {
	void *start;
	size_t size;
};

int mapping_open(struct mapping *mapping, int fd, uint64_t offset, uint64_t size, int protection,
		 struct diag *diag);
void mapping_close(struct mapping *mapping);

/* Describes the map, which must be of this type (-EINVAL). */
int buffer_examine_map(int map_fd, enum bpf_map_type type, struct bpf_map_info *info,
		       struct diag *diag);

/* Returns the new descriptor. */
int buffer_create_epoll(struct diag *diag);

/* The events that `fd` causes will carry `owner`. */
int buffer_watch(int epoll_fd, int fd, uint32_t events, void *owner, struct diag *diag);

/*
 * The memory of a ring buffer map: a page with the consumer's position, one with the producer's,
 * and the data. A producer maps that twice in a row, so that no record has to wrap. A consumer maps
 * it once, as the kernel fills in every page at once, and the process is charged for each.
 */
struct ring_memory {
	unsigned long *consumer, *producer;
	char *data;
	unsigned long mask; /* the data's size, a power of two, less one */
	struct mapping consumer_part, producer_part;
};

/* Each side may write only its own part, and `type` says which side this process is. */
int ring_memory_open(struct ring_memory *memory, int map_fd, enum bpf_map_type type,
		     struct diag *diag);
void ring_memory_close(struct ring_memory *memory);

enum { RECORD_FLAGS = BPF_RINGBUF_BUSY_BIT | BPF_RINGBUF_DISCARD_BIT };

/* The room that a record of this length takes in a ring, header and padding included. */
static inline uint32_t ring_record_size(uint32_t length)
{
	return (length + BPF_RINGBUF_HDR_SZ + 7) & ~7U;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/* Opens, maps and closes the ring of one CPU. perf.c makes a perf buffer out of these rings. */
#include "buffer/perf_ring.h"

#include <bpf/bpf.h>
#include <string.h>
#include <sys/mman.h>

#include "kernel/privileges.h"

static int open_event(struct perf_ring *ring, struct perf_event_attr *attr, struct diag *diag)
{
	ring->fd = sys_perf_event_open(attr, -1, ring->cpu);
	if (ring->fd >= 0)
		return 0;
	if (!is_denial(ring->fd))
		return diag_system(diag, ring->fd, "cannot open a perf event");
	diag_fail(diag, ring->fd, "not allowed to open a perf event");
	return diag_privileges(diag, NEEDS_PERF_CALL);
}

int perf_ring_open(struct perf_ring *ring, struct perf_event_attr *attr, int cpu, size_t page_count,
		   struct diag *diag)
{
	uint64_t page = getpagesize();
	int err;

	*ring = (struct perf_ring){ .cpu = cpu, .fd = -1, .map_fd = -1 };
	err = open_event(ring, attr, diag);
	if (err)
		return err;
	err = mapping_open(&ring->mapping, ring->fd, 0, (page_count + 1ULL) * page,
			   PROT_READ | PROT_WRITE, diag);
	if (err == -EPERM)
		return diag_hint(diag,
				 "without CAP_IPC_LOCK, perf rings must fit in "
				 "kernel.perf_event_mlock_kb plus 'ulimit -l': use fewer pages");
	if (err)
		return err;
	ring->data = (char *)ring->mapping.start + page;
	ring->size = page_count * page;
	err = sys_perf_event_enable(ring->fd);
	return err ? diag_system(diag, err, "cannot enable the perf event") : 0;
}

int perf_ring_publish(struct perf_ring *ring, int map_fd, int key, struct diag *diag)
{
	int err = bpf_map_update_elem(map_fd, &key, &ring->fd, BPF_ANY);

	if (err == -E2BIG)
		return diag_fail(diag, err,
				 "cannot use key %d: it is not below the map's max_entries", key);
	if (err)
		return diag_system(diag, err, "cannot store the perf event under key %d", key);
	ring->map_fd = map_fd;
	ring->map_key = key;
	return 0;
}

void perf_ring_close(struct perf_ring *ring)
{
	if (ring->map_fd >= 0)
		bpf_map_delete_elem(ring->map_fd, &ring->map_key);
	mapping_close(&ring->mapping);
	if (ring->fd >= 0)
		sys_perf_event_disable(ring->fd);
	close_fd(&ring->fd);
	vector_free(&ring->joined);
}

struct perf_event_header *perf_ring_join(struct perf_ring *ring, size_t offset, size_t size)
{
	size_t at_end = ring->size - offset;

	if (vector_reserve(&ring->joined, size))
		return NULL;
	memcpy(ring->joined.items, ring->data + offset, at_end);
	memcpy(ring->joined.items + at_end, ring->data, size - at_end);
	return (void *)ring->joined.items;
}

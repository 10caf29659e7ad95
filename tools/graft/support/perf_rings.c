/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Keeps a separate perf_buffer for each CPU, so that one can be reopened when its CPU comes back.
 */
#include "support/perf_rings.h"

#include <sys/epoll.h>

#include <bpf/graft.h>

#include "support/cpus.h"
#include "support/messages.h"

struct perf_rings {
	struct perf_recipe recipe;
	struct cpu_watch cpus;
	int epoll_fd;
	struct perf_buffer *buffers[]; /* by CPU; NULL for one that has not been online */
};

static int open_ring(void *context, int cpu)
{
	LIBBPF_OPTS(perf_buffer_raw_opts, only, .cpu_cnt = 1, .cpus = &cpu, .map_keys = &cpu);
	struct perf_rings *rings = context;
	struct perf_recipe *recipe = &rings->recipe;
	struct perf_buffer *buffer;

	if (cpu >= recipe->slots)
		return 0;
	if (rings->buffers[cpu])
		perf_buffer__consume(rings->buffers[cpu]);
	perf_buffer__free(rings->buffers[cpu]);
	mute_library(true);
	buffer = perf_buffer__new_raw(recipe->map_fd, recipe->pages, &recipe->attr, recipe->receive,
				      recipe->context, &only);
	mute_library(false);
	rings->buffers[cpu] = buffer;
	if (!buffer && errno == ENODEV)
		return 0;
	if (!buffer)
		return fail("%s", graft_last_error());
	if (epoll_ctl(rings->epoll_fd, EPOLL_CTL_ADD, perf_buffer__buffer_fd(buffer, 0),
		      &(struct epoll_event){ .events = EPOLLIN }))
		return fail("cannot wait for records: %m");
	return 0;
}

struct perf_rings *perf_rings_open(struct perf_recipe recipe)
{
	struct perf_rings *rings;

	recipe.slots = MAX(MIN(recipe.slots, libbpf_num_possible_cpus()), 0);
	rings = checked(calloc(1, sizeof(*rings) + recipe.slots * sizeof(struct perf_buffer *)));
	rings->recipe = recipe;
	rings->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	if (cpu_watch_start(&rings->cpus, open_ring, rings) == 0)
		return rings;
	perf_rings_free(rings);
	return NULL;
}

int perf_rings_fd(const struct perf_rings *rings)
{
	return rings->epoll_fd;
}

void perf_rings_consume(struct perf_rings *rings)
{
	cpu_watch_update(&rings->cpus);
	for (int cpu = 0; cpu < rings->recipe.slots; cpu++)
		if (rings->buffers[cpu])
			perf_buffer__consume(rings->buffers[cpu]);
}

void perf_rings_free(struct perf_rings *rings)
{
	if (!rings)
		return;
	for (int cpu = 0; cpu < rings->recipe.slots; cpu++)
		perf_buffer__free(rings->buffers[cpu]);
	cpu_watch_release(&rings->cpus);
	close_fd(&rings->epoll_fd);
	free(rings);
}

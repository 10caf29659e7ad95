/* SPDX-License-Identifier: BSD-2-Clause */
/* A perf buffer with a ring on each CPU, including those that come online later. */
#pragma once

#include <linux/perf_event.h>

#include <bpf/libbpf.h>

/* What each CPU's ring is opened with. */
struct perf_recipe {
	int map_fd; /* a perf event array */
	int slots; /* its max_entries */
	size_t pages;
	struct perf_event_attr attr;
	perf_buffer_event_fn receive;
	void *context;
};

/* Returns NULL after printing the error. */
struct perf_rings *perf_rings_open(struct perf_recipe recipe);

/* Returns a descriptor that is readable when there are records. */
int perf_rings_fd(const struct perf_rings *rings);

/* Passes the waiting records to `receive`, and opens rings for new CPUs. Call it often. */
void perf_rings_consume(struct perf_rings *rings);

void perf_rings_free(struct perf_rings *rings);

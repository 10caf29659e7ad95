/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The names of generated code. A runtime such as Node.js or the JVM lists its functions in
 * /tmp/perf-PID.map, as lines of "START SIZE NAME" with hexadecimal numbers, and keeps adding more.
 */
#pragma once

#include <sys/stat.h>

#include "base/arena.h"
#include "base/diag.h"
#include "base/vector.h"

struct generated_function {
	uint64_t start;
	uint32_t size;
	uint32_t line; /* a later one overrides an earlier one, as memory is used again */
	const char *name;
};

struct perf_map {
	pid_t pid;
	int folder; /* the process's /tmp, or -1 */
	pid_t own_pid; /* as the process's own namespace has it */
	uid_t owner; /* whose file is believed, beside root's */
	ino_t inode;
	uint64_t read_size, read_at; /* how much of the file has been read, and at what time */
	VECTOR(struct generated_function) functions;
	size_t sorted; /* so many of the first are in the order of their addresses */
};

/* Zeroed, it is empty. */
struct perf_maps {
	VECTOR(struct perf_map) all;
	uint64_t spent; /* bytes of all files that have been read or kept */
	struct arena names;
};

/* These fail only for a shortage. */

/* Finds out where a process keeps its map, while it runs. If it has gone, it ran as `user`. */
int perf_maps_expect(struct perf_maps *maps, pid_t pid, uid_t user, struct diag *diag);

/* Leaves `*function` alone if none is listed at the address. */
int perf_maps_find(struct perf_maps *maps, pid_t pid, uint64_t address,
		   struct generated_function *function, struct diag *diag);

void perf_maps_free(struct perf_maps *maps);

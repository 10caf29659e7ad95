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
	uint32_t line; /* a later line overrides an earlier one, since runtimes reuse memory */
	const char *name;
};

struct perf_map {
	pid_t pid;
	int folder; /* the process's /tmp, or -1 */
	pid_t own_pid; /* its PID in its own namespace, which the file's name has */
	uid_t owner; /* the file is trusted only if this user or root owns it */
	ino_t inode;
	uint64_t read_size, read_at; /* how much of the file has been read, and at what time */
	VECTOR(struct generated_function) functions;
	size_t sorted; /* how many of the first functions are sorted by address */
};

/* Zeroed, it is empty. */
struct perf_maps {
	VECTOR(struct perf_map) all;
	uint64_t spent; /* bytes of all files that have been read or kept */
	struct arena names;
};

/* The functions below fail only if memory or descriptors run out. */

/*
 * Opens the process's /tmp now, so that its map can still be read after it exits. If it has already
 * exited, `user` is taken as its user.
 */
int perf_maps_expect(struct perf_maps *maps, pid_t pid, uid_t user, struct diag *diag);

/* Leaves `*function` alone if none is listed at the address. */
int perf_maps_find(struct perf_maps *maps, pid_t pid, uint64_t address,
		   struct generated_function *function, struct diag *diag);

void perf_maps_free(struct perf_maps *maps);

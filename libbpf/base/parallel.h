/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Shares jobs among threads that last only as long as the call. The process cannot tell afterwards:
 * the threads take none of its signals, and the kernel counts it as single-threaded again.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Returns whether it succeeded. It may run on any thread, and so must not log. */
typedef bool parallel_job(size_t index, void *context);

/*
 * Starts the jobs in order, on at most `threads` threads with the caller's, until one fails. Each
 * job may open one descriptor.
 *
 * Returns the index of the first that failed, or `count`; some later ones may have run too. Returns
 * -1, having run none, where the caller has one CPU, or a thread cannot or must not be made.
 */
ssize_t parallel_run(size_t count, size_t threads, parallel_job *job, void *context);

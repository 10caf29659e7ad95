/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Runs jobs on threads that exist only during the call. The application is not affected: the
 * threads take none of its signals, and afterwards the kernel counts it as single-threaded again.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Returns whether it succeeded. It may run on any thread, and so must not log. */
typedef bool parallel_job(size_t index, void *context);

/*
 * Runs jobs 0 to `count` - 1, starting them in order, until one fails. It uses at most `threads`
 * threads, counting the caller's. Each job may open one descriptor.
 *
 * Returns the index of the first job that failed, or `count`; some later jobs may have run too.
 * Returns -1 without running any if the caller has only one CPU, or a thread cannot safely be
 * started.
 */
ssize_t parallel_run(size_t count, size_t threads, parallel_job *job, void *context);

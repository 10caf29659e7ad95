/* SPDX-License-Identifier: BSD-2-Clause */
/* Loads a program or BTF without a log first, since logging is slow, and with one if that fails. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The caller sets `level`, and `buffer` and `size` if it has a buffer. The rest starts zeroed. */
struct kernel_log {
	char *buffer;
	size_t size;
	uint32_t level;
	bool own; /* the buffer is the library's */
};

/* Makes one attempt to load. If the level is 0, `log` has no buffer. */
typedef int (*log_submitter)(const struct kernel_log *log, void *context);

/*
 * Returns the last attempt's result. A failure at level 0 is retried at level 1. If the log does
 * not fit, it is retried with a larger buffer, unless the caller supplied the buffer.
 */
int kernel_log_submit(struct kernel_log *log, log_submitter submit, void *context);

/* What the last attempt wrote, or NULL. */
const char *kernel_log_text(const struct kernel_log *log);

void kernel_log_release(struct kernel_log *log);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Gets the kernel's log of a failed load: retries with logging on, and with ever larger buffers. */
#include "lowlevel/kernel_log.h"

#include "base/diag.h"
#include "base/scope.h"

/* Start large: pages that the kernel does not write cost nothing, but each retry verifies again. */
#define FIRST_SIZE ((size_t)16 << 20)

/* The kernel takes a size below 1 GiB. */
#define LARGEST_SIZE ((size_t)512 << 20)

void kernel_log_release(struct kernel_log *log)
{
	if (log->own) {
		free_at(&log->buffer);
		*log = (struct kernel_log){ .level = log->level };
	}
}

static int grow(struct kernel_log *log)
{
	size_t size = log->own ? log->size * 2 : FIRST_SIZE;

	kernel_log_release(log);
	log->buffer = malloc(size);
	if (!log->buffer)
		return -ENOMEM;
	log->buffer[0] = '\0';
	log->size = size;
	log->own = true;
	return 0;
}

int kernel_log_submit(struct kernel_log *log, log_submitter submit, void *context)
{
	int result;

	if (!log->level) {
		result = submit(&(struct kernel_log){}, context);
		if (result >= 0 || is_shortage(result))
			return result;
		log->level = 1;
	}
	if (log->buffer) {
		if (log->size)
			log->buffer[0] = '\0';
		return submit(log, context);
	}
	do
		result = grow(log) ?: submit(log, context);
	while (result == -ENOSPC && log->size < LARGEST_SIZE);
	return result;
}

const char *kernel_log_text(const struct kernel_log *log)
{
	return log->level && log->size && log->buffer[0] ? log->buffer : NULL;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A callback through which a long step reports its progress, and through which it can be cancelled.
 */
#pragma once

#include "base/diag.h"

/* A zeroed struct reports nothing. */
struct progress {
	int (*tell)(void *context, const char *step, size_t done, size_t total);
	void *context;
	bool cannot_wait; /* if set, a step that needs the network is skipped */
};

static inline int progress_tell(const struct progress *progress, const char *step, size_t done,
				size_t total, struct diag *diag)
{
	if (progress->tell && progress->tell(progress->context, step, done, total))
		return diag_fail(diag, -ECANCELED, "stopped while %s", step);
	return 0;
}

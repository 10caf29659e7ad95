/* SPDX-License-Identifier: BSD-2-Clause */
/* Tells the caller how far a long step has come, and lets it give up. */
#pragma once

#include "base/diag.h"

/* A zeroed struct reports nothing. */
struct progress {
	int (*tell)(void *context, const char *step, size_t done, size_t total);
	void *context;
	bool cannot_wait; /* so a step that needs the network is left out */
};

static inline int progress_tell(const struct progress *progress, const char *step, size_t done,
				size_t total, struct diag *diag)
{
	if (progress->tell && progress->tell(progress->context, step, done, total))
		return diag_fail(diag, -ECANCELED, "stopped while %s", step);
	return 0;
}

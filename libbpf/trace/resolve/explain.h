/* SPDX-License-Identifier: BSD-2-Clause */
/* Says why a specification has no site, and what its sites leave out. */
#pragma once

#include "trace/resolve/draft.h"

/* `image` is the one that the specification is chiefly about. Each returns the recorded code. */
int explain_no_site(const struct resolution *resolution, struct image *image, bool offline,
		    struct diag *diag) cold_path;
int explain_missing_module(const char *name, struct diag *diag) cold_path;

/*
 * Logs a notice each of what is skipped, flagged or doubtful, and sets the caveat, which lies
 * in `arena`. Each draft has its site. Returns 0 or -ENOMEM.
 */
int tell_gaps(struct resolution *resolution, const draft_list *drafts, struct arena *arena);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Says why a specification has no site, and what its sites leave out. */
#pragma once

#include "trace/resolve/draft.h"

/* `image` is the one that was searched first. Both return the errno that they record. */
int explain_no_site(const struct resolution *resolution, struct image *image, bool offline,
		    struct diag *diag) cold_path;
int explain_missing_module(const char *name, struct diag *diag) cold_path;

/*
 * Logs one notice each for skipped sites, missing values and doubtful sites, and sets the
 * resolution's caveat, which is allocated in `arena`. Draft i must belong to site i. Returns 0 or
 * -ENOMEM.
 */
int tell_gaps(const struct search *search);

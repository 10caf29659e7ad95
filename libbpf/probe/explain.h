/* SPDX-License-Identifier: BSD-2-Clause */
/* Says why a specification has no site, and what its sites leave out. */
#pragma once

#include "probe/spot.h"

/* `image` is the one that the specification is chiefly about. Each returns the recorded code. */
int explain_no_site(const struct resolution *resolution, struct image *image, bool offline,
		    struct diag *diag) cold_path;
int explain_missing_module(const char *name, struct diag *diag) cold_path;

/* Logs notices of what is skipped, flagged, doubtful or not sought. Each spot has its site. */
void tell_gaps(const struct resolution *resolution, const spot_list *spots);

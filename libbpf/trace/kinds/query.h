/* SPDX-License-Identifier: BSD-2-Clause */
/* Resolves all of a specification: each of its points by its kind, and then what they share. */
#pragma once

#include "trace/kinds/kind.h"

/* Announces the names in the specification to the catalog. Returns 0 or -ENOMEM. */
int query_expect(struct resolver *resolver, const struct specification *specification);

/*
 * Fills the resolution's `sites`, with hidden ones last, and `*shape`. After a failure, `sites` may
 * still hold sites, so that the caller can show why they were skipped.
 */
int query_resolve(struct resolver *resolver, struct resolution *resolution,
		  struct query_shape *shape);

/*
 * The kind that decides how the whole specification is attached: that of its first point that can
 * be attached in batches, or else that of its first point.
 */
const struct probe_kind *leading_kind_of(const struct specification *specification);

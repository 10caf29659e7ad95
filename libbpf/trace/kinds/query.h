/* SPDX-License-Identifier: BSD-2-Clause */
/* Resolves all of a specification: each of its points by its kind, and then what they share. */
#pragma once

#include "trace/kinds/kind.h"

/* Announces its names to the catalog. Returns 0 or -ENOMEM. */
int query_expect(struct resolver *resolver, const struct specification *specification);

/* Fills `sites`, with the hidden ones last. After a failure they are those that were skipped. */
int query_resolve(struct resolver *resolver, struct resolution *resolution,
		  struct query_shape *shape);

/* The kind that decides for all of its points: one that is attached in batches, if there is any. */
const struct probe_kind *leading_kind_of(const struct specification *specification);

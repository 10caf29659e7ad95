/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding types by name. Several threads may search one handle at once. */
#pragma once

#include "base/suggest.h"
#include "btf/kinds.h"
#include "btf/types.h"

/*
 * The lowest ID with that name and one of those kinds, or -ENOENT. Repeated calls get fast, so
 * these suit an object's BTF; for the kernel's, ask for all names at once with btf_find_all().
 */
int btf_find(const struct btf *btf, const char *name, uint32_t kinds);

/* The length of a name without its "___flavour" suffix. */
size_t btf_essential_length(const char *name);

struct btf_query {
	const char *name;
	uint32_t kinds;
	bool any_flavour; /* flavours count on neither side */

	/* The answer: every match, in rising order. The IDs are in the caller's arena. */
	const uint32_t *ids;
	uint32_t count;
};

struct arena;

/*
 * Answers all queries from the handle's own types, not its base's, in at most one pass. Names may
 * repeat; a query without kinds is left as it is. Returns 0 or -ENOMEM.
 */
int btf_find_all(const struct btf *btf, struct btf_query *queries, size_t count,
		 struct arena *arena);

/*
 * For messages: offers `suggestion` the name of each of the handle's own types that has one of
 * those kinds and starts with `prefix` (such as "btf_trace_", or ""), less the prefix.
 */
void btf_suggest(const struct btf *btf, uint32_t kinds, const char *prefix,
		 struct suggestion *suggestion);

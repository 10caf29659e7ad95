/* SPDX-License-Identifier: BSD-2-Clause */
/* Finding types by name. Several threads may search one handle at once. */
#pragma once

#include "base/suggest.h"
#include "btf/kinds.h"
#include "btf/types.h"

/*
 * Returns the lowest ID with that name and one of the `kinds`, or -ENOENT. Repeated calls build an
 * index, which suits an object's BTF. For the kernel's, ask for all names at once with
 * btf_find_all().
 */
int btf_find(const struct btf *btf, const char *name, uint32_t kinds);

/* The length of a name without its "___flavour" suffix. */
size_t btf_essential_length(const char *name);

struct btf_query {
	const char *name;
	uint32_t kinds;
	bool any_flavour; /* ignore a "___flavour" suffix, here and in the BTF */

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
 * Offers `suggestion` the names of the handle's own types that have one of the `kinds` and start
 * with `prefix`, such as "btf_trace_" or "". The prefix is removed from each.
 */
void btf_suggest(const struct btf *btf, uint32_t kinds, const char *prefix,
		 struct suggestion *suggestion);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves specifications to sites. One resolver serves all of an object's, so that the kernel's
 * symbols and each debug file are read once.
 */
#pragma once

#include "base/hash.h"
#include "symbols/dwarf/debug_info.h"
#include "kernel/traceable.h"
#include "kernel/types.h"
#include "probe/site.h"

/* What the kernel will not probe. Each list is read on first need. */
struct kernel_limits {
	struct kprobe_blacklist blacklist;
	struct arena names;
	struct name_table traceable_names;
	address_list traceable_addresses;
	bool probes_notrace;
	bool blacklist_read, traceable_read, config_read;
};

struct running_symbol {
	const char *name, *module;
	uint64_t address;
	bool is_static;
};

/* The running kernel's symbols that an expected specification matches. */
struct running_symbols {
	VECTOR(struct running_symbol) matches;
	uint64_t text_start, init_start, init_end; /* 0 if the kernel hides addresses */
	bool is_read;
};

typedef struct {
	struct spot *items;
	size_t count, capacity;
} spot_list;

/* The caller sets the first group of fields, and zeroes the rest. */
struct resolver {
	struct arena *results; /* which sites lie in */
	struct kernel_types *types;
	struct progress progress;
	pid_t lookup_pid; /* for exec= without pid=; or 0 */
	bool offline;
	/* Check each site against the kernel's lists now, instead of when attaching. */
	bool lists_sites;

	struct diag *diag;
	struct arena arena;
	VECTOR(const struct specification *) expected;
	VECTOR(struct image *) images;
	struct running_symbols running;
	struct kernel_limits limits;

	/* Working memory, kept here because debug_guard() may abandon its users. */
	dwarf_site_list places;
	spot_list spots;
	struct name_table names;
};

/* What the sites of one specification are wanted for, and where they are put. */
struct resolution {
	const struct specification *specification;
	const char *subject; /* for notices */
	size_t value_limit;
	uint32_t data_limit; /* the most bytes of one string or array */
	bool tells_blind_spot; /* in a notice too */

	struct site_list sites;
	const char *blind_spot; /* why inlined copies may be left out, or NULL */
};

/* Announces a specification, which must outlive the resolver. Returns 0 or -ENOMEM. */
int resolver_expect(struct resolver *resolver, const struct specification *specification);

/* Fills an announced one's `sites`, at least one of which can be probed. The caller frees them. */
int resolver_resolve(struct resolver *resolver, struct resolution *resolution, struct diag *diag);

void resolver_release(struct resolver *resolver);

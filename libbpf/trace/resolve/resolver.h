/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves specifications to sites. One resolver serves all of an object's, so that the kernel's
 * symbols and each debug file are read once.
 */
#pragma once

#include "base/hash.h"
#include "kernel/traceable.h"
#include "symbols/catalog.h"
#include "trace/resolve/site.h"

/* What the kernel will not probe. Each list is read on first need. */
struct kernel_limits {
	struct kprobe_blacklist blacklist;
	struct arena names;
	struct name_table traceable_names;
	address_list traceable_addresses;
	bool probes_notrace;
	bool blacklist_read, traceable_read, config_read;
};

/* The caller sets the first three, the catalog as it says, and zeroes the rest. */
struct resolver {
	struct catalog catalog;
	struct arena *results; /* which sites lie in */
	pid_t lookup_pid; /* for exec= without pid=; or 0 */

	struct kernel_limits limits;
};

/* What the sites of one specification are wanted for, and where they are put. */
struct resolution {
	const struct specification *specification;
	const char *subject; /* for notices */
	size_t value_limit;
	uint32_t data_limit; /* the most bytes of one string or array */
	bool tells_caveat; /* in a notice too */
	bool seeks_shortcuts; /* which rely on a prototype even where no value does */

	struct site_list sites;
	const char *caveat; /* why inlined copies may be left out, or NULL */
};

/*
 * For a point in the code of the kernel or of a program. A specification is announced first, which
 * returns 0 or -ENOMEM. Resolving fills `sites`, at least one of which can then be probed; the
 * caller frees them. Failures go to the catalog's diagnostic.
 */
int code_expect(struct resolver *resolver, const struct specification *specification);
int code_resolve(struct resolver *resolver, struct resolution *resolution);

/* Likewise, the one site of a tracepoint, whose variables are the fields of its record. */
int fields_resolve(struct resolver *resolver, struct resolution *resolution);

void resolver_release(struct resolver *resolver);

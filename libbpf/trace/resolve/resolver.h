/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Resolves specifications to sites. One resolver serves all of an object's, so that the kernel's
 * symbols and each debug file are read once.
 */
#pragma once

#include "base/hash.h"
#include "kernel/traceable.h"
#include "symbols/catalog.h"
#include "symbols/source_type.h"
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

enum value_destination { TO_HANDLER, TO_SAMPLE, TO_ROW };

/* A value that one hit saves for a later one, and the type that it has there. */
struct saved_value {
	struct graft_value value;
	struct source_type type;
	bool is_typed;
};

/* What the sites of one specification are wanted for, and where they are put. */
struct resolution {
	const struct specification *specification;
	const char *subject; /* for notices */
	size_t value_limit;
	uint32_t data_limit; /* the most bytes of one string or array */
	enum value_destination destination;
	enum span_end span;
	struct saved_value *saved; /* for each of the specification's; its start fills them in */
	bool tells_caveat; /* in a notice too */
	/* With fewer sites, shortcuts are sought. They rely on a prototype even where no value
	 * does. */
	size_t shortcut_limit;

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

/* Likewise, a site for each tracepoint that matches, whose variables are its record's fields. */
int fields_resolve(struct resolver *resolver, struct resolution *resolution);

/*
 * Gives the first `count` values of each site their slots in a row of at most `limit` bytes, and
 * returns its size. `models` receives what each value is like at all sites.
 */
uint32_t rows_lay_out(struct site_list *sites, struct graft_value *models, size_t count,
		      uint32_t limit);

/* Gives each function a number, for $function. Returns 0 or -ENOMEM. */
int sites_number_functions(struct site_list *sites, struct arena *arena);

void resolver_release(struct resolver *resolver);

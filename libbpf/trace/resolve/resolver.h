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

/* What the kernel refuses to probe. kernel_drafts.c reads each list when it is first needed. */
struct kernel_limits {
	struct kprobe_blacklist blacklist;
	struct arena names;
	struct name_table traceable_names;
	address_list traceable_addresses;
	bool probes_notrace;
	bool blacklist_read, traceable_read, config_read;
};

enum { RETURN_TRAMPOLINES = 4 };

/*
 * The caller sets `catalog` (see struct catalog), `results` and `lookup_pid`, and zeroes the rest.
 */
struct resolver {
	struct catalog catalog;
	struct arena *results; /* holds the sites' strings and values, which outlive the resolver */
	pid_t lookup_pid; /* the process in which exec= is looked up if there is no pid=; or 0 */

	struct kernel_limits limits;
	uint32_t loop_count; /* the entries that loops.c has guarded */
	/* caller.c looks these addresses up on first need. Those that the kernel lacks stay 0. */
	uint64_t trampolines[RETURN_TRAMPOLINES];
	bool has_trampolines;
};

/* Where fetched values go: to a handler's arguments, a sample, or a row of a hidden map. */
enum value_destination { TO_HANDLER, TO_SAMPLE, TO_ROW };

/* A value that one hit saves for a later one, and the type that it has there. */
struct saved_value {
	struct graft_value value;
	struct source_type type;
	bool is_typed;
};

/* The input and output of resolving one specification. `sites` and `caveat` are the output. */
struct resolution {
	const struct specification *specification;
	const char *subject; /* names the program in notices */
	size_t value_limit;
	uint32_t data_limit; /* the most bytes of one string or array */
	enum value_destination destination;
	enum span_end span;
	/* One for each of the specification's `saved`. Resolving the span's start fills them in. */
	struct saved_value *saved;
	bool tells_caveat; /* log the caveat as a notice, besides storing it */
	/*
	 * With fewer sites than this, a shortcut such as fentry may be used. That relies on the
	 * function's prototype in BTF even if no value does.
	 */
	size_t shortcut_limit;

	struct site_list sites;
	const char *caveat; /* why inlined copies may be left out, or NULL */
};

/*
 * These resolve a point in the code of the kernel or of a user program. Call code_expect() first
 * for every specification, so that all names are found in one pass; it returns 0 or -ENOMEM.
 * code_resolve() fills `sites`, which the caller frees. If it succeeds, at least one site can be
 * probed. Failures are recorded in the catalog's diag.
 */
int code_expect(struct resolver *resolver, const struct specification *specification);
int code_resolve(struct resolver *resolver, struct resolution *resolution);

/* Resolves a tracepoint in the same way, with a site for each one that matches. */
int fields_resolve(struct resolver *resolver, struct resolution *resolution);

/*
 * Gives the first `count` values of each site their slots in a row of at most `limit` bytes, and
 * returns the row's size. `models` receives each value's format, size and slot, which are the same
 * at all sites.
 */
uint32_t rows_lay_out(struct site_list *sites, struct graft_value *models, size_t count,
		      uint32_t limit);

/* Gives each function a number, for $function. Returns 0 or -ENOMEM. */
int sites_number_functions(struct site_list *sites, struct arena *arena);

void resolver_release(struct resolver *resolver);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Decides which of a specification's sites share a kernel program (a group), and which are attached
 * in one step (a batch). runtime/prepare.c generates a prologue for each group, and
 * runtime/attach.c attaches the batches.
 */
#pragma once

#include "trace/resolve/site.h"

/* No machine has smaller pages, so code that holds for this size holds for any. */
enum { SMALLEST_PAGE = 4096 };

/* The ways to attach sites. */
enum delivery {
	DELIVERY_EACH, /* a perf event for each site */
	DELIVERY_EVENT, /* one tracefs event for many */
	DELIVERY_MULTI, /* one multi link for many */
	DELIVERIES
};

/* How a program that serves several sites tells which one was hit. */
enum site_identity {
	SITE_IS_FIXED,
	SITE_BY_COOKIE,
	/* The cookie is the batch's number, and the address tells the site. */
	SITE_BY_COOKIE_AND_ADDRESS,
	SITE_BY_ADDRESS, /* without cookies: each group is one batch, whose number is in the code */
};

/* Sites whose values are fetched alike, and which can therefore share a kernel program. */
struct site_group {
	enum delivery delivery;
	uint32_t first_site, site_count;
	enum site_identity identity;
};

/* Sites of one group that are attached in one step. */
struct batch {
	uint32_t number, group;
	const uint32_t *sites;
	uint32_t count;
};

struct plan {
	VECTOR(struct site_group) groups;
	VECTOR(struct batch) batches;
	/*
	 * A tracefs event has one cookie for all of its probes, and before Linux 5.15 none at all.
	 * A hit then finds its site by its address, of which this mask keeps the bits that are the
	 * same in every process. It is 0 if a hit cannot find its address.
	 */
	uint64_t address_mask;
};

struct plan_options {
	enum graft_probe_api api;
	bool has_multi, has_tracefs, has_cookies;
	bool prefers_multi; /* even for a few sites */
	bool needs_site; /* the program has to know which site was hit */
};

static inline bool group_needs_addresses(const struct site_group *group)
{
	return group->identity >= SITE_BY_COOKIE_AND_ADDRESS;
}

/* Fills a zeroed plan, partly from `arena`. Returns 0 or -ENOMEM. */
int plan_make(struct plan *plan, const struct site_list *sites, const struct plan_options *options,
	      struct arena *arena);
void plan_free(struct plan *plan);

/* The key of the map from addresses to sites. */
struct address_key {
	uint64_t batch, address;
};

/*
 * With indirect branch tracking, the kernel moves a probe at a function's start past its ENDBR64.
 */
#if defined(__x86_64__)
enum { LANDING_PAD_SIZE = 4 };
#else
enum { LANDING_PAD_SIZE = 0 };
#endif

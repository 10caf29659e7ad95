/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A kind of probe: where its sites are, what its programs run with, and how they are attached. Each
 * kind is one file in this folder, and a row in table.c. No other code names one.
 */
#pragma once

#include "attach/perf.h"
#include "kernel/features.h"
#include "trace/codegen/plan.h"
#include "trace/resolve/resolver.h"

/* Sites to be attached in one step, as one part of a link. */
struct attachment {
	struct bpf_link *link;
	const struct graft_site *sites; /* all of the specification's */
	const uint32_t *chosen; /* indices of those, which are also their cookies in a multi link */
	size_t count;
	int *refusals; /* zeroed; a way that can go on without a site stores its errno here */
	struct perf_attachment how; /* the program, its cookie, and the process */
	pid_t process; /* of pid=, though `how` may be for every process; or -1 */
	bool is_ready_made;
	struct diag *diag;
};

static inline const struct graft_site *attachment_site(const struct attachment *work, size_t i)
{
	return &work->sites[work->chosen[i]];
}

/*
 * A cheaper way to sites of another kind: to one, or by a multi link to several that run alike.
 * Their usual program is loaded too, and takes over if the kernel refuses this one at any step.
 */
struct shortcut {
	const struct probe_kind *kind;
	enum delivery delivery;
	VECTOR(uint32_t) sites;
	struct graft_site view; /* the first, with its values in terms of this kind's context */
	enum bpf_attach_type attach_type;
	uint32_t target; /* the ID in the kernel's BTF that the program is loaded for, or 0 */
};

struct probe_kind {
	/*
	 * Its sites. `claims` is asked in the table's order. `expect`, which may be NULL, announces
	 * names to the catalog before anything is resolved, and returns 0 or -ENOMEM.
	 */
	bool (*claims)(const struct specification *specification);
	int (*expect)(struct resolver *resolver, const struct specification *specification);
	int (*resolve)(struct resolver *resolver, struct resolution *resolution);
	/*
	 * In place of those three: completes `*shortcut`, which has its delivery and a copy of the
	 * site, from `arena`. Returns 1, 0 if it does not serve that site, or a failure.
	 */
	int (*offer_shortcut)(struct shortcut *shortcut, struct kernel_types *types,
			      struct arena *arena, struct diag *diag);
	int (*is_usable)(struct diag *diag); /* asked before that, once: 1, 0 or a failure */

	/* Its context. */
	enum bpf_prog_type program_type;
	bool is_in_process; /* so it has no kernel frames, and can be kept to one process */
	bool cannot_miss; /* once the kernel has attached it, short of recursion */
	bool runs_oldest_first; /* of several programs at one site; else the latest */
	int idle_result; /* what a program returns that only watches */

	/* The ways to attach it. Every kind has DELIVERY_EACH, which gets one site at a time. */
	int (*ways[DELIVERIES])(const struct attachment *work);
	int (*begin)(const struct attachment
			     *work); /* before those, with each point's first site; or NULL */
	/* For a kind that has a part on each CPU: adds one. Otherwise NULL. */
	int (*add_cpu)(const struct attachment *work, int cpu);
	enum kernel_feature multi_feature;
	enum bpf_attach_type multi_type;
	/* What an errno from those says against a site, or NULL if nothing. May itself be NULL. */
	const char *(*refusal)(const struct graft_site *site, int code);
	/* Adds a better cause than that to a failure and returns true. May be NULL. */
	bool (*explain)(const struct graft_site *site, struct diag *diag);
};

/* In table.c, ending with NULL. */
extern const struct probe_kind *const probe_kinds[];

/* The first kind that claims it. Without a specification, a kind that does nothing. */
const struct probe_kind *kind_of(const struct specification *specification);

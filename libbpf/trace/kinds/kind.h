/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The interface of a kind of probe: where its sites are, which type of program it runs, and how
 * that is attached. Each kind is one file in this folder and a row in table.c. No other code refers
 * to a kind by name.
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
	/* The indices in `sites` of those to attach. In a multi link, they are the cookies too. */
	const uint32_t *chosen;
	size_t count;
	/* Zeroed, one for each chosen site. A way that can skip a site stores its errno here. */
	int *refusals;
	struct perf_attachment how; /* the program, its cookie, and the process */
	pid_t process; /* that of pid=, even if `how` is for every process; or -1 */
	bool is_ready_made;
	struct diag *diag;
};

static inline const struct graft_site *attachment_site(const struct attachment *work, size_t i)
{
	return &work->sites[work->chosen[i]];
}

/*
 * A cheaper way to attach to another kind's sites: to a single one, or through a multi link to
 * several that can share a program. Their usual program is loaded too, and takes over if the kernel
 * refuses to load or attach this one.
 */
struct shortcut {
	const struct probe_kind *kind;
	enum delivery delivery;
	VECTOR(uint32_t) sites;
	/* A copy of the first site, with its values translated to this kind's context. */
	struct graft_site view;
	enum bpf_attach_type attach_type;
	uint32_t target; /* the ID in the kernel's BTF that the program is loaded for, or 0 */
};

struct probe_kind {
	/*
	 * Finding sites. Each kind's `claims` is asked in the order of the table, until one
	 * accepts. `expect`, which may be NULL, announces names to the catalog before anything is
	 * resolved, and returns 0 or -ENOMEM.
	 */
	bool (*claims)(const struct specification *specification);
	int (*expect)(struct resolver *resolver, const struct specification *specification);
	int (*resolve)(struct resolver *resolver, struct resolution *resolution);
	/*
	 * A shortcut has this in place of those three. `*shortcut` arrives with its delivery and a
	 * copy of the site, and is completed from `arena`. Returns 1, 0 if the kind cannot serve
	 * that site, or a negative errno.
	 */
	int (*offer_shortcut)(struct shortcut *shortcut, struct kernel_types *types,
			      struct arena *arena, struct diag *diag);
	/* Asked once before that, about the kernel. Returns 1, 0 or a negative errno. */
	int (*is_usable)(struct diag *diag);

	/* How its programs run. */
	enum bpf_prog_type program_type;
	bool is_in_process; /* it fires in user code, so it has no kernel frames */
	bool cannot_miss; /* every hit runs the program, unless that would recurse */
	bool runs_oldest_first; /* several programs at one site run in the order of attaching */
	int idle_result; /* what a program without a handler should return */

	/*
	 * The ways to attach it. Every kind has DELIVERY_EACH, which is given one site at a time.
	 */
	int (*ways[DELIVERIES])(const struct attachment *work);
	/* Optional. Called before any of those, with the first site of each point. */
	int (*begin)(const struct attachment *work);
	/* For a kind that is attached on each CPU separately: adds a CPU. Otherwise NULL. */
	int (*add_cpu)(const struct attachment *work, int cpu);
	enum kernel_feature multi_feature;
	enum bpf_attach_type multi_type;
	/*
	 * Optional. If this errno from attaching means that the kernel forbids the site, returns
	 * the reason, and the site is skipped. NULL makes the whole attach fail.
	 */
	const char *(*refusal)(const struct graft_site *site, int code);
	/* Optional. Adds a more exact cause to such a refusal, and returns true if it had one. */
	bool (*explain)(const struct graft_site *site, struct diag *diag);
};

/* In table.c, ending with NULL. */
extern const struct probe_kind *const probe_kinds[];

/* The first kind that claims the specification. For NULL, returns a kind that does nothing. */
const struct probe_kind *kind_of(const struct specification *specification);

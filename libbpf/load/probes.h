/* SPDX-License-Identifier: BSD-2-Clause */
/* What an object and its programs keep about probe specifications, from open until close. */
#pragma once

#include "load/load.h"
#include "probe/plan.h"
#include "probe/prologue.h"

/* The helpers that read memory serve only programs under a license that fits the GPL. */
#define READY_MADE_LICENSE "Dual BSD/GPL"

/* Of one program. Hidden maps are NULL until it is prepared, and where it has no need of them. */
struct resolved_probe {
	const char *text; /* that `specification` was parsed from; NULL for a plain program */
	struct specification specification;
	enum probe_domain domain;
	struct site_list sites; /* empty until it is resolved */
	struct plan plan; /* a group for each of the program's variants */
	bool is_filtered; /* by process */
	bool has_array;
	bool was_attached;
	struct bpf_map *frames, *counts, *addresses, *entries;
};

/* EXTENSION_PROBES */
struct object_probes {
	struct graft_probe_opts options;
	bool is_ready_made; /* its handlers are the library's */
	bool is_resolved;
	struct arena arena;
	VECTOR(struct resolved_probe *) programs;

	struct process_filter filter;
	struct bpf_map *samples, *tallies, *followed;
	int fork_hook; /* its link, or -1 */
};

static inline struct object_probes *probes_if_any(const struct bpf_object *object)
{
	return object->extensions[EXTENSION_PROBES].state;
}

static inline uint32_t program_index(const struct bpf_program *program)
{
	return program - program->object->programs.items;
}

/* Made on first need, when the specification is parsed. NULL after a failure. */
struct resolved_probe *probe_of(struct bpf_program *program, struct diag *diag);

int probes_set_options(struct bpf_object *object, const struct graft_probe_opts *given,
		       struct diag *diag);
int program_set_specification(struct bpf_program *program, const char *text, struct diag *diag);

/* Finds the sites of the enabled programs that have none yet. */
int resolve_sites(struct load *load, bool lists_sites);

/* Sets `probes->filter` from the options, for the process that is loading. */
int make_process_filter(struct load *load, struct object_probes *probes);

/* Whether this process may make probe events in tracefs. Returns 1, 0 or a shortage. */
int can_use_tracefs(bool user, struct diag *diag);

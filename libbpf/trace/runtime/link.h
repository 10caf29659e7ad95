/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The state that a link with many sites keeps in order to count the hits and misses of each.
 * attach.c fills it in, and counts.c reads it.
 */
#pragma once

#include <bpf/graft.h>

#include "attach/perf.h"

/* Adds parts for all of a loaded program's sites. The caller destroys the link on failure. */
int attach_specification(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag);

/* The statistics that the kernel keeps for a program, as opposed to a link. */
struct program_figures {
	uint32_t id;
	uint64_t runs, recursion_misses;
	bool hides_misses; /* this kernel does not count recursion misses for such a program */
};

/* What a program's prologues have counted. */
struct own_figures {
	uint64_t hits, misses;
};

struct linked_site {
	bool is_attached;
	uint32_t part;
	uint64_t earlier_hits; /* the prologue's count for this site before the link was attached */
};

struct probe_link {
	struct link_extension extension;
	struct linked_site *sites; /* within a part, they are in the order of its probes */
	size_t site_count;
	size_t shown_count; /* the remaining sites are hidden */
	bool is_filtered; /* the prologue drops some hits, so the kernel's count is too high */
	bool cannot_miss; /* as for tracepoints, and for uprobes at instructions */
	bool cannot_recurse; /* the kernel runs the program even inside another one */
	bool has_one_count; /* one counter serves all sites, as in a plain program */
	int counts_fd, tallies_fd; /* copies of the hidden maps' descriptors, or -1 */
	uint32_t tally_offset, tallies_size;
	/* What had been counted before this link was attached. */
	VECTOR(struct program_figures) earlier;
	struct own_figures earlier_own;
};

/* Returns NULL for a link that has no such state. */
static inline struct probe_link *probe_link_of(const struct bpf_link *link)
{
	struct link_extension *extension = link->extensions[LINK_OF_PLUGIN];

	return extension ? CONTAINER_OF(extension, struct probe_link, extension) : NULL;
}

/* Gives a link this state, with no site attached yet. Returns NULL if memory ran out. */
struct probe_link *probe_link_new(struct bpf_link *link, size_t site_count, struct diag *diag);

/* Called after any attach. If a plain program has a prologue, lets the link read its counters. */
int probe_link_adopt(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag);

/* Records that `site` is attached by the part that was added last. */
void probe_link_note(struct probe_link *state, const struct bpf_link *link, size_t site);

/* Detaches and releases every part that has been added so far. */
void probe_link_start_again(struct probe_link *state, struct bpf_link *link);

/* Called before attaching. Records the program's counts so far, to be subtracted later. */
int probe_link_start_counting(struct probe_link *state, const struct bpf_program *prog,
			      struct diag *diag);

/* Each of these reads the totals since the program was loaded. */
int read_program_figures(int program_fd, struct program_figures *figures, struct diag *diag);
int read_own_figures(const struct probe_link *state, struct own_figures *figures,
		     struct diag *diag);
int read_own_count(const struct probe_link *state, uint32_t site, uint64_t *hits,
		   struct diag *diag);

/* Makes `how` create probes with perf_event_open() alone, never through tracefs. */
int choose_pmu_mode(struct perf_attachment *how, struct diag *diag);

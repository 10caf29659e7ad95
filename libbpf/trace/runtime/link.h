/* SPDX-License-Identifier: BSD-2-Clause */
/* Links of many sites, and what they remember in order to count hits and misses at each. */
#pragma once

#include <bpf/graft.h>

#include "attach/perf.h"

/* Adds parts for all of a loaded program's sites. The caller destroys the link on failure. */
int attach_specification(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag);

/* What the kernel keeps for a program, rather than for a link. */
struct program_figures {
	uint32_t id;
	uint64_t runs, recursion_misses;
	bool hides_misses; /* this kernel does not count them for such a program */
};

/* What a program's prologues have counted. */
struct own_figures {
	uint64_t hits, misses;
};

struct linked_site {
	bool is_attached;
	uint32_t part;
	uint64_t earlier_hits; /* in the program's own count, from before this link */
};

struct probe_link {
	struct link_extension extension;
	struct linked_site *sites; /* in a part, their order is that of its probes */
	size_t site_count;
	size_t shown_count; /* the rest only save arguments for these */
	bool is_filtered; /* the kernel counts more hits than there are, such as other processes' */
	bool cannot_miss; /* as tracepoints and uprobes at instructions cannot */
	bool cannot_recurse; /* the kernel runs it even inside another program */
	bool has_one_count; /* for all sites, as a plain program has */
	int counts_fd, tallies_fd; /* copies of the hidden maps' descriptors, or -1 */
	uint32_t tally_offset, tallies_size;
	/* From before this link. */
	VECTOR(struct program_figures) earlier;
	struct own_figures earlier_own;
};

/* NULL for a link that has none. */
static inline struct probe_link *probe_link_of(const struct bpf_link *link)
{
	struct link_extension *extension = link->extensions[LINK_OF_PLUGIN];

	return extension ? CONTAINER_OF(extension, struct probe_link, extension) : NULL;
}

/* Gives a link one, with no site attached yet. NULL if memory ran out. */
struct probe_link *probe_link_new(struct bpf_link *link, size_t site_count, struct diag *diag);

/* After any attach: lets the link read what a plain program's prologue counts, if it has one. */
int probe_link_adopt(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag);

/* Says that the link's latest part holds a site. */
void probe_link_note(struct probe_link *state, const struct bpf_link *link, size_t site);

/* Undoes every part so far. */
void probe_link_start_again(struct probe_link *state, struct bpf_link *link);

/* Before attaching: notes what a program has counted so far, which is not this link's. */
int probe_link_start_counting(struct probe_link *state, const struct bpf_program *prog,
			      struct diag *diag);

/* Each of these reads the totals since the program was loaded. */
int read_program_figures(int program_fd, struct program_figures *figures, struct diag *diag);
int read_own_figures(const struct probe_link *state, struct own_figures *figures,
		     struct diag *diag);
int read_own_count(const struct probe_link *state, uint32_t site, uint64_t *hits,
		   struct diag *diag);

/* Rules tracefs out as the way to make a probe. */
int choose_pmu_mode(struct perf_attachment *how, struct diag *diag);

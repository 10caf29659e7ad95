/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Counts a link's hits and misses, in total and for each site. No single source has them all, so
 * this combines the prologue's own counters, tracefs's kprobe_profile and uprobe_profile, and the
 * kernel's information on links and programs. A figure that none of them gives is unknown.
 */
#include <bpf/bpf.h>

#include "trace/runtime/link.h"
#include "base/arena.h"
#include "base/distinct.h"
#include "base/hash.h"
#include "base/options.h"
#include "base/text.h"
#include "kernel/cpus.h"
#include "kernel/tracefs.h"
#include "kernel/version.h"
#include "sys/bpf.h"

/* From this release on, the kernel reports a kprobe's misses in its link's and program's info. */
#define TELLS_MISSES LINUX(6, 7)

struct figure {
	uint64_t number;
	bool is_known;
};

struct figures {
	struct figure hits, probe_misses, recursion_misses;
};

struct part_figures {
	struct figure probe_misses;
	size_t site_count;
	size_t next_site; /* the first site that no line of the profile has been matched to yet */
};

/* The state of counting one link. */
struct census {
	const struct bpf_link *link;
	/* A plain link has none, so one is made up with a site for each part. */
	struct probe_link state;
	struct diag *diag;
	struct arena arena;
	struct figures total, *sites;
	struct part_figures *parts;
	struct name_table events; /* maps a tracefs event's name to the index of its part */
	VECTOR(uint32_t) programs;
	bool has_every_program;
	bool in_uprobes;
};

static void census_free(struct census *census)
{
	arena_free(&census->arena);
	name_table_free(&census->events);
	vector_free(&census->programs);
}

static struct figure known(uint64_t number)
{
	return (struct figure){ number, true };
}

static void add_figure(struct figure *sum, struct figure figure)
{
	sum->number += figure.number;
	sum->is_known &= figure.is_known;
}

int read_program_figures(int program_fd, struct program_figures *figures, struct diag *diag)
{
	struct bpf_prog_info info = {};
	int err = sys_bpf_describe(program_fd, &info);
	uint32_t first = info.type == BPF_PROG_TYPE_TRACING ? LINUX(5, 12) : TELLS_MISSES;

	*figures = (struct program_figures){ info.id, info.run_cnt, info.recursion_misses,
					     kernel_version() < first };
	return err ? diag_system(diag, err, "cannot read a program's statistics") : 0;
}

int read_own_figures(const struct probe_link *state, struct own_figures *figures, struct diag *diag)
{
	auto_free uint64_t *tallies = NULL;
	uint32_t key = 0;
	int err;

	if (state->has_one_count && state->counts_fd >= 0 &&
	    read_own_count(state, 0, &figures->hits, diag))
		return diag->code;
	if (state->tallies_fd < 0)
		return 0;
	tallies = malloc(state->tallies_size);
	err = tallies ? bpf_map_lookup_elem(state->tallies_fd, &key, tallies) : -ENOMEM;
	if (err)
		return diag_system(diag, err, "cannot read a program's misses");
	figures->misses = tallies[state->tally_offset / sizeof(*tallies)];
	return 0;
}

int read_own_count(const struct probe_link *state, uint32_t site, uint64_t *hits, struct diag *diag)
{
	int cpus = cpus_possible(diag), err;
	auto_free uint64_t *counts = cpus < 0 ? NULL : calloc(cpus, sizeof(*counts));

	if (cpus < 0)
		return cpus;
	err = counts ? bpf_map_lookup_elem(state->counts_fd, &site, counts) : -ENOMEM;
	if (err)
		return diag_system(diag, err, "cannot read a program's hits");
	*hits = 0;
	for (int cpu = 0; cpu < cpus; cpu++)
		*hits += counts[cpu];
	return 0;
}

static struct figure misses_in(const struct bpf_link_info *info)
{
	bool is_perf = info->type == BPF_LINK_TYPE_PERF_EVENT;
	uint32_t event = is_perf ? info->perf_event.type : BPF_PERF_EVENT_UNSPEC;

	if (event == BPF_PERF_EVENT_UPROBE || event == BPF_PERF_EVENT_TRACEPOINT ||
	    info->type == BPF_LINK_TYPE_RAW_TRACEPOINT || info->type == BPF_LINK_TYPE_TRACING ||
	    info->type == BPF_LINK_TYPE_TRACING_MULTI)
		return known(0);
	if (kernel_version() < TELLS_MISSES)
		return (struct figure){};
	if (event == BPF_PERF_EVENT_KPROBE || event == BPF_PERF_EVENT_KRETPROBE)
		return known(info->perf_event.kprobe.missed);
	return info->type == BPF_LINK_TYPE_KPROBE_MULTI ? known(info->kprobe_multi.missed)
							: (struct figure){};
}

static int read_part(struct census *census, size_t index)
{
	const struct link_part *part = &census->link->parts.items[index];
	struct bpf_link_info info = {};
	int err = part->link_fd < 0 || census->link->map_fd
			  ? 0
			  : sys_bpf_describe(part->link_fd, &info);

	if (is_shortage(err))
		return diag_system(census->diag, err, "cannot read a link's misses");
	census->parts[index].probe_misses = census->state.cannot_miss ? known(0) : misses_in(&info);
	census->has_every_program &= info.prog_id != 0;
	census->in_uprobes |= part->event.user;
	if ((info.prog_id && vector_push(&census->programs, info.prog_id)) ||
	    (part->event.group && name_table_add(&census->events, part->event.name, index)))
		return diag_no_memory(census->diag);
	return 0;
}

/*
 * A line of kprobe_profile is "EVENT HITS MISSES", and one of uprobe_profile "PATH EVENT HITS". An
 * event has a line for each of its probes, in the order in which they were added.
 */
static int read_profile_line(char *line, size_t length, void *context)
{
	struct census *census = context;
	const struct probe_link *state = &census->state;
	char *words[3] = {}, *end = line + length;
	struct part_figures *part;
	const uint32_t *index;
	struct figures *site;

	for (int i = 2; i >= 0; i--) {
		while (end > line && end[-1] == ' ')
			*--end = '\0';
		while (end > line && end[-1] != ' ')
			end--;
		words[i] = end;
	}
	index = name_table_find(&census->events, words[census->in_uprobes]);
	if (!index)
		return 0;
	part = &census->parts[*index];
	while (part->next_site < state->site_count &&
	       (!state->sites[part->next_site].is_attached ||
		state->sites[part->next_site].part != *index))
		part->next_site++;
	if (part->next_site == state->site_count)
		return 0;
	site = &census->sites[part->next_site++];
	if (!state->is_filtered)
		site->hits = known(strtoull(words[1 + census->in_uprobes], NULL, 10));
	if (!census->in_uprobes)
		site->probe_misses = known(strtoull(words[2], NULL, 10));
	return 0;
}

static int compare_ids(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static bool statistics_are_on(void)
{
	char text[8];

	return file_read_text("/proc/sys/kernel/bpf_stats_enabled", text, sizeof(text)) > 0 &&
	       text_equal(text, "1");
}

static void note_totals(struct census *census, const struct program_figures *sum,
			const struct own_figures *own)
{
	const struct probe_link *state = &census->state;
	uint64_t own_misses = own->misses - state->earlier_own.misses;

	if (state->has_one_count && state->counts_fd >= 0)
		census->total.hits = known(own->hits - state->earlier_own.hits);
	else if (census->has_every_program && !state->is_filtered &&
		 (sum->runs || statistics_are_on()))
		census->total.hits = known(sum->runs);
	if (state->cannot_recurse)
		census->total.recursion_misses = known(own_misses);
	else if (census->has_every_program && !sum->hides_misses)
		census->total.recursion_misses = known(sum->recursion_misses + own_misses);
}

/* Adds what the kernel has counted for a program since the link was made. */
static int add_program(struct census *census, uint32_t id, struct program_figures *sum)
{
	auto_close int fd = bpf_prog_get_fd_by_id(id);
	struct program_figures now;

	census->has_every_program &= fd >= 0;
	if (fd < 0)
		return is_shortage(fd)
			       ? diag_system(census->diag, fd, "cannot open a link's program")
			       : 0;
	if (read_program_figures(fd, &now, census->diag))
		return census->diag->code;
	vector_for_each(earlier, &census->state.earlier) {
		now.runs -= earlier->id == id ? earlier->runs : 0;
		now.recursion_misses -= earlier->id == id ? earlier->recursion_misses : 0;
	}
	sum->runs += now.runs;
	sum->recursion_misses += now.recursion_misses;
	sum->hides_misses |= now.hides_misses;
	return 0;
}

/* Leaves the totals unknown if this process may not open programs by their IDs. */
static int read_programs(struct census *census)
{
	struct program_figures sum = {};
	struct own_figures own = {};

	census->programs.count = sort_distinct(census->programs.items, census->programs.count,
					       sizeof(uint32_t), compare_ids);
	vector_for_each(id, &census->programs)
		if (add_program(census, *id, &sum))
			return census->diag->code;
	if (read_own_figures(&census->state, &own, census->diag))
		return census->diag->code;
	note_totals(census, &sum, &own);
	return 0;
}

/* A figure that covers several sites says nothing about each one, unless it is zero. */
static struct figure share_of(struct figure figure, size_t site_count)
{
	return site_count == 1 || !figure.number ? figure : (struct figure){};
}

static int complete_site(struct census *census, size_t index, size_t attached)
{
	const struct linked_site *linked = &census->state.sites[index];
	const struct part_figures *part = &census->parts[linked->part];
	struct figures *site = &census->sites[index];
	uint64_t hits = 0;

	if (census->state.counts_fd >= 0 && !census->state.has_one_count) {
		if (read_own_count(&census->state, index, &hits, census->diag))
			return census->diag->code;
		site->hits = known(hits - linked->earlier_hits);
	}
	if (!site->hits.is_known)
		site->hits = share_of(census->total.hits, attached);
	/* For a tracefs event with several probes, the link reports only the first one's misses. */
	if (!site->probe_misses.is_known &&
	    (census->link->parts.items[linked->part].event.probe_count <= 1 || census->in_uprobes))
		site->probe_misses = share_of(part->probe_misses, part->site_count);
	site->recursion_misses = share_of(census->total.recursion_misses, attached);
	return 0;
}

static int add_up(struct census *census)
{
	const struct probe_link *state = &census->state;
	struct figure hits = known(0), misses = known(0);
	size_t attached = 0;

	for (size_t i = 0; i < state->site_count; i++) {
		attached += state->sites[i].is_attached;
		census->parts[state->sites[i].part].site_count += state->sites[i].is_attached;
	}
	for (size_t i = 0; i < state->site_count; i++) {
		if (!state->sites[i].is_attached)
			continue;
		if (complete_site(census, i, attached))
			return census->diag->code;
		if (i < state->shown_count)
			add_figure(&hits, census->sites[i].hits);
		if (census->link->parts.items[state->sites[i].part].event.group)
			add_figure(&misses, census->sites[i].probe_misses);
	}
	for (size_t i = 0; i < census->link->parts.count; i++)
		if (!census->link->parts.items[i].event.group)
			add_figure(&misses, census->parts[i].probe_misses);
	census->total.probe_misses = misses;
	if (hits.is_known)
		census->total.hits = hits;
	return 0;
}

static int start_census(struct census *census)
{
	const struct probe_link *state = probe_link_of(census->link);
	size_t parts = census->link->parts.count;

	if (state) {
		census->state = *state;
	} else {
		census->state = (struct probe_link){
			.sites = arena_new(&census->arena, struct linked_site, parts),
			.site_count = parts,
			.shown_count = parts,
			.counts_fd = -1,
			.tallies_fd = -1,
		};
		for (size_t i = 0; census->state.sites && i < parts; i++)
			census->state.sites[i] = (struct linked_site){ true, .part = i };
	}
	census->sites = arena_new(&census->arena, struct figures, census->state.site_count);
	census->parts = arena_new(&census->arena, struct part_figures, parts);
	census->has_every_program = true;
	return census->state.sites && census->sites && census->parts ? 0
								     : diag_no_memory(census->diag);
}

static int take_census(struct census *census)
{
	int err = start_census(census);

	for (size_t i = 0; !err && i < census->link->parts.count; i++)
		err = read_part(census, i);
	if (!err && census->events.entries.count) {
		err = tracefs_for_each_line(census->in_uprobes ? "uprobe_profile"
							       : "kprobe_profile",
					    read_profile_line, census, census->diag);
		err = is_shortage(err) ? err : 0;
	}
	return err ?: read_programs(census) ?: add_up(census);
}

static void write_counts(struct graft_counts *counts, const struct figures *figures)
{
	counts->hits_known = figures->hits.is_known;
	counts->hits = counts->hits_known ? figures->hits.number : 0;
	counts->probe_misses_known = figures->probe_misses.is_known;
	counts->probe_misses = counts->probe_misses_known ? figures->probe_misses.number : 0;
	counts->recursion_misses_known = figures->recursion_misses.is_known;
	counts->recursion_misses = figures->recursion_misses.number;
}

static int check_counts(const struct graft_counts *counts, struct diag *diag)
{
	if (options_have(counts, recursion_misses_known) && counts->sz % _Alignof(__u64) == 0)
		return 0;
	return diag_fail(diag, -EINVAL,
			 "cannot count: set `sz` to the size of struct graft_counts");
}

int graft_link__counts(const struct bpf_link *link, struct graft_counts *counts)
{
	DIAG(diag);
	scoped(census_free) struct census census = { .link = link, .diag = &diag };

	if (check_counts(counts, &diag) || take_census(&census))
		return diag_report(&diag);
	write_counts(counts, &census.total);
	return 0;
}

int graft_link__site_counts(const struct bpf_link *link, struct graft_counts *counts, size_t cnt)
{
	DIAG(diag);
	scoped(census_free) struct census census = { .link = link, .diag = &diag };

	if ((cnt && check_counts(counts, &diag)) || take_census(&census))
		return diag_report(&diag);
	for (size_t i = 0; i < MIN(cnt, census.state.shown_count); i++) {
		struct graft_counts *item = (void *)((char *)counts + i * counts->sz);

		item->sz = counts->sz;
		write_counts(item, &census.sites[i]);
	}
	return (int)census.state.shown_count;
}

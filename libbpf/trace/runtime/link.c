/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Keeps the state of a link with many sites (see link.h): which part holds each site, and what the
 * counters read before it was attached. The link has its own descriptors of the hidden maps, so
 * that it can outlive its object.
 */
#include "attach/perf.h"
#include "trace/runtime/link.h"
#include "base/file.h"
#include "kernel/version.h"
#include "trace/runtime/state.h"

static void release(struct link_extension *extension, bool detached maybe_unused)
{
	struct probe_link *state = CONTAINER_OF(extension, struct probe_link, extension);

	vector_free(&state->earlier);
	close_fd(&state->counts_fd);
	close_fd(&state->tallies_fd);
	free(state->sites);
	free(state);
}

struct probe_link *probe_link_new(struct bpf_link *link, size_t site_count, struct diag *diag)
{
	auto_free struct linked_site *sites = calloc(site_count, sizeof(*sites));
	struct probe_link *state = sites ? malloc(sizeof(*state)) : NULL;

	if (!state) {
		diag_no_memory(diag);
		return NULL;
	}
	*state = (struct probe_link){ .extension.release = release,
				      .sites = take(sites),
				      .site_count = site_count,
				      .shown_count = site_count,
				      .counts_fd = -1,
				      .tallies_fd = -1 };
	link->extensions[LINK_OF_PLUGIN] = &state->extension;
	return state;
}

void probe_link_note(struct probe_link *state, const struct bpf_link *link, size_t site)
{
	state->sites[site].is_attached = true;
	state->sites[site].part = link->parts.count - 1;
}

void probe_link_start_again(struct probe_link *state, struct bpf_link *link)
{
	while (link->parts.count)
		link_part_release(&link->parts.items[--link->parts.count]);
	for (size_t i = 0; i < state->site_count; i++)
		state->sites[i] =
			(struct linked_site){ .earlier_hits = state->sites[i].earlier_hits };
}

static int keep_map(const struct bpf_map *map, int *fd, struct diag *diag)
{
	*fd = map ? fd_duplicate(map->fd) : -1;
	return map && *fd < 0 ? diag_system(diag, *fd, "cannot keep the map '%s'", map->name) : 0;
}

static int keep_maps(struct probe_link *state, const struct bpf_program *prog, struct diag *diag)
{
	const struct resolved_probe *probe = probe_if_any(prog);
	const struct bpf_map *tallies =
		probe->tallies_misses ? probes_if_any(prog->object)->tallies : NULL;

	state->is_filtered = probe->is_filtered || probe->specification.pid || probe->facts ||
			     probe->entries || probe->state;
	state->cannot_miss = probe->kind->cannot_miss;
	/*
	 * A uprobe's program never counts as recursion if it is preemptible, or before Linux 5.11,
	 * when no preempted program could be waiting on the same CPU.
	 */
	state->cannot_recurse = probe->kind->is_in_process &&
				(probe->is_preemptible || kernel_version() < LINUX(5, 11));
	state->has_one_count = !probe->text;
	state->tally_offset = tally_offset_of_program(program_index(prog));
	state->tallies_size = tallies ? tallies->definition.value_size : 0;
	return keep_map(probe->counts, &state->counts_fd, diag)
		       ?: keep_map(tallies, &state->tallies_fd, diag);
}

int probe_link_adopt(struct bpf_link *link, const struct bpf_program *prog, struct diag *diag)
{
	struct probe_link *state;

	if (probe_link_of(link) || !probe_if_any(prog) || !link->parts.count)
		return 0;
	state = probe_link_new(link, link->parts.count, diag);
	for (size_t i = 0; state && i < link->parts.count; i++)
		state->sites[i] = (struct linked_site){ true, .part = i };
	return state ? keep_maps(state, prog, diag) : diag->code;
}

int probe_link_start_counting(struct probe_link *state, const struct bpf_program *prog,
			      struct diag *diag)
{
	if (probe_if_any(prog) && keep_maps(state, prog, diag))
		return diag->code;
	if (probe_if_any(prog) && probe_if_any(prog)->text && !probe_if_any(prog)->was_attached)
		return 0;
	vector_for_each(variant, &prog->variants) {
		struct program_figures figures = {};

		if (variant->fd >= 0 && read_program_figures(variant->fd, &figures, diag))
			return diag->code;
		if (vector_push(&state->earlier, figures))
			return diag_no_memory(diag);
	}
	for (size_t i = 0; state->counts_fd >= 0 && !state->has_one_count && i < state->site_count;
	     i++)
		if (read_own_count(state, i, &state->sites[i].earlier_hits, diag))
			return diag->code;
	return read_own_figures(state, &state->earlier_own, diag);
}

int choose_pmu_mode(struct perf_attachment *how, struct diag *diag)
{
	int has_links = how->mode ? 0 : kernel_check(how->features, FEATURE_PERF_LINK, diag);

	how->mode = has_links > 0 ? PROBE_ATTACH_MODE_LINK : PROBE_ATTACH_MODE_PERF;
	return MIN(has_links, 0);
}

int graft_link__perf_fds(const struct bpf_link *link, int *fds, size_t cnt)
{
	size_t found = 0;

	if (cnt && !fds)
		return report_failure(-EINVAL, "cannot list a link's perf events: `fds` is NULL");
	vector_for_each(part, &link->parts)
		if (part->perf_fd >= 0 && found++ < cnt)
			fds[found - 1] = part->perf_fd;
	return (int)found;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Decides which hidden maps a program's generated code needs, adds them to the object, and enters
 * them in the recipe. The maps of queries are in tables.c, and those for unwinding in unwinder.c.
 */
#include <sys/sysinfo.h>

#include "kernel/cpus.h"
#include "trace/runtime/unwinder.h"

enum { SAVED_CALLS = 8192, MARKED_CALLS = 16384, CACHE_LINE = 128 };

int need_hidden_map(struct load *load, struct bpf_map **map, struct hidden_map *handle,
		    const char *name, struct map_definition definition)
{
	if (!*map)
		*map = object_add_hidden_map(load->object, name, &definition);
	if (!*map)
		return diag_no_memory(load->diag);
	*handle = (struct hidden_map){ true, (*map)->index };
	return 0;
}

static int need_tallies(struct load *load, struct prologue_recipe *recipe)
{
	return need_hidden_map(load, &probes_if_any(load->object)->tallies, &recipe->tallies,
			       "graft.tallies",
			       array_of(BPF_MAP_TYPE_ARRAY, 1,
					tally_offset_of_program(load->object->programs.count)));
}

struct map_definition ring_of(size_t size)
{
	return (struct map_definition){ .type = BPF_MAP_TYPE_RINGBUF,
					.max_entries =
						map_fitting_entries(BPF_MAP_TYPE_RINGBUF, size) };
}

size_t ring_size_for_cpus(int fewest_cpus, bool holds_stacks)
{
	enum { MOST_CPUS = 16 };
	size_t size_per_cpu = holds_stacks ? 4 << 20 : 1 << 20;

	return size_per_cpu * MIN(MAX(get_nprocs(), fewest_cpus), MOST_CPUS);
}

int need_writers(struct load *load, struct prologue_recipe *recipe)
{
	return need_hidden_map(load, &probes_if_any(load->object)->writers, &recipe->writers,
			       "graft.writers",
			       array_of(BPF_MAP_TYPE_PERCPU_ARRAY, 1, sizeof(struct ring_writer)));
}

int need_sample_maps(struct load *load, struct prologue_recipe *recipe)
{
	struct object_probes *probes = probes_if_any(load->object);
	const struct graft_probe_opts *options = &probes->options;
	size_t size =
		options->buffer_size
			?: ring_size_for_cpus(2, options->kernel_stack || options->user_stack);

	recipe->wake_pause_ns = options->wake_pause_ms * UINT64_C(1000000);
	return need_tallies(load, recipe)
		       ?: need_writers(load, recipe)
		       ?: need_hidden_map(load, &probes->samples, &recipe->samples, "graft.samples", ring_of(size));
}

/*
 * Frames are in a plain array that is indexed by CPU, because the value of a per-CPU array is
 * limited to 32 KiB, which only eight long strings would fill.
 */
static int need_frames(struct load *load, struct resolved_probe *probe,
		       struct prologue_recipe *recipe)
{
	uint32_t size = 0;
	int cpus;

	vector_for_each(group, &probe->plan.groups) {
		recipe->site = &probe->sites.items[group->first_site];
		size = MAX(size, prologue_frame_size(recipe));
	}
	recipe->scratch = round_up(size, sizeof(uint64_t));
	size = recipe->state.exists ? recipe->scratch + sizeof(struct scratch) : size;
	cpus = size ? cpus_possible(load->diag) : 0;
	if (cpus <= 0)
		return cpus;
	recipe->frames_per_cpu =
		recipe->is_preemptible ? CONTESTED_FRAMES : 1 + probe->shortcuts.count;
	return need_hidden_map(load, &probe->frames, &recipe->frames, "graft.frames",
			       array_of(BPF_MAP_TYPE_ARRAY, (size_t)cpus * recipe->frames_per_cpu,
					round_up(size, CACHE_LINE)));
}

static int need_addresses(struct load *load, struct resolved_probe *probe,
			  struct prologue_recipe *recipe)
{
	size_t count = 0;

	/* A function's entry needs two addresses, as its probe may be moved past a landing pad. */
	vector_for_each(group, &probe->plan.groups)
		count += group_needs_addresses(group) ? 2 * group->site_count : 0;
	if (!count)
		return 0;
	return need_hidden_map(
		load, &probe->addresses, &recipe->addresses, "graft.sites",
		hash_of(BPF_MAP_TYPE_HASH, count, sizeof(struct address_key), sizeof(uint32_t)));
}

static bool site_marks_calls(const struct graft_site *site)
{
	return site->role == SITE_MARKS_CALL;
}

/*
 * Saved arguments are in an LRU map, since one that is evicted simply shows as unknown. An evicted
 * mark would lose a return without any sign, so marks are in a plain hash map.
 */
static int need_call_maps(struct load *load, struct resolved_probe *probe,
			  struct prologue_recipe *recipe)
{
	const struct site_list *sites = &probe->sites;
	int err = 0;

	if (any_site(sites, site_needs_entry))
		err = need_hidden_map(load, &probe->entries, &recipe->entries, "graft.entries",
				      hash_of(BPF_MAP_TYPE_LRU_HASH, SAVED_CALLS,
					      sizeof(struct entry_key),
					      sizeof(struct entry_arguments)));
	if (!err && any_site(sites, site_marks_calls))
		err = need_hidden_map(
			load, &probe->marks, &recipe->marks, "graft.marks",
			hash_of(BPF_MAP_TYPE_HASH, MARKED_CALLS, sizeof(struct call_mark), 1));
	if (!err && any_site(sites, site_needs_facts))
		err = need_hidden_map(
			load, &probe->facts, &recipe->facts, "graft.facts",
			array_of(BPF_MAP_TYPE_ARRAY, sites->count, sizeof(struct site_facts)));
	return err;
}

int add_probe_maps(struct load *load, struct resolved_probe *probe, struct prologue_recipe *recipe,
		   bool counts, bool samples)
{
	if ((samples && need_sample_maps(load, recipe)) || need_unwinder(load, probe, recipe) ||
	    (any_site(&probe->sites, site_is_query) && add_query_tables(load, probe, recipe)) ||
	    need_frames(load, probe, recipe) || need_addresses(load, probe, recipe) ||
	    need_call_maps(load, probe, recipe))
		return load->diag->code;
	probe->tallies_misses = probe->frames || probe->facts || probe->addresses;
	if (probe->tallies_misses && need_tallies(load, recipe))
		return load->diag->code;
	if (!counts)
		return 0;
	return need_hidden_map(
		load, &probe->counts, &recipe->counts, "graft.counts",
		array_of(BPF_MAP_TYPE_PERCPU_ARRAY, probe->sites.count, sizeof(uint64_t)));
}

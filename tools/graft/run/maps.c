/* SPDX-License-Identifier: BSD-2-Clause */
/* Lists the maps that an object declares, and describes the layout of their elements. */
#include "run/maps.h"

#include "support/choices.h"
#include "support/messages.h"
#include "support/text.h"

const struct declared_map *find_map(const struct run *run, const char *name, const char *option)
{
	struct choices choices = { .wanted = name };

	vector_for_each(map, &run->maps) {
		if (text_equal(bpf_map__name(map->map), name))
			return map;
		choices_offer(&choices, bpf_map__name(map->map));
	}
	say_failure("%s: the object has no map '%s'%s", option, name, choices_hint(&choices));
	return NULL;
}

size_t map_copies(const struct bpf_map *map)
{
	enum bpf_map_type type = bpf_map__type(map);
	bool per_cpu = type == BPF_MAP_TYPE_PERCPU_ARRAY || type == BPF_MAP_TYPE_PERCPU_HASH ||
		       type == BPF_MAP_TYPE_LRU_PERCPU_HASH ||
		       type == BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE;

	return per_cpu ? (size_t)MAX(libbpf_num_possible_cpus(), 1) : 1;
}

size_t map_stride(const struct bpf_map *map)
{
	return round_up(bpf_map__value_size(map), 8);
}

bool map_is_array(const struct bpf_map *map)
{
	return bpf_map__type(map) == BPF_MAP_TYPE_ARRAY ||
	       bpf_map__type(map) == BPF_MAP_TYPE_PERCPU_ARRAY;
}

bool map_is_buffer(const struct bpf_map *map)
{
	return bpf_map__type(map) == BPF_MAP_TYPE_RINGBUF ||
	       bpf_map__type(map) == BPF_MAP_TYPE_PERF_EVENT_ARRAY;
}

/* Whether <bpf/usdt.bpf.h> declares the map. The library fills those, so they are not shown. */
static bool is_plumbing(const struct bpf_map *map)
{
	return text_after(bpf_map__name(map), "__bpf_usdt_");
}

/*
 * Grows a ring buffer to the size of --buffer. A pinned one keeps its size, which must match what
 * other objects declare.
 */
static void fit_ring_buffer(struct bpf_map *map, size_t least_size)
{
	/*
	 * A value type may be declared to name the records, but the kernel wants a value size of 0.
	 */
	bpf_map__set_value_size(map, 0);
	if (least_size > bpf_map__max_entries(map) && !bpf_map__pin_path(map))
		bpf_map__set_max_entries(map, (__u32)least_size);
}

void note_maps(struct run *run)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, run->session.object) {
		if (bpf_map__is_internal(map) || is_plumbing(map))
			continue;
		append(&run->maps, (struct declared_map){ map, bpf_map__btf_key_type_id(map),
							  bpf_map__btf_value_type_id(map) });
		if (bpf_map__type(map) == BPF_MAP_TYPE_RINGBUF)
			fit_ring_buffer(map, run->session.options->buffer_size);
	}
}

const char *given_for(const word_list *words, const char *prefix, const char *map,
		      const char *suffix)
{
	auto_free char *start = format_text("%s%s%s", prefix, map, suffix);
	const char *found = NULL;

	vector_for_each(word, words)
		found = text_after(*word, start) ?: found;
	return found;
}

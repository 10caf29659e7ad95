/* SPDX-License-Identifier: BSD-2-Clause */
/* Copies a map's elements out of the kernel, and sorts them by key. */
#include "run/elements.h"

#include <bpf/bpf.h>

#include "support/signals.h"

bool map_is_listable(const struct bpf_map *map)
{
	enum bpf_map_type type = bpf_map__type(map);

	return map_is_array(map) || type == BPF_MAP_TYPE_HASH || type == BPF_MAP_TYPE_PERCPU_HASH ||
	       type == BPF_MAP_TYPE_LRU_HASH || type == BPF_MAP_TYPE_LRU_PERCPU_HASH ||
	       type == BPF_MAP_TYPE_LPM_TRIE;
}

static int compare_keys(const void *left, const void *right)
{
	struct typed a = ((const struct map_element *)left)->key,
		     b = ((const struct map_element *)right)->key;

	if (!typed_is_number(a))
		return memcmp(a.bytes, b.bytes, a.size);
	if (typed_is_signed(a))
		return COMPARE((int64_t)typed_number(a), (int64_t)typed_number(b));
	return COMPARE(typed_number(a), typed_number(b));
}

static void *copy_of(const void *bytes, size_t size)
{
	return memcpy(checked(malloc(size)), bytes, size);
}

bool read_elements(const struct run *run, const struct declared_map *declared,
		   element_list *elements)
{
	const struct bpf_map *map = declared->map;
	size_t size = map_copies(map) * map_stride(map);
	auto_free char *key = checked(calloc(1, bpf_map__key_size(map)));
	auto_free char *values = checked(calloc(1, size)), *zeros = checked(calloc(1, size));

	/* Bound the walk: another process may be changing a pinned map, which restarts it. */
	for (__u32 seen = 0; seen < bpf_map__max_entries(map) &&
			     bpf_map_get_next_key(bpf_map__fd(map), seen ? key : NULL, key) == 0;
	     seen++) {
		if (interrupted_by_user(run->session.signal_fd))
			return false;
		if (bpf_map_lookup_elem(bpf_map__fd(map), key, values) ||
		    (map_is_array(map) && memcmp(values, zeros, size) == 0))
			continue;
		append(elements,
		       (struct map_element){
			       map_key(run, declared, copy_of(key, bpf_map__key_size(map))),
			       copy_of(values, size) });
	}
	vector_sort(elements, compare_keys);
	return true;
}

void free_elements(element_list *elements)
{
	vector_for_each(element, elements) {
		free(element->key.bytes);
		free(element->values);
	}
	vector_free(elements);
}

uint64_t sum_over_cpus(const struct bpf_map *map, struct typed part)
{
	uint64_t sum = 0;

	for (size_t cpu = 0; cpu < map_copies(map); cpu++) {
		sum += typed_number(part);
		part.bytes = (char *)part.bytes + map_stride(map);
	}
	return sum;
}

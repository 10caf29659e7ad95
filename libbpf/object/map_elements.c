/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * bpf_map__lookup_elem() and the other element operations on a map's handle. They check the
 * caller's key and value sizes against the map's definition, which the kernel cannot do, and then
 * make the call of <bpf/bpf.h>.
 */
#include <bpf/bpf.h>

#include "kernel/cpus.h"
#include "object/map.h"

static bool is_per_cpu(uint32_t type)
{
	return type == BPF_MAP_TYPE_PERCPU_ARRAY || type == BPF_MAP_TYPE_PERCPU_HASH ||
	       type == BPF_MAP_TYPE_LRU_PERCPU_HASH || type == BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE;
}

static int check_key(const struct bpf_map *map, size_t size)
{
	if (map->fd < 0)
		return report_failure(map_is_settled(map) ? -EINVAL : -ENOENT,
				      "map '%s' has no elements: %s", bpf_map__name(map),
				      map_is_settled(map) ? "it was not created"
							  : "load its object first");
	if (size != map->definition.key_size)
		return report_failure(
			-EINVAL, "wrong key size for map '%s': its keys have %u bytes, not %zu",
			bpf_map__name(map), map->definition.key_size, size);
	return 0;
}

static int check_every_cpu(const struct bpf_map *map, size_t size)
{
	uint64_t stride = round_up(map->definition.value_size, 8);
	DIAG(diag);
	int cpus = cpus_possible(&diag);

	if (cpus < 0)
		return map_result(map, &diag, cpus);
	if (size == stride * cpus)
		return 0;
	return report_failure(-EINVAL,
			      "wrong value size for map '%s': it takes %llu bytes for each of %d "
			      "possible CPUs, not %zu in all; see libbpf_num_possible_cpus()",
			      bpf_map__name(map), (unsigned long long)stride, cpus, size);
}

static int check_element(const struct bpf_map *map, size_t key_size, size_t value_size, __u64 flags)
{
	__u64 cpu_flags = flags & (BPF_F_CPU | BPF_F_ALL_CPUS);
	int err = check_key(map, key_size);

	if (err)
		return err;
	if (is_per_cpu(map->definition.type) && !cpu_flags)
		return check_every_cpu(map, value_size);
	if (is_per_cpu(map->definition.type) && cpu_flags == (BPF_F_CPU | BPF_F_ALL_CPUS))
		return report_failure(
			-EINVAL,
			"bad flags for map '%s': pass BPF_F_CPU or BPF_F_ALL_CPUS, not both",
			bpf_map__name(map));
	if (value_size != map->definition.value_size)
		return report_failure(
			-EINVAL, "wrong value size for map '%s': its values have %u bytes, not %zu",
			bpf_map__name(map), map->definition.value_size, value_size);
	return 0;
}

int bpf_map__lookup_elem(const struct bpf_map *map, const void *key, size_t key_sz, void *value,
			 size_t value_sz, __u64 flags)
{
	return check_element(map, key_sz, value_sz, flags)
		       ?: bpf_map_lookup_elem_flags(map->fd, key, value, flags);
}

int bpf_map__update_elem(const struct bpf_map *map, const void *key, size_t key_sz,
			 const void *value, size_t value_sz, __u64 flags)
{
	return check_element(map, key_sz, value_sz, flags)
		       ?: bpf_map_update_elem(map->fd, key, value, flags);
}

int bpf_map__lookup_and_delete_elem(const struct bpf_map *map, const void *key, size_t key_sz,
				    void *value, size_t value_sz, __u64 flags)
{
	return check_element(map, key_sz, value_sz, flags)
		       ?: bpf_map_lookup_and_delete_elem_flags(map->fd, key, value, flags);
}

int bpf_map__delete_elem(const struct bpf_map *map, const void *key, size_t key_sz, __u64 flags)
{
	return check_key(map, key_sz) ?: bpf_map_delete_elem_flags(map->fd, key, flags);
}

int bpf_map__get_next_key(const struct bpf_map *map, const void *cur_key, void *next_key,
			  size_t key_sz)
{
	return check_key(map, key_sz) ?: bpf_map_get_next_key(map->fd, cur_key, next_key);
}

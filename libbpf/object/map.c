/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The getters and setters of bpf_map. A definition can change until the map is created or reused.
 */
#include "object/map.h"

#include <fcntl.h>

#include "base/file.h"
#include "base/text.h"
#include "object/map_memory.h"
#include "object/object.h"
#include "sys/bpf.h"

bool map_is_constant(const struct bpf_map *map)
{
	return map_origin(map) == MAP_KCONFIG ||
	       (map_origin(map) == MAP_DATA && text_starts_with(map->description->name, ".rodata"));
}

bool map_is_settled(const struct bpf_map *map)
{
	return map->object->state != OBJECT_OPEN || map->reused;
}

void map_drop_template(struct bpf_map *map)
{
	struct bpf_map *inner = take(map->inner);

	if (inner) {
		close_fd(&inner->fd);
		free(take(inner->pin_path));
	}
}

void map_release(struct bpf_map *map)
{
	map_drop_template(map);
	map_release_memory(map);
	close_fd(&map->fd);
	free(take(map->pin_path));
}

/* If the map has a descriptor, keep its number: prepared programs may already contain it. */
static int adopt_descriptor(struct bpf_map *map, int fd)
{
	int copy;

	if (map->fd == fd)
		return 0;
	if (map->fd >= 0)
		return dup3(fd, map->fd, O_CLOEXEC) < 0 ? -errno : 0;
	copy = fd_duplicate(fd);
	if (copy < 0)
		return copy;
	map->fd = copy;
	return 0;
}

int map_reuse(struct bpf_map *map, int fd, struct diag *diag)
{
	struct bpf_map_info info = {};
	const char *name = map->name;
	int err = sys_bpf_describe(fd, &info);

	if (err)
		return diag_system(diag, err, "cannot reuse descriptor %d", fd);
	/* The kernel keeps only the start of a name. */
	if (strncmp(name, info.name, sizeof(info.name) - 1) != 0)
		name = arena_strdup(&map->object->arena, info.name);
	if (!name)
		return diag_no_memory(diag);
	err = adopt_descriptor(map, fd);
	if (err)
		return diag_system(diag, err, "cannot reuse descriptor %d", fd);
	map->name = name;
	map->reused = true;
	map->definition.type = info.type;
	map->definition.key_size = info.key_size;
	map->definition.value_size = info.value_size;
	map->definition.max_entries = info.max_entries;
	map->definition.map_flags = info.map_flags;
	map->definition.map_extra = info.map_extra;
	map->definition.key_type_id = info.btf_key_type_id;
	map->definition.value_type_id = info.btf_value_type_id;
	return 0;
}

int map_result(const struct bpf_map *map, struct diag *diag, int result)
{
	return diag_result_within(diag, result, "map '%s'", bpf_map__name(map));
}

int bpf_map__reuse_fd(struct bpf_map *map, int fd)
{
	DIAG(diag);

	return map_result(map, &diag, map_reuse(map, fd, &diag));
}

int bpf_map__fd(const struct bpf_map *map)
{
	return map ? map->fd : with_errno(-EINVAL);
}

const char *bpf_map__name(const struct bpf_map *map)
{
	const char *section;

	if (!map)
		return NULL;
	section = map_origin(map) == MAP_DATA ? map->description->name : "";
	if (text_starts_with(section, ".data.") || text_starts_with(section, ".rodata.") ||
	    map_is_percpu_data(map))
		return section;
	return map->name;
}

bool bpf_map__is_internal(const struct bpf_map *map)
{
	return map_holds_globals(map);
}

int map_check_unsettled(const struct bpf_map *map, const char *attribute)
{
	if (!map_is_settled(map))
		return 0;
	return report_failure(
		-EBUSY, "cannot set the %s of map '%s': do that before it is created or reused",
		attribute, bpf_map__name(map));
}

/* Assigns to one of the map's fields while it can change, and yields the function's result. */
#define SET_BEFORE_CREATION(map, field, value, attribute)                                          \
	(map_check_unsettled(map, attribute) ?: ((map)->field = (value), 0))

bool bpf_map__autocreate(const struct bpf_map *map)
{
	return map->autocreate;
}

int bpf_map__set_autocreate(struct bpf_map *map, bool autocreate)
{
	return SET_BEFORE_CREATION(map, autocreate, autocreate, "auto-creation");
}

bool bpf_map__autoattach(const struct bpf_map *map)
{
	return map->autoattach;
}

int bpf_map__set_autoattach(struct bpf_map *map, bool autoattach)
{
	if (map->definition.type != BPF_MAP_TYPE_STRUCT_OPS)
		return report_failure(-EINVAL,
				      "map '%s' cannot be attached: it is no struct_ops map",
				      bpf_map__name(map));
	map->autoattach = autoattach;
	return 0;
}

enum bpf_map_type bpf_map__type(const struct bpf_map *map)
{
	return map->definition.type;
}

int bpf_map__set_type(struct bpf_map *map, enum bpf_map_type type)
{
	return SET_BEFORE_CREATION(map, definition.type, type, "type");
}

__u32 bpf_map__key_size(const struct bpf_map *map)
{
	return map->definition.key_size;
}

int bpf_map__set_key_size(struct bpf_map *map, __u32 size)
{
	return SET_BEFORE_CREATION(map, definition.key_size, size, "key size");
}

__u32 bpf_map__value_size(const struct bpf_map *map)
{
	return map->definition.value_size;
}

int bpf_map__set_value_size(struct bpf_map *map, __u32 size)
{
	DIAG(diag);

	return map_check_unsettled(map, "value size")
		       ?: map_result(map, &diag, map_resize_value(map, size, &diag));
}

__u32 bpf_map__max_entries(const struct bpf_map *map)
{
	return map->definition.max_entries;
}

int bpf_map__set_max_entries(struct bpf_map *map, __u32 max_entries)
{
	return SET_BEFORE_CREATION(map, definition.max_entries,
				   map_fitting_entries(map->definition.type, max_entries),
				   "max_entries");
}

__u32 bpf_map__map_flags(const struct bpf_map *map)
{
	return map->definition.map_flags;
}

int bpf_map__set_map_flags(struct bpf_map *map, __u32 flags)
{
	return SET_BEFORE_CREATION(map, definition.map_flags, flags, "flags");
}

__u64 bpf_map__map_extra(const struct bpf_map *map)
{
	return map->definition.map_extra;
}

int bpf_map__set_map_extra(struct bpf_map *map, __u64 map_extra)
{
	return SET_BEFORE_CREATION(map, definition.map_extra, map_extra, "map_extra");
}

__u32 bpf_map__numa_node(const struct bpf_map *map)
{
	return map->definition.numa_node;
}

int bpf_map__set_numa_node(struct bpf_map *map, __u32 numa_node)
{
	return SET_BEFORE_CREATION(map, definition.numa_node, numa_node, "NUMA node");
}

__u32 bpf_map__ifindex(const struct bpf_map *map)
{
	return map->ifindex;
}

int bpf_map__set_ifindex(struct bpf_map *map, __u32 ifindex)
{
	return SET_BEFORE_CREATION(map, ifindex, ifindex, "interface");
}

__u32 bpf_map__btf_key_type_id(const struct bpf_map *map)
{
	return map ? map->definition.key_type_id : 0;
}

__u32 bpf_map__btf_value_type_id(const struct bpf_map *map)
{
	return map ? map->definition.value_type_id : 0;
}

struct bpf_map *bpf_map__inner_map(struct bpf_map *map)
{
	return map_type_holds_maps(map->definition.type) ? map->inner : null_with_errno(-EINVAL);
}

int bpf_map__set_inner_map_fd(struct bpf_map *map, int fd)
{
	if (!map_type_holds_maps(map->definition.type) || map->inner_fd != -1)
		return report_failure(
			-EINVAL, "cannot give map '%s' an inner map: %s", bpf_map__name(map),
			map->inner_fd != -1 ? "it was given one already" : "it is no map of maps");
	map_drop_template(map);
	map->inner_fd = fd;
	return 0;
}

struct bpf_program *bpf_map__exclusive_program(struct bpf_map *map)
{
	return map->exclusive_program;
}

int bpf_map__set_exclusive_program(struct bpf_map *map, struct bpf_program *prog)
{
	if (map_is_settled(map) || !prog || prog->object != map->object)
		return report_failure(-EINVAL, "cannot make map '%s' exclusive: %s",
				      bpf_map__name(map),
				      map_is_settled(map) ? "do that before it is created or reused"
							  : "the program is not of its object");
	map->exclusive_program = prog;
	return 0;
}

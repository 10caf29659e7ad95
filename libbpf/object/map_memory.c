/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Holds a data map's initial value in anonymous pages, and after the map is created, maps the
 * kernel's map at the same address. That way a skeleton's pointers stay valid across the load.
 */
#include "object/map_memory.h"

#include <sys/mman.h>

#include "base/log.h"
#include "btf/edit.h"
#include "object/object.h"

static bool is_arena(const struct bpf_map *map)
{
	return map->definition.type == BPF_MAP_TYPE_ARENA;
}

static bool has_initial_value(const struct bpf_map *map)
{
	return map_holds_globals(map) || (is_arena(map) && map->description->contents_size);
}

static uint32_t variables_size(const struct bpf_map *map)
{
	return map_holds_globals(map) ? map->definition.value_size
				      : map->description->contents_size;
}

uint64_t map_arena_size(const struct bpf_map *map)
{
	return (uint64_t)map->definition.max_entries * getpagesize();
}

const void *map_initial_bytes(const struct bpf_map *map)
{
	return map->memory ?: map->description->contents;
}

void map_release_memory(struct bpf_map *map)
{
	if (map->mapped_size)
		munmap(map->memory, map->mapped_size);
	map->memory = NULL;
	map->mapped_size = 0;
}

/* Moves the initial value to fresh pages with room for `size` bytes. */
static int move_to_pages(struct bpf_map *map, uint32_t size, struct diag *diag)
{
	uint64_t mapped_size = round_up(MAX(size, 1), getpagesize());
	size_t held = map->memory ? MIN(variables_size(map), map->mapped_size)
				  : map->description->contents_size;
	void *pages;

	if (mapped_size != (size_t)mapped_size)
		return diag_no_memory(diag);
	pages = mmap(NULL, mapped_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (pages == MAP_FAILED)
		return diag_system(diag, -errno, "cannot allocate %u bytes for its value", size);
	if (map_initial_bytes(map))
		memcpy(pages, map_initial_bytes(map), MIN(held, size));
	map_release_memory(map);
	map->memory = pages;
	map->mapped_size = mapped_size;
	return 0;
}

/* Whether pages must be allocated. Reusing a map can make the value outgrow the ones it has. */
static bool needs_pages(const struct bpf_map *map)
{
	return has_initial_value(map) && !map->shared &&
	       (!map->memory || map->mapped_size < variables_size(map));
}

int map_variables(struct bpf_map *map, void **variables, struct diag *diag)
{
	int err = needs_pages(map) ? move_to_pages(map, variables_size(map), diag) : 0;

	if (err)
		return err;
	*variables = map->memory;
	if (map->shared && map->memory)
		*variables = (char *)map->memory + map->globals_offset;
	return 0;
}

/*
 * Tests whether a reused map can be mapped: it may be frozen, not mmapable, or opened read-only.
 * Returns 1, 0 or -ENOMEM.
 */
static int can_map(const struct bpf_map *map, size_t size, int protection)
{
	void *pages = mmap(NULL, size, protection, MAP_SHARED, map->fd, 0);

	if (pages == MAP_FAILED)
		return errno == ENOMEM ? -ENOMEM : 0;
	munmap(pages, size);
	return 1;
}

int map_share_memory(struct bpf_map *map, struct diag *diag)
{
	size_t size = round_up(map->definition.value_size, getpagesize());
	int protection =
		PROT_READ | (map->definition.map_flags & BPF_F_RDONLY_PROG ? 0 : PROT_WRITE);
	int possible = map->reused ? can_map(map, size, protection) : 1;
	void *pages;

	if (possible <= 0)
		return possible ? diag_no_memory(diag) : 0;
	map->shared = true;
	if (!(map->definition.map_flags & BPF_F_MMAPABLE) || map->mapped_size != size)
		map_release_memory(map);
	if (!(map->definition.map_flags & BPF_F_MMAPABLE))
		return 0;
	pages = mmap(map->memory, size, protection, MAP_SHARED | (map->memory ? MAP_FIXED : 0),
		     map->fd, 0);
	if (pages == MAP_FAILED)
		return diag_system(diag, -errno, "cannot map its value");
	map->memory = pages;
	map->mapped_size = size;
	return 0;
}

int map_seal_initial_value(struct bpf_map *map, struct diag *diag)
{
	void *variables = NULL;

	if (map_variables(map, &variables, diag))
		return diag->code;
	map->shared = true;
	if (mprotect(variables, map->mapped_size, PROT_READ))
		return diag_system(diag, -errno, "cannot protect its initial value");
	return 0;
}

int map_share_arena(struct bpf_map *map, struct diag *diag)
{
	void *wanted = (void *)(uintptr_t)map->definition.map_extra;
	uint64_t size = map_arena_size(map);
	char *pages;

	/*
	 * An arena can be mapped at only one address, which its creator may be using in this
	 * process.
	 */
	if (map->reused)
		return 0;
	if (size != (size_t)size)
		return diag_no_memory(diag);
	pages = mmap(wanted, size, PROT_READ | PROT_WRITE, MAP_SHARED | (wanted ? MAP_FIXED : 0),
		     map->fd, 0);
	if (pages == MAP_FAILED)
		return diag_system(diag, -errno, "cannot map the arena");
	if (map_initial_bytes(map))
		memcpy(pages + map->globals_offset, map_initial_bytes(map), variables_size(map));
	map_release_memory(map);
	map->memory = pages;
	map->mapped_size = size;
	map->shared = true;
	return 0;
}

/*
 * Lets the section's last variable, an array, fill `size` bytes. Returns 0, 1 if its type cannot
 * describe that size, or a failure.
 */
static int stretch_last_array(struct btf *btf, uint32_t datasec_id, uint32_t size,
			      struct diag *diag)
{
	const struct btf_type *datasec = btf_type_at(btf, datasec_id), *variable, *array;
	struct btf_var_secinfo last;
	struct btf_array shape;
	int64_t element_size;
	int stretched;

	if (!datasec || !btf_is_datasec(datasec) || !btf_vlen(datasec))
		return 1;
	last = btf_var_secinfos(datasec)[btf_vlen(datasec) - 1];
	variable = btf_type_at(btf, last.type);
	array = variable ? btf_skip(btf, variable->type, NULL) : NULL;
	if (!array || !btf_is_array(array))
		return 1;
	shape = *btf_array(array);
	element_size = btf_size_of(btf, shape.type, NULL);
	if (element_size <= 0 || size < last.offset || (size - last.offset) % element_size)
		return 1;

	/* Other variables may share the old array type. */
	stretched = btf_add_array(btf, shape.index_type, shape.type,
				  (size - last.offset) / element_size, diag);
	if (stretched < 0)
		return stretched;
	btf_edit(btf, last.type)->type = stretched;
	btf_edit(btf, datasec_id)->size = size;
	datasec = btf_type_at(btf, datasec_id);
	btf_var_secinfos(datasec)[btf_vlen(datasec) - 1].size = size - last.offset;
	return 0;
}

static int resize_types(struct bpf_map *map, uint32_t size, struct diag *diag)
{
	struct btf *btf = map->object->description.btf;
	int result;

	if (!btf || !map->definition.value_type_id)
		return 0;
	result = stretch_last_array(btf, map->definition.value_type_id, size, diag);
	if (result <= 0)
		return result;
	log_warn(
		"map '%s' loses its types: to keep them, end the section with an array and give it "
		"a size of whole elements",
		bpf_map__name(map));
	map->definition.key_type_id = map->definition.value_type_id = 0;
	return 0;
}

int map_resize_value(struct bpf_map *map, uint32_t size, struct diag *diag)
{
	uint32_t old_size = map->definition.value_size;

	if (is_arena(map) && has_initial_value(map))
		return diag_fail(diag, -EOPNOTSUPP,
				 "an arena has no value size: set its max_entries");
	if (map_holds_globals(map) && !size)
		return diag_fail(diag, -EINVAL,
				 "its value cannot be empty: turn its auto-creation off instead");
	if (map_holds_globals(map) && size != old_size) {
		if (resize_types(map, size, diag))
			return diag->code;
		/*
		 * If the number of pages is the same, the value does not move. Added bytes are
		 * zero.
		 */
		if (map->mapped_size != round_up(MAX(size, 1), getpagesize())) {
			if (move_to_pages(map, size, diag))
				return diag->code;
		} else if (size > old_size) {
			memset((char *)map->memory + old_size, 0, size - old_size);
		}
	}
	map->definition.value_size = size;
	return 0;
}

void *bpf_map__initial_value(const struct bpf_map *map, size_t *psize)
{
	void *variables;
	DIAG(diag);

	/* Mapping the pages on first use changes nothing that the caller can see. */
	if (map_result(map, &diag, map_variables((struct bpf_map *)map, &variables, &diag)))
		return NULL;
	if (map->memory && psize)
		*psize = variables_size(map);
	return map->memory;
}

static int set_initial_value(struct bpf_map *map, const void *data, size_t size, struct diag *diag)
{
	void *variables = NULL;
	int err;

	if (!has_initial_value(map) || map_origin(map) == MAP_KCONFIG)
		return diag_fail(diag, -EINVAL, "cannot set its initial value: %s",
				 has_initial_value(map) ? "pass CONFIG_ lines in the kconfig option"
							: "it holds no variables");
	if (size != variables_size(map))
		return diag_fail(diag, -EINVAL,
				 "cannot set its initial value: that has %u bytes, not %zu",
				 variables_size(map), size);
	err = map_variables(map, &variables, diag);
	if (!err && variables)
		memmove(variables, data, size);
	return err;
}

int bpf_map__set_initial_value(struct bpf_map *map, const void *data, size_t size)
{
	DIAG(diag);

	return map_check_unsettled(map, "initial value")
		       ?: map_result(map, &diag, set_initial_value(map, data, size, &diag));
}

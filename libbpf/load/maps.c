/* SPDX-License-Identifier: BSD-2-Clause */
/* Brings each map into being: reused from its pin, or created, filled and pinned. */
#include "load/load.h"

#include "base/log.h"
#include "kernel/names.h"
#include "load/ahead.h"
#include "load/create_map.h"
#include "object/map_memory.h"
#include "object/pin.h"

static int adapt_data_map(struct load *load, struct bpf_map *map)
{
	bool mappable = map->definition.map_flags & BPF_F_MMAPABLE;
	enum kernel_feature needed = mappable ? FEATURE_MMAPABLE_ARRAYS : FEATURE_GLOBAL_DATA;
	int present = load_has(load, map_is_percpu_data(map) ? FEATURE_PERCPU_DATA : needed);

	if (!present && mappable) {
		map->definition.map_flags &= ~BPF_F_MMAPABLE;
		present = load_has(load, FEATURE_GLOBAL_DATA);
	}
	if (!present)
		map->autocreate = false;
	return MIN(present, 0);
}

/* At the far end, no global has the address 0, which arena code takes for NULL. */
static int place_arena_globals(struct load *load, struct bpf_map *map)
{
	uint64_t needed = round_up(map->description->contents_size, getpagesize());
	int at_end;

	if (needed > map_arena_size(map))
		return diag_fail(load->diag, -E2BIG,
				 "too small for its variables: max_entries must be at least %llu",
				 (unsigned long long)needed / getpagesize());
	at_end = load_has(load, FEATURE_LARGE_VALUE_OFFSETS);
	if (at_end > 0)
		map->globals_offset = map_arena_size(map) - needed;
	return MIN(at_end, 0);
}

int adapt_maps(struct load *load)
{
	object_for_each_map(map, load->object) {
		int err = 0;

		if (map_holds_globals(map) && !map->reused)
			err = adapt_data_map(load, map);
		else if (map->definition.type == BPF_MAP_TYPE_ARENA &&
			 map->description->contents_size)
			err = place_arena_globals(load, map);
		if (err)
			return diag_within(load->diag, "map '%s'", bpf_map__name(map));
	}
	return 0;
}

static bool is_jump_table(const struct bpf_map *map)
{
	return map->definition.type == BPF_MAP_TYPE_INSN_ARRAY && map->memory;
}

static int fill(struct load *load, const struct bpf_map *map)
{
	const struct backend_operations *operations = load->backend->operations;
	const struct bpf_insn_array_value *jumps = map->memory;
	int err = 0;

	if (map_holds_globals(map))
		err = operations->set_element(load->backend, map, 0, map_initial_bytes(map));
	for (uint32_t i = 0; !err && is_jump_table(map) && i < map->definition.max_entries; i++)
		err = operations->set_element(load->backend, map, i, &jumps[i]);
	if (err)
		return diag_system(load->diag, err, "cannot write its initial value");
	if (map_is_constant(map) || is_jump_table(map))
		err = operations->freeze(load->backend, map);
	return err ? diag_system(load->diag, err, "cannot freeze it") : 0;
}

static void log_origin(const struct load *load, const struct bpf_map *map)
{
	const struct map_definition *definition = &map->definition;

	if (map->reused && map->pinned)
		log_debug("map '%s': reused from the pin '%s'", bpf_map__name(map), map->pin_path);
	else if (map->reused)
		log_debug("map '%s': reused from the caller's descriptor", bpf_map__name(map));
	else if (!load->backend->deferred)
		log_debug(
			"map '%s': created; type %s, key %u bytes, value %u bytes, max_entries %u, flags %#x",
			bpf_map__name(map), map_type_name(definition->type).name ?: "unknown",
			definition->key_size, definition->value_size, definition->max_entries,
			definition->map_flags);
}

static int reuse_or_create(struct load *load, struct bpf_map *map)
{
	bool has_pin = map->pin_path && !load->backend->deferred;

	if (has_pin && map_reuse_pinned(map, load->diag))
		return load->diag->code;
	if (!map->reused && (create_map(load, map) || fill(load, map)))
		return load->diag->code;
	log_origin(load, map);
	if (!has_pin || map->pinned)
		return 0;
	if (map_pin(map, NULL, load->diag))
		return load->diag->code;
	map->pinned_by_load = true;
	return 0;
}

static int establish(struct load *load, struct bpf_map *map)
{
	const struct backend_operations *operations = load->backend->operations;
	int err = count_map_cpus(load, map) ?: count_map_cpus(load, map->inner) ?: reuse_or_create(load, map);

	/* Another process has pinned its own map since we looked. */
	if (err == -EEXIST && map->pin_path && !map->reused) {
		close_fd(&map->fd);
		err = reuse_or_create(load, map);
	}
	map_drop_template(map);
	if (!err && operations->share_memory &&
	    (map_holds_globals(map) || map->definition.type == BPF_MAP_TYPE_ARENA))
		err = operations->share_memory(load->backend, map, load->diag);
	return err;
}

int create_maps(struct load *load)
{
	size_t ahead = 0;

	for (struct bpf_map *map; (map = object_map_at(load->object, load->maps_established));
	     load->maps_established++) {
		if (load->maps_established >= ahead)
			ahead = create_maps_ahead(load, load->maps_established);
		if (!map->autocreate)
			log_debug("map '%s': not created, as autocreate is off",
				  bpf_map__name(map));
		else if (establish(load, map) && load_settle_map(load, map))
			return load->diag->code;
	}
	return 0;
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The load stages that fill maps of maps and program arrays with the elements that their
 * definitions list in `.values`.
 */
#include "load/load.h"

static int explain_refused_slot(struct load *load, const struct bpf_map *map,
				const struct map_slot *slot, const char *name, int err)
{
	if (err == -E2BIG)
		return diag_fail(load->diag, err,
				 "cannot put '%s' in slot %u: max_entries is only %u", name,
				 slot->index, map->definition.max_entries);
	return diag_system(load->diag, err, "cannot put '%s' in slot %u", name, slot->index);
}

static int fill_with_maps(struct load *load, const struct bpf_map *map)
{
	vector_for_each(slot, &map->description->slots) {
		const struct bpf_map *inner = load->object->maps.items[slot->target];
		int err;

		if (!inner->autocreate && !inner->reused)
			return diag_fail(load->diag, -EINVAL,
					 "cannot put map '%s' in slot %u: its auto-creation is off",
					 inner->name, slot->index);
		err = load->backend->operations->set_inner_map(load->backend, map, slot->index,
							       inner);
		if (err == -EINVAL)
			return diag_fail(
				load->diag, err,
				"cannot put map '%s' in slot %u: it differs from the template in "
				"type, sizes, flags or, for an array without BPF_F_INNER_MAP, max_entries",
				inner->name, slot->index);
		if (err)
			return explain_refused_slot(load, map, slot, inner->name, err);
	}
	return 0;
}

int fill_maps_of_maps(struct load *load)
{
	object_for_each_map(map, load->object)
		if (map->autocreate && !map->reused && map->description->inner &&
		    fill_with_maps(load, map))
			return diag_within(load->diag, "map '%s'", bpf_map__name(map));
	return 0;
}

static int fill_with_programs(struct load *load, const struct bpf_map *map)
{
	vector_for_each(slot, &map->description->slots) {
		const struct bpf_program *program = object_program_of(load->object, slot->target);
		int fd = program_fd(program), err;

		if (load->backend->deferred)
			return diag_fail(
				load->diag, -ENOTSUP,
				"a light skeleton cannot fill a program array: do that after loading");
		if (fd < 0 && program->optional)
			continue;
		if (fd < 0)
			return diag_fail(load->diag, -EBADF,
					 "cannot put program '%s' in slot %u: its autoload is off",
					 program->name, slot->index);
		err = load->backend->operations->set_element(load->backend, map, slot->index, &fd);
		if (err == -EINVAL)
			return diag_fail(
				load->diag, err,
				"cannot put program '%s' in slot %u: the programs that an array "
				"holds, and those that use it, must all be of one type",
				program->name, slot->index);
		if (err)
			return explain_refused_slot(load, map, slot, program->name, err);
	}
	return 0;
}

int fill_program_arrays(struct load *load)
{
	object_for_each_map(map, load->object)
		if (map->autocreate &&
		    map->description->definition.type == BPF_MAP_TYPE_PROG_ARRAY &&
		    fill_with_programs(load, map))
			return diag_within(load->diag, "map '%s'", bpf_map__name(map));
	return 0;
}

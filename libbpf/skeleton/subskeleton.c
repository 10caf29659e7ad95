/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The calls behind 'bpftool gen subskeleton', through which a BPF library finds its own maps,
 * programs and variables in a larger object that it was linked into.
 */
#include "btf/types.h"
#include "object/map_memory.h"
#include "object/object.h"
#include "skeleton/handles.h"

/* Where the variables of one map are. A subskeleton lists its variables map by map. */
struct variable_index {
	const struct bpf_map *map;
	char *memory;
	struct name_table offsets;
};

static void variable_index_release(struct variable_index *index)
{
	name_table_free(&index->offsets);
	*index = (struct variable_index){};
}

static int index_variables(struct variable_index *index, struct bpf_map *map, struct diag *diag)
{
	const struct btf *btf = map->object->description.btf;
	const struct btf_type *section =
		btf_type_at(btf, map->description->definition.value_type_id);
	void *memory;

	variable_index_release(index);
	if (!section || !btf_is_datasec(section))
		return diag_fail(diag, -EINVAL,
				 "map '%s': BTF does not describe it as a data section", map->name);
	if (map_variables(map, &memory, diag))
		return diag->code;
	index->map = map;
	index->memory = memory;
	for (uint32_t i = 0; i < btf_vlen(section); i++) {
		const struct btf_var_secinfo *place = btf_var_secinfos(section) + i;

		if (name_table_add(&index->offsets, btf_name_of(btf, place->type), place->offset))
			return diag_no_memory(diag);
	}
	return 0;
}

static int find_variables(const struct bpf_object_subskeleton *skeleton, struct diag *diag)
{
	scoped(variable_index_release) struct variable_index index = {};

	skeleton_for_each(entry, skeleton, var) {
		const uint32_t *offset;

		if (*entry->map != index.map && index_variables(&index, *entry->map, diag))
			return diag->code;
		offset = name_table_find(&index.offsets, entry->name);
		if (offset && index.memory)
			*entry->addr = index.memory + *offset;
	}
	return 0;
}

static int open_subskeleton(const struct bpf_object_subskeleton *skeleton, struct diag *diag)
{
	if (!skeleton->obj)
		return diag_fail(diag, -EINVAL, "cannot open a subskeleton: the object is NULL");
	if (!skeleton->obj->description.btf)
		return diag_fail(
			diag, -EINVAL,
			"cannot open a subskeleton: object '%s' has no BTF; compile it with -g",
			skeleton->obj->name);
	skeleton_for_each(entry, skeleton, map)
		if (skeleton_find_map(skeleton->obj, entry, diag))
			return diag->code;
	skeleton_for_each(entry, skeleton, prog)
		if (skeleton_find_program(skeleton->obj, entry, diag))
			return diag->code;
	return find_variables(skeleton, diag);
}

int bpf_object__open_subskeleton(struct bpf_object_subskeleton *s)
{
	DIAG(diag);

	return diag_result(&diag, open_subskeleton(s, &diag));
}

void bpf_object__destroy_subskeleton(struct bpf_object_subskeleton *s)
{
	if (!s)
		return;
	free(s->maps);
	free(s->progs);
	free(s->vars);
	free(s);
}

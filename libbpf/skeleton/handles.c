/* SPDX-License-Identifier: BSD-2-Clause */
/* Looks up the maps and programs that a skeleton names, and stores their handles in it. */
#include "skeleton/handles.h"

#include "base/text.h"
#include "object/map_memory.h"
#include "object/object.h"

static int out_of_date(const struct bpf_object *object, const char *noun, const char *name,
		       struct diag *diag)
{
	return diag_fail(
		diag, -ESRCH,
		"object '%s' has no %s '%s': the skeleton is from another object; generate it again",
		object->name, noun, name);
}

/*
 * Finds the data map that was meant if the object has been renamed. A skeleton has such a map's
 * name compiled in, and that starts with the object's name, as in "count_bp.bss".
 */
static const struct bpf_map *renamed_map(const struct bpf_object *object, const char *name)
{
	object_for_each_map(map, object)
		if (map_holds_globals(map) &&
		    text_equal(strchrnul(name, '.'), map->description->name))
			return map;
	return NULL;
}

int skeleton_find_map(const struct bpf_object *object, const struct bpf_map_skeleton *entry,
		      struct diag *diag)
{
	struct bpf_map *map = bpf_object__find_map_by_name(object, entry->name);

	*entry->map = map;
	if (!map && renamed_map(object, entry->name))
		return diag_fail(
			diag, -ESRCH,
			"object '%s' has no map '%s': the object's name is part of that map's, which is now '%s'; leave object_name unset, or generate the skeleton with 'name %s'",
			object->name, entry->name, renamed_map(object, entry->name)->name,
			object->name);
	if (!map)
		return out_of_date(object, "map", entry->name, diag);
	/* Until loading, .kconfig has no values to show. */
	if (!entry->mmaped || map_origin(map) == MAP_KCONFIG)
		return 0;
	return map_variables(map, entry->mmaped, diag);
}

int skeleton_find_program(const struct bpf_object *object, const struct bpf_prog_skeleton *entry,
			  struct diag *diag)
{
	*entry->prog = bpf_object__find_program_by_name(object, entry->name);
	return *entry->prog ? 0 : out_of_date(object, "program", entry->name, diag);
}

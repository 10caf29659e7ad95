/* SPDX-License-Identifier: BSD-2-Clause */
/* Lists an object's global variables, from the BTF of its data sections. */
#include "types/globals.h"

static void list_section(struct bpf_map *map, struct typed section, global_list *globals)
{
	const struct btf_type *datasec = typed_type(section);

	if (!btf_is_datasec(datasec) || typed_is_called(section, ".kconfig"))
		return;
	for (__u32 i = 0; i < btf_vlen(datasec); i++) {
		const struct btf_var_secinfo *entry = &btf_var_secinfos(datasec)[i];
		const struct btf_type *variable =
			typed_type((struct typed){ .btf = section.btf, .type_id = entry->type });
		struct global global = {
			.name = btf__name_by_offset(section.btf, variable->name_off) ?: "",
			.map = map,
			.value = { section.btf, variable->type, NULL, entry->size },
			.offset = entry->offset
		};

		/* A name with a dot is that of a function's static variable. */
		if (strchr(global.name, '.') ||
		    (uint64_t)entry->offset + entry->size > section.size)
			continue;
		if (section.bytes)
			global.value.bytes = (char *)section.bytes + entry->offset;
		append(globals, global);
	}
}

void list_globals(const struct bpf_object *object, global_list *globals)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, object)
		if (bpf_map__is_internal(map))
			list_section(map,
				     (struct typed){ bpf_object__btf(object),
						     bpf_map__btf_value_type_id(map),
						     bpf_map__initial_value(map, NULL),
						     bpf_map__value_size(map) },
				     globals);
}

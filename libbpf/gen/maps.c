/* SPDX-License-Identifier: BSD-2-Clause */
/* The steps of a loader that create, fill and freeze maps. */
#include "gen/generator.h"

#define CONTEXT_OF_MAP(map, field)                                                                 \
	(int16_t)(context_of_map((map)->index) + offsetof(struct bpf_map_desc, field))

/* Inner templates and hidden maps have no entry in the context. */
static bool is_in_context(const struct bpf_map *map)
{
	return map->index < map->object->description.maps.count;
}

static place descriptor_of(const struct generator *generator, const struct bpf_map *map)
{
	return map->index == NO_INDEX ? generator->template_fd
				      : fd_array_slot(generator, map->index);
}

static place describe_map(struct script *script, const struct bpf_map *map,
			  const struct bpf_map_create_opts *options)
{
	place attributes = data_add_attributes(script, map_extra);

	data_set_name(script, ATTRIBUTE(attributes, map_name), map->name);
	data_set_attribute(script, attributes, map_type, map->definition.type);
	data_set_attribute(script, attributes, key_size, map->definition.key_size);
	data_set_attribute(script, attributes, value_size, map->definition.value_size);
	data_set_attribute(script, attributes, max_entries, map->definition.max_entries);
	data_set_attribute(script, attributes, map_flags, options->map_flags);
	data_set_attribute(script, attributes, map_extra, options->map_extra);
	data_set_attribute(script, attributes, numa_node, options->numa_node);
	data_set_attribute(script, attributes, map_ifindex, options->map_ifindex);
	return attributes;
}

static void override_max_entries(struct script *script, const struct bpf_map *map, place attributes)
{
	struct label unset = emit_new_label(&script->steps);

	emit(&script->steps,
	     insn_load(BPF_W, BPF_REG_1, CONTEXT, CONTEXT_OF_MAP(map, max_entries)));
	emit_branch_imm(&script->steps, BPF_JEQ, BPF_REG_1, 0, unset);
	step_store(script, BPF_W, ATTRIBUTE(attributes, max_entries), BPF_REG_1);
	emit_label(&script->steps, unset);
}

/* As in an ordinary load, a map whose types the kernel refuses is created without them. */
static void create_with_types(struct generator *generator, place attributes,
			      const struct bpf_map_create_opts *options)
{
	struct script *script = &generator->script;
	struct label created = emit_new_label(&script->steps);

	data_set_attribute(script, attributes, btf_key_type_id, options->btf_key_type_id);
	data_set_attribute(script, attributes, btf_value_type_id, options->btf_value_type_id);
	step_copy_word(script, ATTRIBUTE(attributes, btf_fd), generator->btf_fd);
	step_try_bpf(script, BPF_MAP_CREATE, attributes, ATTRIBUTES_SIZE(map_extra));
	emit_branch_imm(&script->steps, BPF_JSGE, BPF_REG_0, 0, created);
	emit_branch_imm(&script->steps, BPF_JEQ, BPF_REG_0, -ENOMEM, created);

	emit(&script->steps, insn_mov_imm(BPF_REG_1, 0));
	step_store(script, BPF_W, ATTRIBUTE(attributes, btf_fd), BPF_REG_1);
	step_store(script, BPF_W, ATTRIBUTE(attributes, btf_key_type_id), BPF_REG_1);
	step_store(script, BPF_W, ATTRIBUTE(attributes, btf_value_type_id), BPF_REG_1);
	step_try_bpf(script, BPF_MAP_CREATE, attributes, ATTRIBUTES_SIZE(map_extra));
	emit_label(&script->steps, created);
}

int generate_map(struct backend *backend, struct bpf_map *map,
		 const struct bpf_map_create_opts *options)
{
	struct generator *generator = generator_of(backend);
	struct script *script = &generator->script;
	place attributes;

	if (map->index == NO_INDEX)
		generator->template_fd = data_add_descriptors(script, 1);
	else if (map->index >= LOADER_MAX_MAPS)
		return -E2BIG;

	script->subject = map->name;
	attributes = describe_map(script, map, options);
	if (map->inner)
		step_copy_word(script, ATTRIBUTE(attributes, inner_map_fd), generator->template_fd);
	if (is_in_context(map) && !generator->is_signed)
		override_max_entries(script, map, attributes);
	if (generator->has_btf && options->btf_value_type_id)
		create_with_types(generator, attributes, options);
	else
		step_try_bpf(script, BPF_MAP_CREATE, attributes, ATTRIBUTES_SIZE(map_extra));
	step_check(script);
	if (is_in_context(map))
		return keep_result(generator, descriptor_of(generator, map),
				   CONTEXT_OF_MAP(map, map_fd));
	step_store(script, BPF_W, data_make_temporary(script, descriptor_of(generator, map)),
		   BPF_REG_0);
	return script_error(script);
}

static int update_element(struct generator *generator, const struct bpf_map *map, uint32_t key,
			  place value)
{
	struct script *script = &generator->script;
	place attributes = data_add_attributes(script, flags);

	step_copy_word(script, ATTRIBUTE(attributes, map_fd), descriptor_of(generator, map));
	script->subject = map->name;
	data_set_attribute(script, attributes, flags, map_fill_flags(map));
	step_store_address(script, ATTRIBUTE(attributes, key),
			   data_add_words(script, &key, sizeof(key)));
	step_store_address(script, ATTRIBUTE(attributes, value), value);
	step_bpf(script, BPF_MAP_UPDATE_ELEM, attributes, ATTRIBUTES_SIZE(flags));
	return script_error(script);
}

/* If the loader's caller gives an initial value in the context, it replaces the built-in one. */
static void override_value(struct script *script, const struct bpf_map *map, place value)
{
	struct emitter *steps = &script->steps;
	struct label in_kernel = emit_new_label(steps);
	struct label copied = emit_new_label(steps);
	struct label unset = emit_new_label(steps);

	emit(steps, insn_load(BPF_DW, BPF_REG_3, CONTEXT, CONTEXT_OF_MAP(map, initial_value)));
	emit_branch_imm(steps, BPF_JEQ, BPF_REG_3, 0, unset);
	emit_place(steps, BPF_REG_1, value);
	emit(steps, insn_mov_imm(BPF_REG_2, (int32_t)map->definition.value_size));
	emit(steps, insn_load(BPF_W, BPF_REG_0, CONTEXT, offsetof(struct bpf_loader_ctx, flags)));
	emit_branch_imm(steps, BPF_JSET, BPF_REG_0, BPF_SKEL_KERNEL, in_kernel);
	emit(steps, insn_call_helper(BPF_FUNC_copy_from_user));
	emit_jump(steps, copied);
	emit_label(steps, in_kernel);
	emit(steps, insn_call_helper(BPF_FUNC_probe_read_kernel));
	emit_label(steps, copied);
	step_check(script);
	emit_label(steps, unset);
}

int generate_element(struct backend *backend, const struct bpf_map *map, uint32_t key,
		     const void *value)
{
	struct generator *generator = generator_of(backend);
	struct script *script = &generator->script;
	size_t size = map->definition.value_size;
	place copy;

	/* Globals are in the object's byte order already. A jump table is in the host's. */
	if (map_holds_globals(map)) {
		copy = data_add(script, value, size);
		if (!generator->is_signed)
			override_value(script, map, copy);
	} else {
		copy = value ? data_add_words(script, value, size) : data_add(script, NULL, size);
	}
	return update_element(generator, map, key, copy);
}

int generate_inner_map(struct backend *backend, const struct bpf_map *map, uint32_t key,
		       const struct bpf_map *inner)
{
	struct generator *generator = generator_of(backend);

	return update_element(generator, map, key, descriptor_of(generator, inner));
}

int generate_freeze(struct backend *backend, const struct bpf_map *map)
{
	struct generator *generator = generator_of(backend);
	struct script *script = &generator->script;
	place attributes = data_add_attributes(script, map_fd);

	step_copy_word(script, ATTRIBUTE(attributes, map_fd), descriptor_of(generator, map));
	step_bpf(script, BPF_MAP_FREEZE, attributes, ATTRIBUTES_SIZE(map_fd));
	return script_error(script);
}

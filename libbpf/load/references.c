/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The load stages that patch the instructions which refer to maps, global variables, externs and
 * jump tables. complete_references() runs before the maps exist, and bind_programs() adds their
 * descriptors afterwards.
 */
#include "load/load.h"

#include "insn/insn.h"
#include "load/poison.h"
#include "object/map_memory.h"

static struct bpf_map *map_of(const struct load *load, const struct reference *reference)
{
	return load->object->maps.items[reference->target];
}

/*
 * Refuses a reference to a global that is initialised with a pointer, since the program would find
 * a plain number there. The reference is allowed if the caller may have stored another value.
 */
static int check_global(struct load *load, const struct bpf_map *map, uint32_t offset)
{
	const struct map_description *description = map->description;
	const struct pointer_global *globals = description->pointer_globals.items;
	size_t after =
		PARTITION_POINT(i, description->pointer_globals.count, globals[i].offset <= offset);
	const char *now = map_initial_bytes(map), *written = description->contents;

	for (; after && offset - globals[after - 1].offset < globals[after - 1].size; after--) {
		const struct pointer_global *global = &globals[after - 1];
		uint32_t size =
			MIN(sizeof(uint64_t), description->contents_size - global->pointer_offset);

		if (!written || map->reused || map->shared ||
		    (map_holds_globals(map) &&
		     map->definition.value_size < global->pointer_offset + size) ||
		    memcmp(now + global->pointer_offset, written + global->pointer_offset, size) !=
			    0)
			continue;
		return diag_fail(
			load->diag, -LIBBPF_ERRNO__RELOC,
			"cannot relocate global '%s': it is initialised with a pointer, which "
			"a map's value cannot hold; make it an array, or assign it in the program",
			global->name);
	}
	return 0;
}

static int complete_map(struct load *load, const struct reference *reference, struct bpf_insn *insn)
{
	const struct bpf_map *map = map_of(load, reference);
	bool by_index = load->backend->deferred;

	if (!map->autocreate) {
		insn[0] = insn[1] = insn_call_helper(POISON_MAP + (int32_t)map->index);
		return 0;
	}
	insn[0].imm = by_index ? (int32_t)map->index : 0;
	if (reference->kind == REFERENCE_MAP) {
		insn[0].src_reg = by_index ? BPF_PSEUDO_MAP_IDX : BPF_PSEUDO_MAP_FD;
		insn[1].imm = 0;
		return 0;
	}
	insn[0].src_reg = by_index ? BPF_PSEUDO_MAP_IDX_VALUE : BPF_PSEUDO_MAP_VALUE;
	insn[1].imm = (int32_t)(reference->offset + map->globals_offset);
	return check_global(load, map, reference->offset);
}

static void complete_extern(const struct load *load, uint32_t index, struct bpf_insn *insn)
{
	const struct extern_value *value = &load->externs[index];

	if (value->found && load->description->externs.items[index].kind != EXTERN_ADDRESS) {
		insn[0] = insn_wide_load(insn->dst_reg, BPF_PSEUDO_BTF_ID, (int32_t)value->btf_id);
		insn[1] = insn_wide_rest(value->btf_fd);
	} else {
		insn[0] = insn_wide_load(insn->dst_reg, 0, (int32_t)value->address);
		insn[1] = insn_wide_rest((int32_t)(value->address >> 32));
	}
}

static void complete_kfunc_call(const struct load *load, uint32_t index, struct bpf_insn *insn)
{
	const struct extern_value *value = load->backend->deferred ? NULL : &load->externs[index];

	if (value && !value->found) {
		*insn = insn_call_helper(POISON_KFUNC + (int32_t)index);
		return;
	}
	insn->src_reg = BPF_PSEUDO_KFUNC_CALL;
	if (value) {
		insn->imm = (int32_t)value->btf_id;
		insn->off = value->fd_index;
	}
}

/*
 * Adds the map for a jump table. The kernel takes a table as a map of instruction indices, and only
 * one program may use that map.
 */
static int add_jump_map(struct load *load, const struct linked_code *code,
			const struct reference *reference)
{
	const struct jump_table *table = &load->description->jump_tables.items[reference->target];
	const struct placement *placement = linked_placement_at(code, reference->insn);
	const struct function *function = &load->description->functions.items[placement->function];
	struct bpf_insn_array_value *entries =
		arena_new(&load->object->arena, struct bpf_insn_array_value, table->count);
	struct map_definition definition = {
		.type = BPF_MAP_TYPE_INSN_ARRAY,
		.key_size = sizeof(uint32_t),
		.value_size = sizeof(*entries),
		.max_entries = table->count,
	};
	struct bpf_map *map;

	if (load->backend->deferred)
		return diag_fail(
			load->diag, -ENOTSUP,
			"a light skeleton cannot have jump tables: compile with -fno-jump-tables");
	map = entries ? object_add_hidden_map(load->object, ".jumptables", &definition) : NULL;
	if (!map)
		return diag_no_memory(load->diag);
	/* An entry that leads out of the function is left for the kernel to reject. */
	for (uint32_t i = 0; i < table->count; i++)
		entries[i].orig_off = placement->start + table->targets[i] - function->start;
	map->memory = entries;
	return 0;
}

/*
 * Turns a reference to a jump table into one to the table's map. `maps` remembers the map of each
 * table that this program has used so far.
 */
static int complete_jump_table(struct load *load, struct linked_code *code,
			       struct reference *reference, struct hash_table *maps)
{
	uint32_t index;

	if (!hash_table_get(maps, reference->target, &index)) {
		index = load->object->maps.count;
		if (add_jump_map(load, code, reference))
			return load->diag->code;
		if (hash_table_put(maps, reference->target, index))
			return diag_no_memory(load->diag);
	}
	*reference = (struct reference){ reference->insn, REFERENCE_DATA, index, 0 };
	return complete_map(load, reference, &code->insns.items[reference->insn]);
}

static int complete_code(struct load *load, struct linked_code *code)
{
	scoped(hash_table_free) struct hash_table jump_maps = {};

	vector_for_each(reference, &code->references) {
		struct bpf_insn *insn = &code->insns.items[reference->insn];
		int err = 0;

		if (reference->kind == REFERENCE_JUMP_TABLE)
			err = complete_jump_table(load, code, reference, &jump_maps);
		else if (reference->kind == REFERENCE_EXTERN_CALL)
			complete_kfunc_call(load, reference->target, insn);
		else if (reference->kind != REFERENCE_EXTERN)
			err = complete_map(load, reference, insn);
		else if (!load->backend->deferred)
			complete_extern(load, reference->target, insn);
		if (err)
			return err;
	}
	return 0;
}

int complete_references(struct load *load)
{
	vector_for_each(linked, &load->linked) {
		int err = 0;

		vector_for_each(variant, &(*linked)->variants)
			err = err ?: complete_code(load, &variant->code);
		if (load_settle_program(load, *linked, err))
			return err;
	}
	return 0;
}

void renew_extern_references(const struct load *load, struct linked_code *code)
{
	vector_for_each(reference, &code->references) {
		struct bpf_insn *insn = &code->insns.items[reference->insn];

		if (reference->insn + (reference->kind == REFERENCE_EXTERN) >= code->insns.count)
			continue; /* the caller has replaced the code with shorter code */
		if (reference->kind == REFERENCE_EXTERN_CALL &&
		    insn->src_reg == BPF_PSEUDO_KFUNC_CALL)
			complete_kfunc_call(load, reference->target, insn);
		else if (reference->kind == REFERENCE_EXTERN && insn->src_reg == BPF_PSEUDO_BTF_ID)
			complete_extern(load, reference->target, insn);
	}
}

static void bind_code(const struct load *load, struct linked_code *code)
{
	vector_for_each(reference, &code->references)
		if ((reference->kind == REFERENCE_MAP || reference->kind == REFERENCE_DATA) &&
		    map_of(load, reference)->autocreate)
			code->insns.items[reference->insn].imm = map_of(load, reference)->fd;
}

int bind_programs(struct load *load)
{
	if (load->backend->deferred)
		return 0;
	vector_for_each(linked, &load->linked)
		vector_for_each(variant, &(*linked)->variants)
			bind_code(load, &variant->code);
	return 0;
}

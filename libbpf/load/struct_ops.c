/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The load stages for struct_ops maps. The object's struct may be laid out differently from the
 * kernel's, so each map's value is copied member by member, matched by name. Each program that the
 * value points to is told which member it implements. Its descriptor is written into the value once
 * it is loaded.
 */
#include <stdio.h>

#include "base/bytes.h"
#include "base/cursor.h"
#include "base/log.h"
#include "base/text.h"
#include "btf/kinds.h"
#include "kernel/explain_type.h"
#include "load/targets.h"
#include "object/map_memory.h"

/* The kernel wraps struct NAME in struct bpf_struct_ops_NAME, which is the map's value type. */
#define WRAPPER_PREFIX "bpf_struct_ops_"

/* A place in a map's value that takes a program's descriptor. */
struct operation {
	struct operation *next;
	const struct bpf_map *map;
	const struct bpf_program *program;
	void *slot;
};

/* A struct and its value, in either the object's layout or the kernel's. */
struct side {
	const struct btf *btf;
	const struct btf_type *type;
	uint8_t *value;
};

struct member {
	const char *name;
	uint32_t index;
	const struct btf_type *type;
	uint8_t *value;
	uint32_t size;
	bool is_bit_field;
};

struct translation {
	struct load *load;
	struct bpf_map *map;
	struct side own, kernel;
	struct kernel_type kernel_type;
};

static bool is_struct_ops(const struct bpf_map *map)
{
	return map_origin(map) == MAP_STRUCT_OPS;
}

static void name_wrapper(const struct load *load, const struct bpf_map *map,
			 char name[KERNEL_NAME_SIZE])
{
	const char *own =
		btf_name_of(load->description->btf, map->description->definition.value_type_id);

	snprintf(name, KERNEL_NAME_SIZE, WRAPPER_PREFIX "%.*s", (int)btf_essential_length(own),
		 own);
}

int expect_struct_ops(struct load *load)
{
	object_for_each_map(map, load->object) {
		char name[KERNEL_NAME_SIZE];

		if (!is_struct_ops(map) || !map->autocreate)
			continue;
		name_wrapper(load, map, name);
		if (kernel_types_expect(&load->backend->types, name, BTF_KIND_STRUCT))
			return diag_no_memory(load->diag);
	}
	return 0;
}

static int member_at(const struct side *side, uint32_t index, struct member *member,
		     struct diag *diag)
{
	const struct btf_member *record = &btf_members(side->type)[index];
	uint32_t first_bit = btf_member_bit_offset(side->type, index);
	uint32_t bits = btf_member_bitfield_size(side->type, index);
	int64_t size =
		bits ? (first_bit % 8 + bits + 7) / 8 : btf_size_of(side->btf, record->type, diag);

	if (size < 0)
		return diag_negative(diag->code);
	if (!range_within(first_bit / 8, size, side->type->size))
		return diag_fail(diag, -EINVAL,
				 "malformed BTF: member '%s' lies outside its struct",
				 btf_name(side->btf, record->name_off));
	*member = (struct member){
		.name = btf_name(side->btf, record->name_off),
		.index = index,
		.type = btf_skip(side->btf, record->type, NULL),
		.value = side->value + first_bit / 8,
		.size = size,
		.is_bit_field = bits != 0,
	};
	return 0;
}

/* Returns the member's index, or -ENOENT. */
static int member_named(const struct side *side, const char *name)
{
	for (int i = 0; i < (int)btf_vlen(side->type); i++)
		if (text_equal(btf_name(side->btf, btf_members(side->type)[i].name_off), name))
			return i;
	return -ENOENT;
}

/*
 * Returns the program whose handle is stored in a member of the shadow value (see object/map.h), or
 * NULL if the member holds anything else.
 */
static struct bpf_program *program_in(const struct bpf_object *object, const struct member *member)
{
	uintptr_t address = 0;

	memcpy(&address, member->value, MIN(sizeof(address), member->size));
	address -= (uintptr_t)object->programs.items;
	if (address % sizeof(struct bpf_program) ||
	    address / sizeof(struct bpf_program) >= object->programs.count)
		return NULL;
	return &object->programs.items[address / sizeof(struct bpf_program)];
}

static int find_kernel_struct(struct translation *work)
{
	struct load *load = work->load;
	char name[KERNEL_NAME_SIZE];
	struct sought_type sought = { .prefix = WRAPPER_PREFIX,
				      .name = name + strlen(WRAPPER_PREFIX),
				      .kinds = BTF_KINDS(BTF_KIND_STRUCT) };
	struct kernel_type type;
	struct member data;
	struct side wrapper;
	int found, index;

	name_wrapper(load, work->map, name);
	found = kernel_types_find(&load->backend->types, NULL, name, BTF_KIND_STRUCT, &type,
				  load->diag);
	if (found < 0)
		return found;
	if (!found) {
		diag_fail(load->diag, -ESRCH,
			  "cannot implement struct %s: this kernel does not offer it to BPF",
			  sought.name);
		kernel_type_explain(load->diag, &load->backend->types, &sought);
		return diag_negative(load->diag->code);
	}
	wrapper = (struct side){ .btf = type.btf, .type = btf_skip(type.btf, type.id, NULL) };
	wrapper.value = arena_alloc(&load->object->arena, 1, wrapper.type->size);
	if (!wrapper.value)
		return diag_no_memory(load->diag);
	index = member_named(&wrapper, "data");
	if (index < 0 || member_at(&wrapper, index, &data, load->diag) || !btf_is_struct(data.type))
		return diag_fail(load->diag, -EINVAL, "malformed BTF: struct %s wraps nothing",
				 name);

	work->kernel = (struct side){ type.btf, data.type, data.value };
	work->kernel_type = type;
	btf_skip(type.btf, btf_members(wrapper.type)[data.index].type, &work->kernel_type.id);
	work->map->definition.value_size = wrapper.type->size;
	work->map->struct_ops = (struct struct_ops_value){
		.kernel_type_id = type.id,
		.module_btf_fd = kernel_type_btf_fd(&type),
		.bytes = wrapper.value,
	};
	return 0;
}

static cold_path int refuse_reuse(const struct translation *work, const struct member *member,
				  const struct bpf_program *program)
{
	struct diag *diag = work->load->diag;

	/* Programs written for libbpf search the log for this text. */
	log_info("struct_ops init_kern %s func ptr %s: invalid reuse of prog %s", work->map->name,
		 member->name, program->name);
	diag_fail(diag, -EINVAL,
		  "cannot use prog '%s': it already implements another member, and the kernel "
		  "verifies a program for only one",
		  program->name);
	return diag_hint(diag, "make it a function that two programs call");
}

static int bind_operation(struct translation *work, const struct member *own,
			  const struct member *real)
{
	struct load *load = work->load;
	struct bpf_program *program = program_in(load->object, own);
	struct operation *operation;
	int err;

	if (!program || program->type != BPF_PROG_TYPE_STRUCT_OPS)
		return diag_fail(load->diag, -ENOTSUP,
				 "cannot set it: a pointer takes one of this object's struct_ops "
				 "programs, or NULL");
	if (!btf_is_func_proto(btf_skip(work->kernel.btf, real->type->type, NULL)) ||
	    real->size < sizeof(unsigned long))
		return diag_fail(load->diag, -ENOTSUP,
				 "cannot set it: it is not a function pointer in the kernel");
	if (program->target.btf_id && (program->target.btf_id != work->kernel_type.id ||
				       program->expected_attach_type != real->index))
		return refuse_reuse(work, own, program);
	err = program_aim_at(program, &work->kernel_type, load->diag);
	if (err)
		return err;
	operation = arena_new(&load->arena, struct operation, 1);
	if (!operation)
		return diag_no_memory(load->diag);
	*operation = (struct operation){ load->operations, work->map, program, real->value };
	load->operations = operation;
	program->expected_attach_type = real->index;
	program->autoload = true;
	return 0;
}

static cold_path int refuse_unknown(const struct translation *work, const struct member *own)
{
	const struct side *kernel = &work->kernel;
	struct suggestion suggestion = suggestion_for(own->name);
	struct diag *diag = work->load->diag;

	diag_fail(diag, -ENOTSUP, "cannot set it: the kernel's struct %s has no such member",
		  btf_name(kernel->btf, kernel->type->name_off));
	for (uint32_t i = 0; i < btf_vlen(kernel->type); i++)
		suggestion_consider(&suggestion,
				    btf_name(kernel->btf, btf_members(kernel->type)[i].name_off));
	if (*suggestion.best)
		return diag_suggest(diag, &suggestion);
	return diag_hint(diag, "zero it in the map's initial value for kernels that lack it");
}

static int translate_member(struct translation *work, const struct member *own)
{
	struct diag *diag = work->load->diag;
	bool is_zero = all_zero(own->value, own->size);
	int index = member_named(&work->kernel, own->name);
	struct member real;

	if (own->is_bit_field)
		return diag_fail(diag, -ENOTSUP, "cannot set it: it is a bit-field");
	if (index < 0)
		return is_zero ? 0 : refuse_unknown(work, own);
	if (member_at(&work->kernel, index, &real, diag))
		return diag_negative(diag->code);
	if (real.is_bit_field)
		return diag_fail(diag, -ENOTSUP, "cannot set it: it is a bit-field in the kernel");
	if (btf_kind(own->type) != btf_kind(real.type))
		return diag_fail(
			diag, -ENOTSUP, "cannot set it: its kind is %s in the kernel, not %s",
			btf_kind_name(btf_kind(real.type)), btf_kind_name(btf_kind(own->type)));
	if (btf_is_ptr(own->type))
		return is_zero ? 0 : bind_operation(work, own, &real);
	if (own->size != real.size)
		return diag_fail(diag, -ENOTSUP,
				 "cannot set it: its size is %u in the kernel, not %u", real.size,
				 own->size);
	memcpy(real.value, own->value, own->size);
	return 0;
}

static int shadow_of(struct load *load, struct bpf_map *map, struct side *side)
{
	const struct btf *btf = load->description->btf;
	void *shadow = NULL;
	int err = map_variables(map, &shadow, load->diag);

	*side = (struct side){ btf, btf_skip(btf, map->description->definition.value_type_id, NULL),
			       shadow };
	return err;
}

static int translate(struct load *load, struct bpf_map *map)
{
	struct translation work = { .load = load, .map = map };
	int err = shadow_of(load, map, &work.own) ?: find_kernel_struct(&work);

	for (uint32_t i = 0; !err && i < btf_vlen(work.own.type); i++) {
		struct member member;

		err = member_at(&work.own, i, &member, load->diag);
		if (err || !translate_member(&work, &member))
			continue;
		/* Programs written for libbpf search the log for the start of this text. */
		if (load->diag->code == -ENOTSUP)
			log_info("struct_ops init_kern %s: member '%s' does not suit this kernel",
				 map->name, member.name);
		err = diag_within(load->diag, "member '%s'", member.name);
	}
	return err;
}

/* Switches off the programs that a map points to now, or did when it was compiled. */
static int release_programs(struct load *load, struct bpf_map *map)
{
	struct side own;
	int err = shadow_of(load, map, &own);

	vector_for_each(slot, &map->description->slots)
		object_program_of(load->object, slot->target)->autoload = false;
	for (uint32_t i = 0; !err && i < btf_vlen(own.type); i++) {
		struct bpf_program *program = NULL;
		struct member member;

		err = member_at(&own, i, &member, load->diag);
		if (!err && btf_is_ptr(member.type))
			program = program_in(load->object, &member);
		if (program && program->type == BPF_PROG_TYPE_STRUCT_OPS)
			program->autoload = false;
	}
	return err;
}

/*
 * A program that struct_ops maps point to is loaded only if one of those maps is created. So all
 * such programs are switched off first, and translate() switches the needed ones on again.
 */
int match_struct_ops(struct load *load)
{
	object_for_each_map(map, load->object)
		if (is_struct_ops(map) && release_programs(load, map))
			return diag_within(load->diag, "map '%s'", map->name);
	object_for_each_map(map, load->object)
		if (is_struct_ops(map) && map->autocreate && translate(load, map) &&
		    load_settle_map(load, map))
			return load->diag->code;
	return 0;
}

int fill_struct_ops(struct load *load)
{
	if (load->backend->deferred)
		return 0;
	for (const struct operation *at = load->operations; at; at = at->next) {
		unsigned long fd = program_fd(at->program);

		if (program_fd(at->program) < 0) {
			diag_fail(load->diag, -EINVAL,
				  "cannot fill it: its prog '%s' was switched off",
				  at->program->name);
			diag_hint(load->diag,
				  "store NULL in the member before preparing the object");
			return diag_within(load->diag, "map '%s'", at->map->name);
		}
		memcpy(at->slot, &fd, sizeof(fd));
	}
	return 0;
}

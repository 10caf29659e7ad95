/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * bpf_object__prepare() and bpf_object__load(). The tables below list their stages in order, and
 * the rest of the file runs them and decides what a failure of one means.
 */
#include "load/load.h"

#include "base/log.h"
#include "load/output.h"
#include "object/pin.h"

typedef int (*stage)(struct load *load);

static int begin(struct load *load)
{
	const struct backend_operations *operations = load->backend->operations;

	return operations->begin ? operations->begin(load->backend, load->object, load->diag) : 0;
}

static int finish(struct load *load)
{
	const struct backend_operations *operations = load->backend->operations;

	return operations->finish ? operations->finish(load->backend, load->object, load->diag) : 0;
}

static int prepare_plugin(struct load *load)
{
	return plugin.prepare(load);
}

static int start_plugin(struct load *load)
{
	return plugin.start(load);
}

static const stage prepare_stages[] = {
	begin,		 adapt_maps,	 expect_externs,  expect_struct_ops,
	expect_co_re,	 expect_targets, resolve_externs, match_struct_ops,
	prepare_plugin,	 apply_co_re,	 link_programs,	  complete_references,
	retype_contexts, load_btf,	 create_maps,	  fill_maps_of_maps,
	bind_programs,	 NULL,
};

/* Run at load, for programs that the caller enabled after prepare. */
static const stage catch_up_stages[] = {
	prepare_plugin,	      apply_co_re, link_programs, complete_references,
	retype_late_contexts, create_maps, bind_programs, NULL,
};

/* Run by load_link_one(), for a program that is to be cloned. */
static const stage one_program_stages[] = {
	apply_co_re,   link_programs, complete_references, retype_late_contexts, create_maps,
	bind_programs, NULL,
};

static const stage load_stages[] = {
	load_programs, listen_to_printk, fill_program_arrays, fill_struct_ops, start_plugin, finish,
	NULL,
};

static void load_destroy(void *state)
{
	struct load *load = state;

	kernel_types_release(&load->backend->types);
	kernel_types_release(&load->kernel.backend.types);
	vector_free(&load->module_fds);
	vector_free(&load->linked);
	arena_free(&load->arena);
	free(load);
}

struct load *load_of(struct bpf_object *object, struct diag *diag)
{
	struct extension *extension = &object->extensions[EXTENSION_LOAD];
	struct load *load = extension->state ?: calloc(1, sizeof(*load));

	if (!load)
		return NULL;
	if (!extension->state) {
		load->object = object;
		load->description = &object->description;
		kernel_backend_init(&load->kernel, object);
		load->backend = &load->kernel.backend;
		*extension = (struct extension){ load, load_destroy };
	}
	load->diag = diag;
	return load;
}

int load_use_backend(struct bpf_object *object, struct backend *backend, struct diag *diag)
{
	struct load *load;

	if (object->state != OBJECT_OPEN)
		return diag_fail(diag, -EINVAL, "object '%s' is prepared or loaded already",
				 object->name);
	load = load_of(object, diag);
	if (!load)
		return diag_no_memory(diag);
	load->backend = backend;
	return 0;
}

bool load_awaits_linking(const struct load *load, const struct bpf_program *program)
{
	return !program_is_linked(program) &&
	       (load->only ? program == load->only : program->autoload);
}

int load_link_one(struct load *load, struct bpf_program *program)
{
	int err = 0;

	load->only = program;
	for (const stage *next = one_program_stages; !err && *next; next++)
		err = (*next)(load);
	load->only = NULL;
	if (err)
		program_unlink(program);
	return err;
}

const struct bpf_insn *load_code_of(const struct load *load, uint32_t function, uint32_t *count)
{
	const struct function *original = &load->description->functions.items[function];
	const struct bpf_program *program =
		original->is_program ? object_program_of(load->object, function) : NULL;

	*count = program ? program->body_count : original->insn_count;
	if (load->patched && load->patched[function])
		return load->patched[function];
	return program ? program->body : original->insns;
}

struct bpf_insn *load_patch_function(struct load *load, uint32_t function, uint32_t *count)
{
	const struct bpf_insn *insns = load_code_of(load, function, count);

	if (!load->patched)
		load->patched = arena_new(&load->arena, struct bpf_insn *,
					  load->description->functions.count);
	if (!load->patched)
		return NULL;
	if (!load->patched[function])
		load->patched[function] = arena_copy(&load->arena, insns, *count * sizeof(*insns));
	return load->patched[function];
}

int load_settle_program(struct load *load, struct bpf_program *program, int err)
{
	if (!err)
		return 0;
	if (load->inspector && !is_shortage(err)) {
		program->autoload = false;
		return load->inspector->program_failed(load, program);
	}
	diag_within_program(load->diag, program);
	if (!program->optional || load->only || is_shortage(err))
		return err;
	program_note_omission(program, load->diag);
	program_unload(program);
	program->autoload = false;
	return 0;
}

int load_settle_map(struct load *load, struct bpf_map *map)
{
	int err = diag_within(load->diag, "map '%s'", bpf_map__name(map));

	if (!load->inspector || is_shortage(err))
		return err;
	map->autocreate = false;
	return load->inspector->map_failed(load, map);
}

int load_settle_extern(struct load *load, const struct extern_description *item)
{
	int err = diag_within(load->diag, "extern '%s'", item->name);

	return !load->inspector || is_shortage(err) ? err
						    : load->inspector->extern_failed(load, item);
}

void object_abandon(struct bpf_object *object)
{
	DIAG(ignored);

	object_for_each_map(map, object)
		if (map->pinned && map->pinned_by_load)
			map_unpin(map, NULL, &ignored);
	object_unload(object);
	object_drop_extension(object, EXTENSION_LOAD);
	object->state = OBJECT_LOADED;
	object->abandoned = true;
}

static int run_stages(struct bpf_object *object, const stage *stages, struct diag *diag)
{
	struct load *load = load_of(object, diag);
	int err = load ? 0 : diag_no_memory(diag);

	for (; !err && *stages; stages++)
		err = (*stages)(load);
	if (err)
		object_abandon(object);
	return err;
}

static int check_byte_order(const struct bpf_object *object, struct diag *diag)
{
	const struct load *load = object->extensions[EXTENSION_LOAD].state;
	bool big_endian = object->description.big_endian;

	if (big_endian == HOST_IS_BIG_ENDIAN || (load && load->backend->deferred))
		return 0;
	diag_fail(
		diag, -LIBBPF_ERRNO__ENDIAN,
		"wrong byte order: it is %s-endian and this machine is not; compile with -target %s",
		big_endian ? "big" : "little", big_endian ? "bpfel" : "bpfeb");
	return diag_within(diag, "object '%s'", object->name);
}

static int check_state(const struct bpf_object *object, enum object_state latest, const char *verb,
		       struct diag *diag)
{
	if (!object)
		return diag_fail(diag, -EINVAL, "cannot %s an object: it is NULL", verb);
	if (object->state > latest)
		return diag_fail(diag, -EINVAL, "cannot %s object '%s' twice: open it again", verb,
				 object->name);
	return 0;
}

int object_prepare(struct bpf_object *object, struct diag *diag)
{
	if (check_state(object, OBJECT_OPEN, "prepare", diag) || check_byte_order(object, diag) ||
	    run_stages(object, prepare_stages, diag))
		return diag->code;
	object->state = OBJECT_PREPARED;
	return 0;
}

static bool has_unlinked_program(const struct bpf_object *object)
{
	vector_for_each(program, &object->programs)
		if (program->autoload && !program_is_linked(program))
			return true;
	return false;
}

int object_load(struct bpf_object *object, struct diag *diag)
{
	int err = check_state(object, OBJECT_PREPARED, "load", diag);

	if (!err && object->state == OBJECT_OPEN)
		err = object_prepare(object, diag);
	if (!err && has_unlinked_program(object))
		err = run_stages(object, catch_up_stages, diag);
	if (err || run_stages(object, load_stages, diag))
		return diag->code;
	object_drop_extension(object, EXTENSION_LOAD);
	object->state = OBJECT_LOADED;
	return 0;
}

int bpf_object__prepare(struct bpf_object *obj)
{
	DIAG(diag);

	return diag_result(&diag, object_prepare(obj, &diag));
}

int bpf_object__load(struct bpf_object *obj)
{
	DIAG(diag);

	return diag_result(&diag, object_load(obj, &diag));
}

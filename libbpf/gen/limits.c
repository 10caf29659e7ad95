/* SPDX-License-Identifier: BSD-2-Clause */
/* Refuses an object that a light skeleton could not load, before anything is generated. */
#include "base/bytes.h"
#include "gen/generator.h"

/* A kfunc call names its module by a 16-bit index into the descriptors. */
enum { LOADER_MAX_EXTERNS = INT16_MAX - LOADER_MAX_MAPS };

/* Offsets into the context, and jumps over the code that fills it, must fit in 16 bits. */
enum { LOADER_MAX_PROGRAMS = 4096 };

/* These two return the reason why a light skeleton cannot have it, or NULL if it can. */
static const char *obstacle_of_map(const struct bpf_map *map)
{
	const struct map_description *description = map->description;

	if (map->reused || map->inner_fd >= 0)
		return "it was given a descriptor, which means nothing in another process";
	if (map->definition.type == BPF_MAP_TYPE_PROG_ARRAY && description->slots.count)
		return "it is a program array with initial values";
	if (map_origin(map) == MAP_STRUCT_OPS)
		return "a struct_ops value depends on the layout of the kernel's type";
	if (map->pin_path)
		return "a loader can neither make nor reuse its pin";
	if (map->exclusive_program)
		return "the hash of its exclusive program is not known until the loader runs";
	if (map->definition.type == BPF_MAP_TYPE_ARENA && map->memory &&
	    !all_zero(map->memory, description->contents_size))
		return "a loader cannot write the initial values of an arena's globals";
	return NULL;
}

static const char *obstacle_of_program(const struct bpf_program *program)
{
	if (program->target.program_fd || program->target.btf_fd)
		return "its target is a descriptor, which means nothing in another process";
	return NULL;
}

static cold_path int refuse(struct diag *diag, const char *kind, const char *name,
			    const char *obstacle)
{
	diag_fail(diag, -ENOTSUP, "%s '%s' cannot be in a light skeleton: %s", kind, name,
		  obstacle);
	return diag_hint(diag, "use an ordinary skeleton");
}

static int check_count(struct diag *diag, const char *kind, uint64_t count, size_t limit)
{
	if (count <= limit)
		return 0;
	diag_fail(diag, -E2BIG,
		  "too many %s for a light skeleton: it has %llu, and the limit is %zu", kind,
		  (unsigned long long)count, limit);
	return diag_hint(diag, "split the object, or use an ordinary skeleton");
}

int check_generable(const struct bpf_object *object, struct diag *diag)
{
	const struct bpf_program *left_out = NULL;
	size_t programs = 0;
	uint64_t bytes = 0;

	object_for_each_map(map, object) {
		const char *obstacle = map->autocreate ? obstacle_of_map(map) : NULL;

		if (obstacle)
			return refuse(diag, "map", map->name, obstacle);
		if (map->autocreate && map_holds_globals(map))
			bytes += map->definition.value_size;
	}
	vector_for_each(program, &object->programs) {
		const char *obstacle = program->autoload ? obstacle_of_program(program) : NULL;

		if (obstacle)
			return refuse(diag, "prog", program->name, obstacle);
		/*
		 * bpftool gives every program a slot in the context, but the loader fills the slots
		 * in order with only the programs that it loads.
		 */
		if (program->autoload && left_out)
			return diag_fail(
				diag, -ENOTSUP,
				"prog '%s' cannot be in a light skeleton: it is not loaded, so it would get the descriptor of '%s'; define it last",
				left_out->name, program->name);
		if (!program->autoload && program->function->on_request)
			left_out = program;
		programs += program->autoload;
	}
	if (check_count(diag, "maps", object->maps.count, LOADER_MAX_MAPS) ||
	    check_count(diag, "bytes of variables", bytes, DATA_LIMIT - 1) ||
	    check_count(diag, "programs", programs, LOADER_MAX_PROGRAMS) ||
	    check_count(diag, "externs", object->description.externs.count, LOADER_MAX_EXTERNS))
		return diag->code;
	return 0;
}

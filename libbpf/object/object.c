/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Creates and closes a bpf_object, and has its getters and the public functions that find its
 * programs and maps. open.c fills the object in.
 */
#include "object/object.h"

#include "base/text.h"
#include "btf/types.h"
#include "kernel/version.h"

struct bpf_object *object_new(const char *name)
{
	struct bpf_object *object = calloc(1, sizeof(*object));

	if (object) {
		text_copy(object->name, sizeof(object->name), name);
		object->features.token_fd = -1;
	}
	return object;
}

void object_unload(struct bpf_object *object)
{
	vector_for_each(program, &object->programs)
		program_unload(program);
	object_for_each_map(map, object)
		close_fd(&map->fd);
}

void bpf_object__close(struct bpf_object *obj)
{
	int saved = errno;

	if (is_null_or_error(obj))
		return;
	for (enum extension_owner owner = 0; owner < EXTENSION_OWNERS; owner++)
		object_drop_extension(obj, owner);
	vector_for_each(program, &obj->programs)
		program_release(program);
	object_for_each_map(map, obj)
		map_release(map);
	close_fd(&obj->features.token_fd);
	vector_free(&obj->maps);
	name_table_free(&obj->program_names);
	name_table_free(&obj->map_names);
	arena_free(&obj->arena);
	description_free(&obj->description);
	free(obj);
	errno = saved;
}

void object_drop_extension(struct bpf_object *object, enum extension_owner owner)
{
	struct extension extension = object->extensions[owner];

	object->extensions[owner] = (struct extension){};
	if (extension.destroy)
		extension.destroy(extension.state);
}

const char *bpf_object__name(const struct bpf_object *obj)
{
	return obj ? obj->name : null_with_errno(-EINVAL);
}

unsigned int bpf_object__kversion(const struct bpf_object *obj)
{
	if (!obj)
		return 0;
	return obj->has_kernel_version ? obj->kernel_version : kernel_version();
}

int bpf_object__set_kversion(struct bpf_object *obj, __u32 kern_version)
{
	if (obj->state == OBJECT_LOADED)
		return report_failure(
			-EINVAL, "object '%s' is loaded: set its kernel version before", obj->name);
	obj->has_kernel_version = true;
	obj->kernel_version = kern_version;
	return 0;
}

struct btf *bpf_object__btf(const struct bpf_object *obj)
{
	return obj ? obj->description.btf : NULL;
}

int object_btf_fd(const struct bpf_object *object)
{
	return object->description.btf ? object->description.btf->fd : -1;
}

int bpf_object__btf_fd(const struct bpf_object *obj)
{
	return object_btf_fd(obj);
}

int bpf_object__token_fd(const struct bpf_object *obj)
{
	return obj->features.token_fd;
}

struct bpf_program *object_program_of(const struct bpf_object *object, uint32_t function)
{
	const struct function *wanted = &object->description.functions.items[function];
	struct bpf_program *programs = object->programs.items;
	size_t at = PARTITION_POINT(i, object->programs.count, programs[i].function < wanted);

	return at < object->programs.count && programs[at].function == wanted ? &programs[at]
									      : NULL;
}

/* With a NULL `from`, returns the first program or the last. */
static struct bpf_program *step_programs(const struct bpf_object *object,
					 const struct bpf_program *from, int step)
{
	size_t index;

	if (!object || (from && from->object != object)) {
		report_failure(-EINVAL, "cannot walk programs: the program is not of that object");
		return NULL;
	}
	if (from)
		index = from - object->programs.items + step;
	else
		index = step > 0 ? 0 : object->programs.count - 1;
	return index < object->programs.count ? &object->programs.items[index] : NULL;
}

struct bpf_program *bpf_object__next_program(const struct bpf_object *obj, struct bpf_program *prog)
{
	return step_programs(obj, prog, 1);
}

struct bpf_program *bpf_object__prev_program(const struct bpf_object *obj, struct bpf_program *prog)
{
	return step_programs(obj, prog, -1);
}

struct bpf_program *bpf_object__find_program_by_name(const struct bpf_object *obj, const char *name)
{
	const uint32_t *index;

	if (!obj || !name)
		return null_with_errno(-EINVAL);
	index = name_table_find(&obj->program_names, name);
	if (index)
		return &obj->programs.items[*index];
	vector_for_each(program, &obj->programs)
		if (text_equal(program->name, name))
			return program;
	return null_with_errno(-ENOENT);
}

/* Hidden maps come after the description's. */
static struct bpf_map *visible_map_at(const struct bpf_object *object, size_t index)
{
	return index < object->description.maps.count ? object_map_at(object, index) : NULL;
}

static struct bpf_map *step_maps(const struct bpf_object *object, const struct bpf_map *from,
				 int step)
{
	if (!object)
		return null_with_errno(-EINVAL);
	if (!from)
		return visible_map_at(object, step > 0 ? 0 : object->description.maps.count - 1);
	if (from->object != object || from->index == NO_INDEX) {
		report_failure(-EINVAL, "cannot walk maps: '%s' is not a map of object '%s'",
			       from->name, object->name);
		return NULL;
	}
	return visible_map_at(object, (size_t)from->index + step);
}

struct bpf_map *bpf_object__next_map(const struct bpf_object *obj, const struct bpf_map *map)
{
	return step_maps(obj, map, 1);
}

struct bpf_map *bpf_object__prev_map(const struct bpf_object *obj, const struct bpf_map *map)
{
	return step_maps(obj, map, -1);
}

static bool map_is_named(const struct bpf_map *map, const char *name)
{
	if (name[0] == '.')
		return map_holds_globals(map) && text_equal(map->description->name, name);
	return text_equal(bpf_map__name(map), name);
}

struct bpf_map *bpf_object__find_map_by_name(const struct bpf_object *obj, const char *name)
{
	const uint32_t *index;
	struct bpf_map *map;

	if (!obj || !name)
		return null_with_errno(-EINVAL);
	/* The index may be stale, because a reused map takes the name that it has in the kernel. */
	index = name_table_find(&obj->map_names, name);
	if (index && map_is_named(obj->maps.items[*index], name))
		return obj->maps.items[*index];
	for (size_t i = 0; (map = visible_map_at(obj, i)); i++)
		if (map_is_named(map, name))
			return map;
	return null_with_errno(-ENOENT);
}

int bpf_object__find_map_fd_by_name(const struct bpf_object *obj, const char *name)
{
	return bpf_map__fd(bpf_object__find_map_by_name(obj, name));
}

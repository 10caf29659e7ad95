/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Pins a program, or all of an object's maps or programs. If one pin fails, the others are undone.
 */
#include "base/text.h"
#include "object/object.h"
#include "object/pin.h"

static int pin_program(struct bpf_program *program, const char *path, bool pin, struct diag *diag)
{
	if (program_fd(program) < 0)
		diag_fail(diag, -EINVAL, "cannot %s it: it is not loaded", pin ? "pin" : "unpin");
	else if ((pin ? pin_create(program_fd(program), path, diag) : pin_remove(path, diag)) == 0)
		return 0;
	return diag_within(diag, "prog '%s'", program->name);
}

int bpf_program__pin(struct bpf_program *prog, const char *path)
{
	DIAG(diag);

	return diag_result(&diag, pin_program(prog, path, true, &diag));
}

int bpf_program__unpin(struct bpf_program *prog, const char *path)
{
	DIAG(diag);

	return diag_result(&diag, pin_program(prog, path, false, &diag));
}

static int pin_program_in(struct bpf_program *program, const char *folder, bool pin,
			  struct diag *diag)
{
	char path[PATH_MAX];

	if (!folder)
		return diag_fail(diag, -EINVAL, "no folder for the programs' pins");
	return pin_path_join(path, folder, program->name, diag)
		       ?: pin_program(program, path, pin, diag);
}

/* A NULL folder means the map's own path, if it has one. */
static int pin_map_in(struct bpf_map *map, const char *folder, bool pin, struct diag *diag)
{
	char path[PATH_MAX], name[NAME_MAX + 2];
	int err = 0;

	if (!map->autocreate || (!folder && !map->pin_path))
		return 0;
	if (folder) {
		/* A BPF file system allows no dot in a name. */
		text_copy(name, sizeof(name), bpf_map__name(map));
		for (char *dot = name; (dot = strchr(dot, '.'));)
			*dot = '_';
		err = pin_path_join(path, folder, name, diag);
	}
	if (err || (pin ? map_pin : map_unpin)(map, folder ? path : NULL, diag))
		return diag_within(diag, "map '%s'", bpf_map__name(map));
	return 0;
}

/* The pins that one call has made. They are removed again unless the whole call succeeds. */
struct transaction {
	struct bpf_object *object;
	const char *folder;
	struct made_pin {
		struct bpf_map *map;
		bool had_path;
	} * maps;
	size_t map_count, program_count;
	bool done;
};

static void transaction_end(struct transaction *transaction)
{
	DIAG(ignored);

	for (size_t i = 0; !transaction->done && i < transaction->map_count; i++) {
		struct made_pin *made = &transaction->maps[i];

		map_unpin(made->map, NULL, &ignored);
		if (!made->had_path)
			free(take(made->map->pin_path));
	}
	for (size_t i = 0; !transaction->done && i < transaction->program_count; i++)
		pin_program_in(&transaction->object->programs.items[i], transaction->folder, false,
			       &ignored);
	free(transaction->maps);
}

static int pin_maps(struct transaction *transaction, struct diag *diag)
{
	struct bpf_object *object = transaction->object;
	struct bpf_map *map;

	transaction->maps = calloc(object->maps.count + 1, sizeof(*transaction->maps));
	if (!transaction->maps)
		return diag_no_memory(diag);
	bpf_object__for_each_map(map, object) {
		struct made_pin made = { map, .had_path = map->pin_path != NULL };
		bool was_pinned = map->pinned;

		if (pin_map_in(map, transaction->folder, true, diag))
			return diag->code;
		if (map->pinned && !was_pinned)
			transaction->maps[transaction->map_count++] = made;
	}
	return 0;
}

static int pin_programs(struct transaction *transaction, struct diag *diag)
{
	vector_for_each(program, &transaction->object->programs) {
		if (pin_program_in(program, transaction->folder, true, diag))
			return diag->code;
		transaction->program_count++;
	}
	return 0;
}

enum pinned_parts { MAPS = 1 << 0, PROGRAMS = 1 << 1 };

static int pin_parts(struct bpf_object *object, const char *folder, unsigned int parts,
		     struct diag *diag)
{
	scoped(transaction_end) struct transaction transaction = { .object = object,
								   .folder = folder };

	if (!object || object->state < (parts & PROGRAMS ? OBJECT_LOADED : OBJECT_PREPARED))
		return diag_fail(diag, -ENOENT, "nothing to pin: load the object first");
	if (((parts & MAPS) && pin_maps(&transaction, diag)) ||
	    ((parts & PROGRAMS) && pin_programs(&transaction, diag)))
		return diag->code;
	transaction.done = true;
	return 0;
}

static int unpin_parts(struct bpf_object *object, const char *folder, unsigned int parts,
		       struct diag *diag)
{
	struct bpf_map *map;

	if (!object)
		return diag_fail(diag, -ENOENT, "nothing to unpin: the object is NULL");
	vector_for_each(program, &object->programs)
		if ((parts & PROGRAMS) && pin_program_in(program, folder, false, diag))
			return diag->code;
	bpf_object__for_each_map(map, object)
		if ((parts & MAPS) && pin_map_in(map, folder, false, diag))
			return diag->code;
	return 0;
}

int bpf_object__pin_maps(struct bpf_object *obj, const char *path)
{
	DIAG(diag);

	return diag_result(&diag, pin_parts(obj, path, MAPS, &diag));
}

int bpf_object__pin_programs(struct bpf_object *obj, const char *path)
{
	DIAG(diag);

	return diag_result(&diag, pin_parts(obj, path, PROGRAMS, &diag));
}

int bpf_object__pin(struct bpf_object *object, const char *path)
{
	DIAG(diag);

	return diag_result(&diag, pin_parts(object, path, MAPS | PROGRAMS, &diag));
}

int bpf_object__unpin_maps(struct bpf_object *obj, const char *path)
{
	DIAG(diag);

	return diag_result(&diag, unpin_parts(obj, path, MAPS, &diag));
}

int bpf_object__unpin_programs(struct bpf_object *obj, const char *path)
{
	DIAG(diag);

	return diag_result(&diag, unpin_parts(obj, path, PROGRAMS, &diag));
}

int bpf_object__unpin(struct bpf_object *object, const char *path)
{
	DIAG(diag);

	return diag_result(&diag, unpin_parts(object, path, MAPS | PROGRAMS, &diag));
}

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * bpf_object__open() and its variants. They have parse/ describe the file, and then make a handle
 * for each of its programs and maps.
 */
#include "object/object.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

#include "base/log.h"
#include "base/options.h"
#include "base/suggest.h"
#include "base/text.h"
#include "elf/reader.h"
#include "kernel/names.h"
#include "object/pin.h"

/* With no more names than this, a linear search is as fast as a hash table. */
enum { INDEX_THRESHOLD = 16 };

static int keep_path(struct bpf_object *object, const char **kept, const char *path,
		     const char *option, struct diag *diag)
{
	if (!path)
		return 0;
	if (strlen(path) >= PATH_MAX)
		return diag_fail(diag, -ENAMETOOLONG, "bad options: %s is too long", option);
	*kept = arena_strdup(&object->arena, path);
	return *kept ? 0 : diag_no_memory(diag);
}

static int keep_options(struct bpf_object *object, const struct bpf_object_open_opts *options,
			struct diag *diag)
{
	const char *token_path = options->bpf_token_path ?: getenv("LIBBPF_BPF_TOKEN_PATH");

	if (log_settings_set_buffer(&object->log, options->kernel_log_buf, options->kernel_log_size,
				    diag))
		return diag->code;
	object->log.level = options->kernel_log_level;
	object->has_kernel_version = object->description.has_kernel_version;
	object->kernel_version = object->description.kernel_version;
	if (options->kconfig) {
		object->kconfig = arena_strdup(&object->arena, options->kconfig);
		if (!object->kconfig)
			return diag_no_memory(diag);
	}
	return keep_path(object, &object->token_path, token_path, "bpf_token_path", diag)
		       ?: keep_path(object, &object->btf_custom_path, options->btf_custom_path,
				    "btf_custom_path", diag);
}

static void classify_program(struct bpf_program *program)
{
	struct section_match match = section_match(program->section_name);

	program->kind = match.kind;
	program->handler = match.handler;
	program->type = match.program_type;
	program->expected_attach_type = match.attach_type;
	program->flags = program_section_flags(program);
	if (!match.kind && !match.handler.id && plugin.claims(program->section_name)) {
		program->claim = CLAIMED_BY_SECTION;
		program->type = BPF_PROG_TYPE_KPROBE;
	}
}

static int make_programs(struct bpf_object *object)
{
	size_t count = 0;

	vector_for_each(function, &object->description.functions)
		count += function->is_program;
	object->programs.items = arena_new(&object->arena, struct bpf_program, count);
	if (!object->programs.items)
		return -ENOMEM;
	vector_for_each(function, &object->description.functions) {
		struct bpf_program *program = &object->programs.items[object->programs.count];

		if (!function->is_program)
			continue;
		*program = (struct bpf_program){
			.object = object,
			.function = function,
			.name = function->name,
			.section_name = function->section_name,
			.autoload = !function->on_request,
			.autoattach = true,
			.log.level = object->log.level,
			.body = function->insns,
			.body_count = function->insn_count,
		};
		if (program_set_variants(program, 1) ||
		    (count > INDEX_THRESHOLD &&
		     name_table_add(&object->program_names, program->name, object->programs.count)))
			return -ENOMEM;
		classify_program(program);
		object->programs.count++;
	}
	return 0;
}

/*
 * A data map's name is as much of the object's name as fits, followed by the section's. Skeletons
 * have these names compiled in. At least seven characters are kept for the section, so that .data,
 * .bss and .rodata get the same prefix.
 */
static const char *data_map_name(struct bpf_object *object, const char *section)
{
	size_t room = BPF_OBJ_NAME_LEN - 1, reserved = MAX(strlen(section), strlen(".rodata"));
	bool stands_alone = strchr(section + 1, '.') || text_equal(section, ".percpu");
	int prefix = reserved >= room || stands_alone ? 0 : (int)(room - reserved);
	char name[BPF_OBJ_NAME_LEN];

	text_copy_n(name, sizeof(name), object->name, prefix);
	text_copy(name + strlen(name), sizeof(name) - strlen(name), section);
	for (char *c = name; *c; c++)
		if (!(isascii(*c) && isalnum(*c)) && *c != '.')
			*c = '_';
	return arena_strdup(&object->arena, name);
}

static struct bpf_map *new_map(struct bpf_object *object, const struct map_description *description,
			       const char *name, const struct map_definition *definition)
{
	struct bpf_map *map = name ? arena_new(&object->arena, struct bpf_map, 1) : NULL;

	if (map)
		*map = (struct bpf_map){
			.object = object,
			.description = description,
			.index = NO_INDEX,
			.name = name,
			.definition = *definition,
			.autocreate = !description->on_request,
			.autoattach = description->origin == MAP_STRUCT_OPS,
			.inner_fd = -1,
			.fd = -1,
		};
	return map;
}

static struct bpf_map *add_map(struct bpf_object *object, struct bpf_map *map)
{
	if (!map || vector_push(&object->maps, map))
		return NULL;
	map->index = object->maps.count - 1;
	return map;
}

/* The description of hidden maps and inner templates, which have none in the file. */
static const struct map_description undescribed = { .name = "", .origin = MAP_HIDDEN };

struct bpf_map *object_add_hidden_map(struct bpf_object *object, const char *name,
				      const struct map_definition *definition)
{
	return add_map(object, new_map(object, &undescribed, arena_strdup(&object->arena, name),
				       definition));
}

/*
 * Makes the struct_ops value that callers edit, with a program's handle in each function pointer.
 */
static int make_shadow(struct bpf_map *map)
{
	const struct map_description *description = map->description;
	char *shadow = arena_alloc(&map->object->arena, description->contents_size, 1);

	if (!shadow)
		return -ENOMEM;
	if (description->contents)
		memcpy(shadow, description->contents, description->contents_size);
	vector_for_each(slot, &description->slots) {
		void *program = object_program_of(map->object, slot->target);

		memcpy(shadow + slot->index, &program, sizeof(program));
	}
	map->memory = shadow;
	return 0;
}

static int make_map(struct bpf_object *object, const struct map_description *description)
{
	bool is_section = description->origin == MAP_DATA || description->origin == MAP_KCONFIG;
	const char *name =
		is_section ? data_map_name(object, description->name) : description->name;
	struct bpf_map *map =
		add_map(object, new_map(object, description, name, &description->definition));

	if (!map)
		return -ENOMEM;
	if (description->inner) {
		name = arena_printf(&object->arena, "%s.inner", map->name);
		map->inner = new_map(object, &undescribed, name, description->inner);
		if (!map->inner)
			return -ENOMEM;
		/* The template is created along with its outer map, never by itself. */
		map->inner->autocreate = false;
	}
	if (object->description.maps.count > INDEX_THRESHOLD &&
	    name_table_add(&object->map_names, bpf_map__name(map), map->index))
		return -ENOMEM;
	return description->origin == MAP_STRUCT_OPS ? make_shadow(map) : 0;
}

static int run_setup_handlers(struct bpf_object *object, struct diag *diag)
{
	vector_for_each(program, &object->programs) {
		const struct section_handler *handler = &program->handler;
		int err = handler->setup ? handler->setup(program, handler->cookie) : 0;

		if (err < 0)
			return diag_system(diag, err, "the setup handler of program '%s' failed",
					   program->name);
	}
	return 0;
}

int object_make_handles(struct bpf_object *object, const struct bpf_object_open_opts *options,
			struct diag *diag)
{
	if (keep_options(object, options, diag))
		return diag->code;
	if (make_programs(object))
		return diag_no_memory(diag);
	vector_for_each(description, &object->description.maps)
		if (make_map(object, description))
			return diag_no_memory(diag);
	object_for_each_map(map, object)
		if (map->definition.pinning == PINNING_BY_NAME &&
		    map_pin_by_name(map, options->pin_root_path, diag))
			return diag_within(diag, "map '%s'", map->name);
	return run_setup_handlers(object, diag);
}

/* Suggests the helper that an undefined bpf_* function may be a misspelling of. */
static cold_path int suggest_helper(const char *name, struct diag *diag)
{
	struct suggestion suggestion = suggestion_for(name);

	for (uint32_t id = 1; helper_name(id).name; id++) {
		if (text_equal(helper_name(id).name, name))
			return diag->code;
		suggestion_consider(&suggestion, helper_name(id).name);
	}
	return diag_suggest(diag, &suggestion);
}

static int parse(struct description *description, const struct elf_file *file, bool relaxed_maps,
		 struct diag *diag)
{
	int err = description_parse(description, file, relaxed_maps, diag);

	return description->undefined_helper ? suggest_helper(description->undefined_helper, diag)
					     : err;
}

/* Closes the file before making the handles, so that both never take up memory at once. */
static int open_elf(struct elf_file *file, const char *path, const char *name,
		    const struct bpf_object_open_opts *options, struct bpf_object **result,
		    struct diag *diag)
{
	auto_object struct bpf_object *object = object_new(options->object_name ?: name);

	if (object && path)
		object->path = arena_strdup(&object->arena, path);
	if (!object || (path && !object->path))
		return diag_no_memory(diag);
	if (parse(&object->description, file, options->relaxed_maps, diag))
		return diag->code;
	elf_file_close(file);
	if (object_make_handles(object, options, diag))
		return diag->code;
	log_debug("object '%s': opened; programs %zu, maps %zu, externs %zu, CO-RE relocations %zu",
		  path ?: object->name, object->programs.count, object->description.maps.count,
		  object->description.externs.count, object->description.co_re.count);
	*result = take(object);
	return 0;
}

int object_open_memory(const void *image, size_t size, const struct bpf_object_open_opts *options,
		       struct bpf_object **result, struct diag *diag)
{
	scoped(elf_file_close) struct elf_file file = {};
	char name[2 * sizeof("0123456789abcdef")] = "";

	if (!image || !size)
		return diag_fail(diag, -EINVAL, "cannot open an object: the buffer is empty");
	if (!options->object_name)
		snprintf(name, sizeof(name), "%lx-%zx", (unsigned long)image, size);
	if (elf_file_open_memory(&file, image, size, diag) ||
	    open_elf(&file, NULL, name, options, result, diag))
		return diag_within(diag, "object '%s'", options->object_name ?: name);
	return 0;
}

static int open_path(const char *path, const struct bpf_object_open_opts *options,
		     struct bpf_object **result, struct diag *diag)
{
	scoped(elf_file_close) struct elf_file file = {};
	char name[BPF_OBJ_NAME_LEN];
	const char *slash;

	if (!path)
		return diag_fail(diag, -EINVAL, "cannot open an object: the path is NULL");
	slash = strrchr(path, '/');
	text_copy(name, sizeof(name), slash ? slash + 1 : path);
	name[strcspn(name, ".")] = '\0';
	if (elf_file_open_or_pipe(&file, path, diag) ||
	    open_elf(&file, path, name, options, result, diag))
		return diag_within(diag, "object '%s'", path);
	return 0;
}

struct bpf_object *bpf_object__open_file(const char *path, const struct bpf_object_open_opts *opts)
{
	struct bpf_object_open_opts options;
	struct bpf_object *object = NULL;
	DIAG(diag);

	if (options_read(&options, opts, bpf_token_path, &diag) ||
	    open_path(path, &options, &object, &diag))
		return diag_report_null(&diag);
	return object;
}

struct bpf_object *bpf_object__open(const char *path)
{
	return bpf_object__open_file(path, NULL);
}

struct bpf_object *bpf_object__open_mem(const void *obj_buf, size_t obj_buf_sz,
					const struct bpf_object_open_opts *opts)
{
	struct bpf_object_open_opts options;
	struct bpf_object *object = NULL;
	DIAG(diag);

	if (options_read(&options, opts, bpf_token_path, &diag) ||
	    object_open_memory(obj_buf, obj_buf_sz, &options, &object, &diag))
		return diag_report_null(&diag);
	return object;
}

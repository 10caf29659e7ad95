/* SPDX-License-Identifier: BSD-2-Clause */
/* The recording backend. Its descriptors are real, of /dev/null, so that leaks show. */
#include "support/recording.h"

#include <fcntl.h>

#include "base/text.h"
#include "btf/open.h"
#include "harness/test.h"
#include "load/load.h"

static struct recording *recording_of(struct backend *backend)
{
	return CONTAINER_OF(backend, struct recording, backend);
}

/*
 * A copy of data that a record points to. It does not come from the library's allocators, which
 * sweeps make fail.
 */
struct recorded_copy {
	struct recorded_copy *next;
	uint64_t bytes[];
};

static void *kept_copy(struct backend *backend, const void *bytes, size_t size)
{
	struct recording *recording = recording_of(backend);
	struct recorded_copy *copy;

	if (!bytes)
		return NULL;
	copy = malloc(sizeof(*copy) + size);
	if (!copy)
		fail_test("no memory to record %zu bytes", size);
	copy->next = recording->copies;
	recording->copies = copy;
	return memcpy(copy->bytes, bytes, size);
}

static const char *kept_name(struct backend *backend, const char *name)
{
	return kept_copy(backend, name, strlen(name) + 1);
}

static int new_descriptor(void)
{
	int fd = open("/dev/null", O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		fail_test("cannot open /dev/null: %m");
	return fd;
}

static int has_feature(struct backend *backend, enum kernel_feature feature,
		       struct diag *diag maybe_unused)
{
	recording_of(backend)->asked[feature] = true;
	return !recording_of(backend)->lacks[feature];
}

static int for_each_symbol(struct backend *backend, kernel_symbol_visitor visit, void *context,
			   struct diag *diag)
{
	return kallsyms_for_each(recording_of(backend)->kallsyms_path ?: "/dev/null", visit,
				 context, diag);
}

static int for_each_config(struct backend *backend, config_visitor visit, void *context,
			   struct diag *diag)
{
	const char *config = recording_of(backend)->config;

	return config ? config_for_each_in_text(config, visit, context, diag)
		      : diag_fail(diag, -ENOENT, "the recording has no configuration");
}

static int record_btf(struct backend *backend, struct btf *btf,
		      struct bpf_btf_load_opts *options maybe_unused, int *fd)
{
	struct recording *recording = recording_of(backend);
	DIAG(diag);
	int err = recording->btf_error;

	if (!err) {
		btf__free(take(recording->btf));
		err = btf_clone(btf, &recording->btf, &diag);
	}
	if (!err)
		*fd = new_descriptor();
	return err;
}

static int record_map(struct backend *backend, struct bpf_map *map,
		      const struct bpf_map_create_opts *options)
{
	struct recording *recording = recording_of(backend);
	struct recorded_map *recorded;

	if (recording->map_error)
		return recording->map_error;
	if (recording->typed_map_error && options->btf_value_type_id)
		return recording->typed_map_error;
	recorded = vector_extend(&recording->maps, 1);
	if (!recorded)
		return -ENOMEM;
	map->fd = new_descriptor();
	*recorded = (struct recorded_map){ kept_name(backend, map->name), map->definition, *options,
					   .fd = map->fd };
	recorded->options.excl_prog_hash =
		kept_copy(backend, options->excl_prog_hash, options->excl_prog_hash_size);
	return 0;
}

static int record_program(struct backend *backend, const struct bpf_program *program,
			  struct variant *variant, struct bpf_prog_load_opts *options)
{
	struct recording *recording = recording_of(backend);
	size_t count = variant->code.insns.count;
	struct recorded_program *recorded;

	recording->program_attempts++;
	if (options->log_level && recording->verifier_log)
		text_copy(options->log_buf, options->log_size, recording->verifier_log);
	if (recording->program_error)
		return recording->program_error;
	recorded = vector_extend(&recording->programs, 1);
	if (!recorded)
		return -ENOMEM;
	variant->fd = new_descriptor();
	*recorded = (struct recorded_program){
		.name = kept_name(backend, program->name),
		.type = program->type,
		.insns = kept_copy(backend, variant->code.insns.items,
				   count * sizeof(struct bpf_insn)),
		.insn_count = count,
		.options = *options,
		.fd = variant->fd,
	};
	recorded->options.func_info =
		kept_copy(backend, options->func_info,
			  (size_t)options->func_info_cnt * options->func_info_rec_size);
	recorded->options.line_info =
		kept_copy(backend, options->line_info,
			  (size_t)options->line_info_cnt * options->line_info_rec_size);
	return 0;
}

/*
 * Finds the latest map with that descriptor, because an inner map template's descriptor is soon
 * reused.
 */
static struct recorded_map *record_of(struct backend *backend, const struct bpf_map *map)
{
	struct recording *recording = recording_of(backend);

	for (size_t i = recording->maps.count; i--;)
		if (recording->maps.items[i].fd == map->fd)
			return &recording->maps.items[i];
	fail_test("map '%s' is used before it is created", map->name);
}

static int set_element(struct backend *backend, const struct bpf_map *map, uint32_t key,
		       const void *value)
{
	struct recorded_map *recorded = record_of(backend, map);
	size_t size = MIN(map->definition.value_size, RECORDED_VALUE_LIMIT);

	if (recorded->frozen)
		fail_test("map '%s' is written after it was frozen", map->name);
	return vector_push(&recorded->elements,
			   (struct recorded_element){ key, kept_copy(backend, value, size) });
}

static int set_inner_map(struct backend *backend, const struct bpf_map *map, uint32_t key,
			 const struct bpf_map *inner)
{
	return set_element(backend, map, key, &inner->fd);
}

static int freeze(struct backend *backend, const struct bpf_map *map)
{
	record_of(backend, map)->frozen = true;
	return 0;
}

static int bind_map(struct backend *backend, int program_fd, const struct bpf_map *map)
{
	vector_for_each(program, &recording_of(backend)->programs)
		if (program->fd == program_fd)
			return vector_push(&program->bound_maps, kept_name(backend, map->name));
	fail_test("map '%s' is bound to no program", map->name);
}

void recording_release(struct recording *recording)
{
	while (recording->copies) {
		struct recorded_copy *copy = recording->copies;

		recording->copies = copy->next;
		free(copy);
	}
	vector_for_each(map, &recording->maps)
		vector_free(&map->elements);
	vector_for_each(program, &recording->programs)
		vector_free(&program->bound_maps);
	vector_free(&recording->maps);
	vector_free(&recording->programs);
	btf__free(take(recording->btf));
}

int recording_start(struct recording *recording, struct bpf_object *object)
{
	static const struct backend_operations operations = {
		.has_feature = has_feature,
		.for_each_symbol = for_each_symbol,
		.for_each_config = for_each_config,
		.load_btf = record_btf,
		.create_map = record_map,
		.load_program = record_program,
		.set_element = set_element,
		.set_inner_map = set_inner_map,
		.freeze = freeze,
		.bind_map = bind_map,
	};
	DIAG(diag);

	recording->backend.operations = &operations;
	return load_use_backend(object, &recording->backend, &diag);
}

static void release_at_end(void *recording)
{
	recording_release(recording);
}

struct recording *record_loading(struct bpf_object *object)
{
	/*
	 * The recordings are static, because an object that was only prepared uses its backend when
	 * it is closed, which may be after every other cleanup.
	 */
	static struct recording recordings[4096];
	static size_t used;
	struct recording *recording;

	ck_assert_uint_lt(used, ARRAY_SIZE(recordings));
	recording = &recordings[used++];
	at_test_end(release_at_end, recording);
	return recording_start(recording, object) ? NULL : recording;
}

const struct recorded_map *recorded_map(const struct recording *recording, const char *name)
{
	vector_for_each(map, &recording->maps)
		if (text_equal(map->name, name))
			return map;
	fail_test("map '%s' was not created", name);
}

const struct recorded_program *recorded_program(const struct recording *recording, const char *name)
{
	vector_for_each(program, &recording->programs)
		if (text_equal(program->name, name))
			return program;
	fail_test("program '%s' was not loaded", name);
}

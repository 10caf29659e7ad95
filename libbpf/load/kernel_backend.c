/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The backend for the running kernel, which every ordinary load uses. Most operations are one
 * system call. Before the first stage it gets a BPF token, or checks that this process may load
 * programs at all.
 */
#include "load/backend.h"

#include <fcntl.h>

#include "base/file.h"
#include "btf/open.h"
#include "kernel/memlock.h"
#include "kernel/privileges.h"
#include "object/map_memory.h"

#define DEFAULT_TOKEN_PATH "/sys/fs/bpf"

static struct bpf_object *object_of(struct backend *backend)
{
	return CONTAINER_OF(backend, struct kernel_backend, backend)->object;
}

static int explain_no_token(struct diag *diag, int err, const char *path)
{
	diag_fail(diag, err, "cannot get a BPF token from '%s'", path);
	if (err == -EOPNOTSUPP)
		return diag_because(diag,
				    "tokens are for user namespaces other than the initial one");
	if (err == -EINVAL)
		return diag_because(diag,
				    "it is not the root of a BPF file system, or the kernel is "
				    "older than Linux 6.9");
	if (err == -ENOENT)
		return diag_because(
			diag, "it delegates nothing; mount it with delegate_cmds and the like");
	if (is_denial(err))
		return diag_because(diag,
				    "that takes CAP_BPF in the user namespace that mounted it");
	return diag_because_system(diag);
}

/*
 * Failing to get a token is an error only if the caller named the path. An empty path turns tokens
 * off.
 */
static int get_token(struct bpf_object *object, struct diag *diag)
{
	const char *path = object->token_path ?: DEFAULT_TOKEN_PATH;
	auto_close int folder = *path ? file_open(path, O_RDONLY | O_DIRECTORY) : -1;
	int token;

	if (!*path)
		return 0;
	token = folder < 0 ? folder : bpf_token_create(folder, NULL);
	if (token >= 0)
		object->features.token_fd = token;
	if (token >= 0 || (!object->token_path && !is_shortage(token)))
		return 0;
	return folder < 0 ? diag_system(diag, token, "cannot open the token's folder '%s'", path)
			  : explain_no_token(diag, token, path);
}

/*
 * Checks that programs can be loaded at all, by running a feature probe that loads a trivial one.
 * The check is not made with a token, which may allow only other program types.
 */
static int check_access(struct bpf_object *object, struct diag *diag)
{
	int result = kernel_has(&object->features, FEATURE_MEMCG_ACCOUNTING);
	unsigned int needs = NEEDS_BPF_CALL | NEEDS_BPF;

	/* Before Linux 5.11, the user's other programs and maps may have spent RLIMIT_MEMLOCK. */
	if (result == -EPERM && memlock_applies())
		result = memlock_prepare()
				 ?: kernel_has(&object->features, FEATURE_MEMCG_ACCOUNTING);
	if (result >= 0)
		return 0;
	if (result == -ENOSYS)
		return diag_fail(diag, result,
				 "cannot load programs: this kernel was built without "
				 "CONFIG_BPF_SYSCALL, or a sandbox hides the call");
	if (!is_denial(result))
		return diag_system(diag, result, "cannot load programs");
	vector_for_each(program, &object->programs)
		if (program->autoload)
			needs |= privileges_for_program(program->type);
	diag_fail(diag, result, "not allowed to load programs");
	return diag_privileges(diag, needs);
}

static int begin(struct backend *backend maybe_unused, struct bpf_object *object, struct diag *diag)
{
	if (get_token(object, diag) || (!object_token(object) && check_access(object, diag)))
		return diag_within(diag, "object '%s'", object->name);
	return 0;
}

/* A feature that this process is not allowed to probe counts as missing. */
static int has_feature(struct backend *backend, enum kernel_feature feature, struct diag *diag)
{
	int result = kernel_check(&object_of(backend)->features, feature, diag);

	return is_denial(result) ? 0 : result;
}

static int for_each_symbol(struct backend *backend maybe_unused, kernel_symbol_visitor visit,
			   void *context, struct diag *diag)
{
	return kallsyms_for_each(KALLSYMS_PATH, visit, context, diag);
}

static int for_each_config(struct backend *backend maybe_unused, config_visitor visit,
			   void *context, struct diag *diag)
{
	return kernel_config_for_each(visit, context, diag);
}

static int keep_descriptor(int result, int *fd)
{
	if (result < 0)
		return result;
	*fd = result;
	return 0;
}

static int load_btf(struct backend *backend maybe_unused, struct btf *btf,
		    struct bpf_btf_load_opts *options, int *fd)
{
	uint32_t size;
	const void *data = btf_raw(btf, HOST_IS_BIG_ENDIAN, &size);

	return data ? keep_descriptor(bpf_btf_load(data, size, options), fd) : -ENOMEM;
}

static int create_map(struct backend *backend maybe_unused, struct bpf_map *map,
		      const struct bpf_map_create_opts *options)
{
	const struct map_definition *definition = &map->definition;

	return keep_descriptor(bpf_map_create(definition->type, map->name, definition->key_size,
					      definition->value_size, definition->max_entries,
					      options),
			       &map->fd);
}

static int load_program(struct backend *backend maybe_unused, const struct bpf_program *program,
			struct variant *variant, struct bpf_prog_load_opts *options)
{
	return keep_descriptor(bpf_prog_load(variant->type ?: program->type, program->name,
					     program->object->description.license,
					     variant->code.insns.items, variant->code.insns.count,
					     options),
			       &variant->fd);
}

/* A NULL value needs no call, because a new array is all zeros already. */
static int set_element(struct backend *backend maybe_unused, const struct bpf_map *map,
		       uint32_t key, const void *value)
{
	return value ? bpf_map_update_elem(map->fd, &key, value, map_fill_flags(map)) : 0;
}

static int set_inner_map(struct backend *backend, const struct bpf_map *map, uint32_t key,
			 const struct bpf_map *inner)
{
	return set_element(backend, map, key, &inner->fd);
}

static int freeze(struct backend *backend maybe_unused, const struct bpf_map *map)
{
	return bpf_map_freeze(map->fd);
}

static int share_memory(struct backend *backend maybe_unused, struct bpf_map *map,
			struct diag *diag)
{
	if (map_is_percpu_data(map))
		return map_seal_initial_value(map, diag);
	return map_holds_globals(map) ? map_share_memory(map, diag) : map_share_arena(map, diag);
}

static int bind_map(struct backend *backend maybe_unused, int program_fd, const struct bpf_map *map)
{
	return bpf_prog_bind_map(program_fd, map->fd, NULL);
}

void kernel_backend_init(struct kernel_backend *kernel, struct bpf_object *object)
{
	static const struct backend_operations operations = {
		.begin = begin,
		.has_feature = has_feature,
		.for_each_symbol = for_each_symbol,
		.for_each_config = for_each_config,
		.load_btf = load_btf,
		.create_map = create_map,
		.load_program = load_program,
		.set_element = set_element,
		.set_inner_map = set_inner_map,
		.freeze = freeze,
		.share_memory = share_memory,
		.bind_map = bind_map,
	};

	*kernel = (struct kernel_backend){ .backend.operations = &operations,
					   .backend.is_thread_safe = true,
					   .object = object };
}

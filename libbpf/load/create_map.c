/* SPDX-License-Identifier: BSD-2-Clause */
/* Works out a map's attributes, and tries again without its types if the kernel objects. */
#include "load/create_map.h"

#include "base/log.h"
#include "base/sha256.h"
#include "insn/insn.h"
#include "kernel/cpus.h"
#include "load/explain.h"

#define TYPE_BIT(name) (UINT64_C(1) << BPF_MAP_TYPE_##name)

/* Their keys and values are no plain memory, and the kernel takes no types for them. */
static const uint64_t untyped_maps =
	TYPE_BIT(PERF_EVENT_ARRAY) | TYPE_BIT(CGROUP_ARRAY) | TYPE_BIT(STACK_TRACE) |
	TYPE_BIT(ARRAY_OF_MAPS) | TYPE_BIT(HASH_OF_MAPS) | TYPE_BIT(DEVMAP) |
	TYPE_BIT(DEVMAP_HASH) | TYPE_BIT(CPUMAP) | TYPE_BIT(XSKMAP) | TYPE_BIT(SOCKMAP) |
	TYPE_BIT(SOCKHASH) | TYPE_BIT(QUEUE) | TYPE_BIT(STACK) | TYPE_BIT(ARENA) |
	TYPE_BIT(RINGBUF) | TYPE_BIT(USER_RINGBUF);

int count_map_cpus(struct load *load, struct bpf_map *map)
{
	enum { MOST_CPUS = 8192 }; /* that any architecture can be configured for */
	int cpus;

	if (!map || map->definition.type != BPF_MAP_TYPE_PERF_EVENT_ARRAY ||
	    map->definition.max_entries)
		return 0;
	/* A light skeleton may run on any machine, and a CPU without a slot loses its records. */
	cpus = load->backend->deferred ? MOST_CPUS : cpus_possible(load->diag);
	if (cpus > 0)
		map->definition.max_entries = cpus;
	return MIN(cpus, 0);
}

static void drop_types(struct bpf_map *map)
{
	map->definition.key_type_id = map->definition.value_type_id = 0;
}

static void set_types(const struct load *load, struct bpf_map *map,
		      struct bpf_map_create_opts *options)
{
	const struct map_definition *definition = &map->definition;

	if (definition->type < 64 && (untyped_maps >> definition->type & 1)) {
		drop_types(map);
		return;
	}
	if (!load->btf_loaded)
		return;
	options->btf_fd = MAX(object_btf_fd(load->object), 0);
	options->btf_key_type_id = definition->key_type_id;
	if (map_origin(map) != MAP_STRUCT_OPS) {
		options->btf_value_type_id = definition->value_type_id;
		return;
	}
	options->btf_vmlinux_value_type_id = map->struct_ops.kernel_type_id;
	options->value_type_btf_obj_fd = map->struct_ops.module_btf_fd;
	if (map->struct_ops.module_btf_fd)
		options->map_flags |= BPF_F_VTYPE_BTF_OBJ_FD;
}

/*
 * As the kernel will hash it: without what says which map a load refers to. A program that is not
 * enabled is hashed unrelocated, so that no program that uses the map matches, not even its twin.
 */
static int hash_program(struct load *load, const struct bpf_program *program,
			uint8_t digest[SHA256_SIZE])
{
	size_t count = bpf_program__insn_cnt(program);
	struct bpf_insn *insns =
		arena_copy(&load->arena, bpf_program__insns(program), count * sizeof(*insns));

	if (!insns)
		return diag_no_memory(load->diag);
	for (size_t i = 0; i + 1 < count; i++)
		if (insn_is_wide_load(&insns[i]) && (insns[i].src_reg == BPF_PSEUDO_MAP_FD ||
						     insns[i].src_reg == BPF_PSEUDO_MAP_VALUE))
			insns[i].imm = insns[i + 1].imm = 0;
	sha256(insns, count * sizeof(*insns), digest);
	return 0;
}

static int explain(struct load *load, const struct bpf_map *map,
		   const struct bpf_map_create_opts *options, int err)
{
	return explain_refused_map(load->diag, err, map->name, &map->definition, options,
				   load->description->btf);
}

static int submit(struct load *load, struct bpf_map *map, const struct bpf_map_create_opts *options)
{
	struct backend *backend = load->backend;
	int refusal = backend->operations->create_map(backend, map, options), err;
	struct bpf_map_create_opts untyped = *options;

	if (!refusal)
		return 0;
	if (is_shortage(refusal) || backend->deferred ||
	    (!options->btf_key_type_id && !options->btf_value_type_id))
		return explain(load, map, options, refusal);
	untyped.btf_fd = untyped.btf_key_type_id = untyped.btf_value_type_id = 0;
	err = backend->operations->create_map(backend, map, &untyped);
	if (err)
		return explain(load, map, options, err);
	if (log_enabled(LIBBPF_INFO)) {
		explain(load, map, options, refusal);
		log_info("map '%s' has lost its types, as with them %s", bpf_map__name(map),
			 diag_message(load->diag).text);
	}
	drop_types(map);
	return 0;
}

void set_map_options(const struct load *load, struct bpf_map *map,
		     struct bpf_map_create_opts *options)
{
	options->sz = sizeof(*options);
	options->token_fd = object_token(load->object);
	options->map_flags = map->definition.map_flags | (options->token_fd ? BPF_F_TOKEN_FD : 0);
	options->map_extra = map->definition.map_extra;
	options->numa_node = map->definition.numa_node;
	options->map_ifindex = map->ifindex;
	set_types(load, map, options);
}

static int create_with_template(struct load *load, struct bpf_map *map, int template_fd)
{
	LIBBPF_OPTS(bpf_map_create_opts, options, .inner_map_fd = MAX(template_fd, 0));
	uint8_t digest[SHA256_SIZE];

	set_map_options(load, map, &options);
	if (map->exclusive_program) {
		if (hash_program(load, map->exclusive_program, digest))
			return load->diag->code;
		options.excl_prog_hash = digest;
		options.excl_prog_hash_size = sizeof(digest);
	}
	return submit(load, map, &options);
}

int create_map(struct load *load, struct bpf_map *map)
{
	struct bpf_map *inner = map_type_holds_maps(map->definition.type) ? map->inner : NULL;

	if (map->fd >= 0) /* made ahead of its turn */
		return 0;
	if (inner && inner->fd < 0 && create_with_template(load, inner, -1))
		return diag_within(load->diag, "inner map");
	return create_with_template(load, map, inner ? inner->fd : map->inner_fd);
}

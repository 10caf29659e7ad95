/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The light-skeleton generator. It is a backend of the load stages (load/backend.h): instead of
 * making each system call, it adds a step that makes the call to a BPF program, the "loader".
 * <bpf/skel_internal.h> describes the loader's context, and runs it.
 */
#pragma once

#include <bpf/skel_internal.h>

#include "gen/script.h"
#include "load/backend.h"

/* Callers size the context for this many maps. */
enum { LOADER_MAX_MAPS = 64 };

/* A descriptor that the loader returns in its context if it succeeds. */
struct result {
	place descriptor;
	int16_t context_offset;
};

struct generator {
	struct backend backend;
	struct bpf_object *object;
	struct gen_loader_opts *options; /* the caller's */
	bool is_signed; /* if so, the context cannot override map sizes or initial values */

	struct script script;
	struct emitter loader; /* the finished program */

	/*
	 * The programs' fd_array. It has LOADER_MAX_MAPS slots for maps, and then one for the BTF
	 * of each extern's module.
	 */
	place fd_array;
	place btf_fd, template_fd, license;
	bool has_btf;
	place *symbols; /* for each extern, where its lookup stores the result; 0 before that */

	VECTOR(struct result) results;
	size_t program_count;
};

static inline struct generator *generator_of(struct backend *backend)
{
	return CONTAINER_OF(backend, struct generator, backend);
}

static inline place fd_array_slot(const struct generator *generator, size_t index)
{
	return generator->fd_array + index * sizeof(int);
}

/* Where the context's entry for a map starts. The programs' entries follow the last map's. */
static inline int16_t context_of_map(size_t index)
{
	return (int16_t)(sizeof(struct bpf_loader_ctx) + index * sizeof(struct bpf_map_desc));
}

/* Saves the descriptor that the last step left in r0, to be returned in the loader's context. */
static inline int keep_result(struct generator *generator, place descriptor, size_t context_offset)
{
	step_store(&generator->script, BPF_W, descriptor, BPF_REG_0);
	return script_error(&generator->script)
		       ?: vector_push(&generator->results,
				      (struct result){ descriptor, (int16_t)context_offset });
}

/* The backend's actions. */
int generate_map(struct backend *backend, struct bpf_map *map,
		 const struct bpf_map_create_opts *options);
int generate_element(struct backend *backend, const struct bpf_map *map, uint32_t key,
		     const void *value);
int generate_inner_map(struct backend *backend, const struct bpf_map *map, uint32_t key,
		       const struct bpf_map *inner);
int generate_freeze(struct backend *backend, const struct bpf_map *map);
int generate_btf(struct backend *backend, struct btf *btf, struct bpf_btf_load_opts *options,
		 int *fd);
int generate_program(struct backend *backend, const struct bpf_program *program,
		     struct variant *variant, struct bpf_prog_load_opts *options);

/* Adds steps that patch the ksyms and kfuncs of `code`, whose copy in the data is at `insns`. */
void generate_symbols(struct generator *generator, const struct linked_code *code, place insns);

/* Refuses an object that needs more than a loader can do. */
int check_generable(const struct bpf_object *object, struct diag *diag);

/* Joins the steps and the main function into `loader`, in the object's byte order. */
int assemble_loader(struct generator *generator);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The interface through which the load stages reach the kernel. kernel_backend.c implements it with
 * system calls. The light-skeleton generator (gen/), `graft check` (check/) and the tests have
 * backends of their own.
 *
 * An operation that takes a diagnostic records its own failure there. The others only return a
 * negative errno, and the stage that called them words the message.
 */
#pragma once

#include <bpf/bpf.h>

#include "kernel/config.h"
#include "kernel/features.h"
#include "kernel/kallsyms.h"
#include "kernel/types.h"
#include "object/object.h"

struct backend;

struct backend_operations {
	/* Called before the first stage, and after the last. Either may be NULL. */
	int (*begin)(struct backend *backend, struct bpf_object *object, struct diag *diag);
	int (*finish)(struct backend *backend, struct bpf_object *object, struct diag *diag);

	/* Returns 1 if the kernel has the feature, 0 if not, or a failure. */
	int (*has_feature)(struct backend *backend, enum kernel_feature feature, struct diag *diag);
	int (*for_each_symbol)(struct backend *backend, kernel_symbol_visitor visit, void *context,
			       struct diag *diag);
	int (*for_each_config)(struct backend *backend, config_visitor visit, void *context,
			       struct diag *diag);

	/*
	 * These three store the new descriptor in `*fd`, the map or the variant, unless the backend
	 * is deferred.
	 */
	int (*load_btf)(struct backend *backend, struct btf *btf, struct bpf_btf_load_opts *options,
			int *fd);
	/* The template of a map of maps is created just before that map. */
	int (*create_map)(struct backend *backend, struct bpf_map *map,
			  const struct bpf_map_create_opts *options);
	int (*load_program)(struct backend *backend, const struct bpf_program *program,
			    struct variant *variant, struct bpf_prog_load_opts *options);

	/* Writes an element of an array. A NULL value stands for zeros. */
	int (*set_element)(struct backend *backend, const struct bpf_map *map, uint32_t key,
			   const void *value);
	/* Puts `inner` in a map of maps. */
	int (*set_inner_map)(struct backend *backend, const struct bpf_map *map, uint32_t key,
			     const struct bpf_map *inner);
	int (*freeze)(struct backend *backend, const struct bpf_map *map);

	/* Maps a data map or an arena into this process's memory. May be NULL. */
	int (*share_memory)(struct backend *backend, struct bpf_map *map, struct diag *diag);
	/* Keeps a map alive as long as a program. May be NULL. */
	int (*bind_map)(struct backend *backend, int program_fd, const struct bpf_map *map);
};

struct backend {
	const struct backend_operations *operations;

	/*
	 * Set for the light-skeleton generator, whose work happens later and on another kernel.
	 * There are then no descriptors or pins, and code refers to maps by index. The backend also
	 * resolves CO-RE, ksyms and attach targets itself, from each variant's placements and
	 * references and each program's `target.name`.
	 */
	bool deferred;

	/* Several threads may be in create_map(), or in load_program(), at once. */
	bool is_thread_safe;

	/* The kernel's BTF. It is released when loading ends. */
	struct kernel_types types;
};

struct kernel_backend {
	struct backend backend;
	struct bpf_object *object;
};

void kernel_backend_init(struct kernel_backend *kernel, struct bpf_object *object);

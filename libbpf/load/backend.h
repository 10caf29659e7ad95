/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Whom the load stages talk to: the kernel, the light-skeleton generator, or a test's recorder.
 *
 * A backend answers questions and performs actions. Those that take a diagnostic word their own
 * failures; the others return a negative errno, which the stage explains.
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
	/* Before the first stage, and after the last program is loaded. Each may be NULL. */
	int (*begin)(struct backend *backend, struct bpf_object *object, struct diag *diag);
	int (*finish)(struct backend *backend, struct bpf_object *object, struct diag *diag);

	/* 1, 0 or a failure. */
	int (*has_feature)(struct backend *backend, enum kernel_feature feature, struct diag *diag);
	int (*for_each_symbol)(struct backend *backend, kernel_symbol_visitor visit, void *context,
			       struct diag *diag);
	int (*for_each_config)(struct backend *backend, config_visitor visit, void *context,
			       struct diag *diag);

	/* The three that create store the descriptor, unless the backend is deferred. */
	int (*load_btf)(struct backend *backend, struct btf *btf, struct bpf_btf_load_opts *options,
			int *fd);
	/* An inner template is created just before its outer map. */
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

	/* Lets the caller reach a data map or an arena through memory. May be NULL. */
	int (*share_memory)(struct backend *backend, struct bpf_map *map, struct diag *diag);
	/* Keeps a map alive as long as a program. May be NULL. */
	int (*bind_map)(struct backend *backend, int program_fd, const struct bpf_map *map);
};

struct backend {
	const struct backend_operations *operations;

	/*
	 * Its work happens later, on some other kernel. There are no descriptors or pins, code
	 * refers to maps by index, and CO-RE, ksyms and attach targets are left for it to resolve:
	 * see a variant's placements and references, and a program's `target.name`.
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

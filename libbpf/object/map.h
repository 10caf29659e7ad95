/* SPDX-License-Identifier: BSD-2-Clause */
/* struct bpf_map: what the caller has set for a map, and its state in the kernel. */
#pragma once

#include <bpf/libbpf.h>

#include "parse/description.h"

/* What loading works out for a struct_ops map. */
struct struct_ops_value {
	uint32_t kernel_type_id; /* of bpf_struct_ops_NAME */
	int module_btf_fd; /* 0 for vmlinux; borrowed until loading ends */
	void *bytes; /* in the kernel's layout, to be written at attach; in the object's arena */
};

struct bpf_map {
	struct bpf_object *object;
	const struct map_description *description; /* never NULL */
	uint32_t index; /* its index in the object; NO_INDEX for an inner template */
	const char *name; /* the name for the kernel, not yet cut to 15 characters */
	struct map_definition definition;
	uint32_t ifindex;
	bool autocreate, autoattach;

	struct bpf_map *inner; /* the template, until the outer map is created */
	int inner_fd; /* a template that the caller gave instead, or -1 */
	struct bpf_program *exclusive_program;

	int fd; /* -1 until created or reused */
	bool reused;
	bool has_user; /* a loaded program of the object refers to it */
	char *pin_path;
	bool pinned;
	bool pinned_by_load; /* the load made the pin, and removes it if it fails */

	/*
	 * The initial value of a data map or of an arena's globals. Once the map is created, the
	 * kernel's map is mapped here instead; see object/map_memory.h. For struct_ops, this is the
	 * "shadow" value that callers edit: it has the object's layout, and its function pointers
	 * hold `struct bpf_program *`.
	 */
	void *memory;
	size_t mapped_size; /* 0 unless `memory` is a mapping */
	/*
	 * Set once the map exists. `memory` then maps it, or is a read-only copy of the initial
	 * value, or is NULL.
	 */
	bool shared;
	uint32_t globals_offset; /* where an arena's globals lie in it, once prepared */

	struct struct_ops_value struct_ops;
};

static inline enum map_origin map_origin(const struct bpf_map *map)
{
	return map->description->origin;
}

/* Whether it holds a data section or .kconfig. */
static inline bool map_holds_globals(const struct bpf_map *map)
{
	return map_origin(map) == MAP_DATA || map_origin(map) == MAP_KCONFIG;
}

/* Whether it holds a .percpu section, of whose variables each CPU has a copy. */
static inline bool map_is_percpu_data(const struct bpf_map *map)
{
	return map_origin(map) == MAP_DATA &&
	       map->description->definition.type == BPF_MAP_TYPE_PERCPU_ARRAY;
}

/* The flags of the update that gives a new map an initial value. */
static inline uint64_t map_fill_flags(const struct bpf_map *map)
{
	return map_is_percpu_data(map) ? BPF_F_ALL_CPUS : BPF_ANY;
}

/* Whether it is .rodata or .kconfig, which are frozen once filled. */
bool map_is_constant(const struct bpf_map *map);

/* Whether the definition can no longer change, as the object is prepared or the map is reused. */
bool map_is_settled(const struct bpf_map *map);

/* For public setters. Returns 0 while the definition can change, and otherwise logs -EBUSY. */
int map_check_unsettled(const struct bpf_map *map, const char *attribute);

/* As diag_result(), with the map as the subject. */
int map_result(const struct bpf_map *map, struct diag *diag, int result);

/* Like bpf_map__reuse_fd(), but a failure is not logged and does not name the map. */
int map_reuse(struct bpf_map *map, int fd, struct diag *diag);

/* Destroys the template of a map of maps, if it has one. */
void map_drop_template(struct bpf_map *map);

/* Frees what the handle owns, including its template. */
void map_release(struct bpf_map *map);

/* SPDX-License-Identifier: BSD-2-Clause */
/* struct bpf_object: its description, the handles of its programs and maps, and its options. */
#pragma once

#include <bpf/libbpf.h>

#include "base/hash.h"
#include "kernel/features.h"
#include "object/map.h"
#include "object/program.h"
#include "parse/description.h"

/* A failed prepare or load also leads to OBJECT_LOADED, so neither can be tried twice. */
enum object_state { OBJECT_OPEN, OBJECT_PREPARED, OBJECT_LOADED };

/* The higher layers that keep state in an object. Closing it destroys their state in this order. */
enum extension_owner {
	EXTENSION_LOAD,
	EXTENSION_GENERATOR,
	EXTENSION_PLUGIN,
	EXTENSION_OUTPUT,
	EXTENSION_USDT,
	EXTENSION_OWNERS
};

struct extension {
	void *state;
	void (*destroy)(void *state);
};

struct bpf_object {
	struct description description;
	struct arena arena; /* the handles, and whatever else lasts until close */
	char name[BPF_OBJ_NAME_LEN];
	enum object_state state;
	bool abandoned; /* a prepare or a load has failed */

	struct {
		struct bpf_program *items;
		size_t count;
	} programs;
	/* The description's maps, at the same indices, and then the hidden maps. */
	VECTOR(struct bpf_map *) maps;
	struct name_table program_names, map_names; /* empty if there are only a few names */

	/* The caller's settings. */
	const char *path; /* or NULL; the file's DWARF is read only if a program is rejected */
	bool has_kernel_version; /* if false, the running kernel's version is used */
	uint32_t kernel_version;
	const char *kconfig, *btf_custom_path, *token_path; /* each may be NULL */
	struct log_settings log;

	struct feature_cache features; /* its token_fd is the object's own, or -1 */
	struct extension extensions[EXTENSION_OWNERS];
};

static inline struct bpf_map *object_map_at(const struct bpf_object *object, size_t index)
{
	return index < object->maps.count ? object->maps.items[index] : NULL;
}

/* Declares `map`, each of the object's maps in turn, hidden ones too. */
#define object_for_each_map(map, object)                                                           \
	for (struct bpf_map *map = object_map_at(object, 0); map;                                  \
	     (map) = object_map_at(object, (map)->index + 1))

DEFINE_SCOPED(object_close_at, struct bpf_object, bpf_object__close)
#define auto_object scoped(object_close_at)

/* Like bpf_object__open_mem(), but a failure is not logged. `options` is a full-size struct. */
int object_open_memory(const void *image, size_t size, const struct bpf_object_open_opts *options,
		       struct bpf_object **result, struct diag *diag);

/*
 * These build an object that comes from no file. Call object_new(), fill in the description, and
 * then call object_make_handles(). bpf_object__close() can free the object at any point.
 */
struct bpf_object *object_new(const char *name);
int object_make_handles(struct bpf_object *object, const struct bpf_object_open_opts *options,
			struct diag *diag);

/*
 * Adds a map for the library's own use, which is created and closed with the others but is not
 * shown to the caller. Returns NULL if memory ran out.
 */
struct bpf_map *object_add_hidden_map(struct bpf_object *object, const char *name,
				      const struct map_definition *definition);

/* The handle of a function that is a program, or NULL. */
struct bpf_program *object_program_of(const struct bpf_object *object, uint32_t function);

/* The descriptor of the object's BTF in the kernel, or -1. */
int object_btf_fd(const struct bpf_object *object);

/* Returns the token's descriptor in the form that <bpf/bpf.h> takes, where 0 means none. */
static inline int object_token(const struct bpf_object *object)
{
	return MAX(object->features.token_fd, 0);
}

/* Destroys that owner's state now, if there is any. */
void object_drop_extension(struct bpf_object *object, enum extension_owner owner);

/* Closes the descriptors of every map and program. */
void object_unload(struct bpf_object *object);

/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Looks up types in the kernel's BTF for one load. vmlinux's BTF may be shared by the whole
 * process. The modules' BTF is fetched only when vmlinux lacks a name. Nothing is read before the
 * first lookup.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/hash.h"
#include "btf/find.h"
#include "kernel/modules.h"

/* Room for the longest name that the kernel can have. */
enum { KERNEL_NAME_SIZE = 512 };

/* A type of the kernel. It is valid until kernel_types_release(). */
struct kernel_type {
	const struct btf *btf;
	const struct kernel_module *module; /* NULL for vmlinux */
	uint32_t id;
};

struct kernel_type_list {
	struct kernel_type *items;
	size_t count, capacity;
};

struct module_answer {
	struct kernel_type_list matches;
	bool known;
};

/* A zeroed one stands for the running kernel. Its fields are private. */
struct kernel_types {
	struct btf *vmlinux;
	bool owns_vmlinux;
	bool given; /* set by kernel_types_use(), so it may not be the running kernel's */

	struct kernel_modules modules;
	bool modules_known;

	/*
	 * Every name that was announced or looked up. The first `answered` of them have been
	 * searched for in vmlinux.
	 */
	VECTOR(struct btf_query) queries;
	/* Indexed like `queries`. It is extended when a lookup reaches the modules. */
	VECTOR(struct module_answer) module_answers;
	size_t answered;
	struct hash_table query_index;
	struct arena arena;
};

/* Makes a zeroed `*types` stand for `vmlinux`, which is borrowed, with no modules. */
void kernel_types_use(struct kernel_types *types, struct btf *vmlinux);

/*
 * Adds a module, after kernel_types_use() and before any lookup. On success `types` owns `btf` and
 * `fd`, which may be -1.
 */
int kernel_types_add_module(struct kernel_types *types, const char *name, struct btf *btf, int fd);

/* Leaves `*types` zeroed. */
void kernel_types_release(struct kernel_types *types);

/*
 * These announce a later call of kernel_types_find() and kernel_types_candidates(), respectively.
 * In unsorted BTF a lookup is a pass over all types, and one pass answers every name that has been
 * announced. Both return 0 or -ENOMEM.
 */
int kernel_types_expect(struct kernel_types *types, const char *name, unsigned int kind);
int kernel_types_expect_candidates(struct kernel_types *types, const char *name, uint32_t kinds);

/*
 * Finds the type of this BTF kind and exact name with the lowest ID, in vmlinux or else in the
 * first module that has one. `module` narrows the search to that module or to "vmlinux"; NULL does
 * not. Returns 1 if there is one, 0 if not, or a failure.
 */
int kernel_types_find(struct kernel_types *types, const char *module, const char *name,
		      unsigned int kind, struct kernel_type *found, struct diag *diag);

/*
 * Appends the types of `kinds`, a set of BTF_KINDS(), whose name is `name` once both have lost
 * their "___flavour": those of vmlinux or, if it has none, those of all modules.
 */
int kernel_types_candidates(struct kernel_types *types, const char *name, uint32_t kinds,
			    struct kernel_type_list *list, struct diag *diag);

/*
 * Finds the BTF of a module, or with NULL that of vmlinux, as a type whose ID is 0. Returns 1 if
 * there is one, 0 if not, or a failure.
 */
int kernel_types_btf_of(struct kernel_types *types, const char *module, struct kernel_type *found,
			struct diag *diag);

/*
 * For messages: offers `suggestion` the names of all types of `kinds` that start with `prefix`,
 * without that prefix. Only BTF that has already been read is searched.
 */
void kernel_types_suggest(const struct kernel_types *types, const char *prefix, uint32_t kinds,
			  struct suggestion *suggestion);

/* Whether a module of this name has BTF. Meaningful once a lookup has reached the modules. */
bool kernel_types_has_module(const struct kernel_types *types, const char *name);

/* Whether a lookup would have searched the modules, had this process been allowed to list them. */
static inline bool kernel_types_modules_hidden(const struct kernel_types *types)
{
	return types->modules.hidden;
}

/* The descriptor by which the kernel knows the type's BTF: 0 for vmlinux. */
static inline int kernel_type_btf_fd(const struct kernel_type *type)
{
	return type->module ? type->module->fd : 0;
}

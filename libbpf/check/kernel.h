/* SPDX-License-Identifier: BSD-2-Clause */
/* A kernel that is known only by its BTF, and what that tells of it. */
#pragma once

#include <bpf/graft.h>

#include "base/arena.h"
#include "load/backend.h"

/* The enums of the kernel's interface, whose values it lists in its BTF. */
enum kernel_list {
	LIST_HELPERS,
	LIST_MAP_TYPES,
	LIST_PROGRAM_TYPES,
	LIST_ATTACH_TYPES,
	LIST_COUNT
};

enum { LIST_LENGTH = 512 };

/* vmlinux or a module. */
struct kernel_part {
	const char *name;
	struct btf *btf;
	struct kept_type *kept; /* for each of its own types, once min_btf.c has any */
};

struct graft_kernel {
	VECTOR(struct kernel_part) parts; /* vmlinux first */
	bool has[LIST_COUNT][LIST_LENGTH];
	/* LINUX() values: the newest of what it has, and the oldest of what it lacks. */
	uint32_t newest_present, oldest_absent;
	struct arena arena;
};

static inline bool kernel_lists(const struct graft_kernel *kernel, enum kernel_list list,
				uint32_t value)
{
	return value < LIST_LENGTH && kernel->has[list][value];
}

/*
 * Whether it is surely older than this Linux. Distributions backport features, so one that has
 * anything as new gets the benefit of the doubt.
 */
static inline bool kernel_predates(const struct graft_kernel *kernel, uint32_t version)
{
	return kernel->newest_present < version && kernel->oldest_absent <= version;
}

/* A backend that answers from the BTF, and creates nothing. */
struct btf_backend {
	struct backend backend;
	const struct graft_kernel *kernel;
};

/* Returns 0 or a failure. The load releases its types. */
int btf_backend_init(struct btf_backend *backend, const struct graft_kernel *kernel,
		     struct diag *diag);

/* Notes which types an object's CO-RE relocations need. Returns 0 or -ENOMEM. */
int kernel_keep_types(struct graft_kernel *kernel, const struct description *description);

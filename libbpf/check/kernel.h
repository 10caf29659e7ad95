/* SPDX-License-Identifier: BSD-2-Clause */
/* A kernel that is known only by its BTF, and what that BTF reveals about its features and age. */
#pragma once

#include <bpf/graft.h>

#include "base/arena.h"
#include "load/backend.h"

/* The enums of <linux/bpf.h>. Their enumerators in the BTF show what the kernel supports. */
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
	struct kept_type *kept; /* one for each of its own types; NULL until min_btf.c keeps one */
};

struct graft_kernel {
	VECTOR(struct kernel_part) parts; /* vmlinux first */
	bool has[LIST_COUNT][LIST_LENGTH];
	/* LINUX() versions: that of the newest feature it has, and that of the oldest it lacks. */
	uint32_t newest_present, oldest_absent;
	struct arena arena;
};

static inline bool kernel_lists(const struct graft_kernel *kernel, enum kernel_list list,
				uint32_t value)
{
	return value < LIST_LENGTH && kernel->has[list][value];
}

/*
 * Whether the kernel is certainly older than this Linux version. Distributions backport features,
 * so a kernel that has any feature as new gets the benefit of the doubt.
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

/* Returns 0 or a negative errno. The load that uses the backend frees its types. */
int btf_backend_init(struct btf_backend *backend, const struct graft_kernel *kernel,
		     struct diag *diag);

/* Notes which types an object's CO-RE relocations need. Returns 0 or -ENOMEM. */
int kernel_keep_types(struct graft_kernel *kernel, const struct description *description);

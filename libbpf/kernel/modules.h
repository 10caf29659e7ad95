/* SPDX-License-Identifier: BSD-2-Clause */
/* The BTF of the kernel's loaded modules, with the descriptors by which programs refer to it. */
#pragma once

#include "btf/types.h"
#include "kernel/module_files.h"

struct kernel_module {
	char name[MODULE_NAME_SIZE];
	struct btf *btf; /* split, on top of vmlinux */
	int fd;
};

/* A vector, in the order of loading. A zeroed one is empty. */
struct kernel_modules {
	struct kernel_module *items;
	size_t count, capacity;
	bool hidden; /* listing them takes CAP_SYS_ADMIN, which this process lacks */
};

/*
 * Fills an empty list, and leaves it empty on failure. A lack of privileges is not a failure, and
 * only sets `hidden`.
 */
int kernel_modules_fetch(struct kernel_modules *modules, struct btf *vmlinux, struct diag *diag);

/* Takes ownership of `btf` and `fd` and returns 0, or returns -ENOMEM. */
int kernel_modules_add(struct kernel_modules *modules, const char *name, struct btf *btf, int fd);

void kernel_modules_release(struct kernel_modules *modules);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Making BTF handles. Each function sets `*result` only on success; btf__free() frees it. */
#pragma once

#include "base/scope.h"
#include "btf/types.h"

struct elf_file;

DEFINE_SCOPED(btf_free_at, struct btf, btf__free)
#define auto_btf scoped(btf_free_at)

/* In all of these, `base` is NULL or the BTF that the new one extends, which must outlive it. */
int btf_create(struct btf *base, struct btf **result, struct diag *diag);

/* Copies and checks raw BTF of either byte order and any alignment. */
int btf_from_bytes(const void *data, size_t size, struct btf *base, struct btf **result,
		   struct diag *diag);

/* The same without the copy: `data` is from malloc(), and is consumed even on failure. */
int btf_from_buffer(void *data, size_t size, struct btf *base, struct btf **result,
		    struct diag *diag);

/* Reads a file of raw BTF or an ELF file. A failure names the path. */
int btf_from_path(const char *path, struct btf *base, struct btf **result, struct diag *diag);

/*
 * A function that gets the `size` bytes of vmlinux's BTF faster than reading sysfs does. It returns
 * 1 if it has filled `data`, 0 if it cannot, or an error if memory or descriptors ran out.
 */
typedef int btf_shortcut(void *data, size_t size);

/*
 * Makes a new handle for the running kernel's BTF, which is mapped if possible. Only the bounds of
 * its records are checked. A kernel without BTF gives -ESRCH. `shortcut` may be NULL.
 */
int btf_from_vmlinux(btf_shortcut *shortcut, struct btf **result, struct diag *diag);

/* A writable copy that shares the original's base and has no descriptor. */
int btf_clone(const struct btf *btf, struct btf **result, struct diag *diag);

/* The heap memory that the handle holds, without its base. */
size_t btf_heap_size(const struct btf *btf);

/* The serialised form, which the handle owns until its next change. NULL if memory ran out. */
const void *btf_raw(struct btf *btf, bool big_endian, uint32_t *size);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Reads a BTF object out of the kernel. It may be a module's, or one that a process loaded. */
#pragma once

#include "btf/types.h"

/* Returns a descriptor or a negative errno. It requires CAP_SYS_ADMIN. */
int btf_object_open(uint32_t id);

/* Like btf_object_open(), but a BPF token can replace the capability. Pass 0 for no token. */
int btf_object_open_with_token(uint32_t id, int token_fd);

/* `base` is vmlinux for a module's BTF, and otherwise NULL. The descriptor stays the caller's. */
int btf_object_read(int fd, struct btf *base, struct btf **result, struct diag *diag);

/*
 * A btf_shortcut that copies vmlinux's BTF in one system call, whereas sysfs returns one page per
 * read. Returns 1 if it did, 0 if the caller must read the file, or an error if memory or
 * descriptors ran out.
 */
int btf_object_copy_vmlinux(void *data, size_t size);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading a BTF object back out of the kernel: a module's, or one that a process loaded. */
#pragma once

#include "btf/types.h"

/* Returns a descriptor or a negative errno. It takes CAP_SYS_ADMIN. */
int btf_object_open(uint32_t id);

/* The same, where a token may stand in for the capability. 0 is no token. */
int btf_object_open_with_token(uint32_t id, int token_fd);

/* `base` is vmlinux for a module's BTF, and otherwise NULL. The descriptor stays the caller's. */
int btf_object_read(int fd, struct btf *base, struct btf **result, struct diag *diag);

/* A btf_shortcut: one call copies it all, where sysfs hands out a page for each read. */
int btf_object_copy_vmlinux(void *data, size_t size);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Before Linux 5.11, BPF memory counts against RLIMIT_MEMLOCK, whose default is too small. */
#pragma once

#include <stdbool.h>

/*
 * Raises the limit, once and only on such a kernel. bpf_map_create(), bpf_prog_load() and
 * bpf_btf_load() call it. It fails only if memory or descriptors run out. A limit that cannot be
 * raised is not an error, since it may be high enough.
 */
int memlock_prepare(void);

/* Whether this kernel charges BPF memory to the limit. */
bool memlock_applies(void);

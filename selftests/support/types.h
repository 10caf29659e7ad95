/* SPDX-License-Identifier: BSD-2-Clause */
/* BTF that a test owns. */
#pragma once

#include <bpf/btf.h>

/* Returns the handle, which is freed when the test ends. Fails the test if it is NULL. */
struct btf *kept(struct btf *btf);

/* SPDX-License-Identifier: BSD-2-Clause */
/* BTF that a test owns. */
#pragma once

#include <bpf/btf.h>
#include <stdint.h>

/* Returns the handle, which is freed when the test ends. Fails the test if it is NULL. */
struct btf *kept(struct btf *btf);

/* The ID of the type with this name. Fails the test if there is none. */
uint32_t id_in(const struct btf *btf, const char *name);

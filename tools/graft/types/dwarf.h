/* SPDX-License-Identifier: BSD-2-Clause */
/* Types that only an object's DWARF has. */
#pragma once

#include <bpf/btf.h>

/*
 * Adds to `btf` each struct that a local variable of the object is or points to, unless it has one
 * of that name, and calls `found` with its ID. Without DWARF or libdw there are none.
 */
void add_types_of_locals(struct btf *btf, const char *object_path,
			 void (*found)(void *context, __u32 type_id), void *context);

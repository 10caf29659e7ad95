/* SPDX-License-Identifier: BSD-2-Clause */
/* An object's global variables. */
#pragma once

#include <bpf/libbpf.h>

#include "types/typed.h"

struct global {
	const char *name;
	struct bpf_map *map;
	struct typed value; /* its bytes are NULL if the map is not mapped into memory */
	size_t offset;
};

typedef VECTOR(struct global) global_list;

/* Appends the variables of the object's data sections, except the static variables of functions. */
void list_globals(const struct bpf_object *object, global_list *globals);

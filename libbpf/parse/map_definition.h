/* SPDX-License-Identifier: BSD-2-Clause */
/* A map's attributes, and reading them from the type of a variable in .maps. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/diag.h"

struct btf;

enum map_pinning { PINNING_NONE, PINNING_BY_NAME };

struct map_definition {
	uint32_t type;
	uint32_t key_size, value_size, max_entries;
	uint32_t map_flags, numa_node;
	uint32_t pinning;
	uint32_t key_type_id, value_type_id; /* 0 where only a size was given */
	uint64_t map_extra;
};

/* Everything that the type of a variable in .maps says. */
struct map_declaration {
	struct map_definition definition;
	struct map_definition inner;
	bool has_inner;
	bool has_values;
	uint32_t values_offset; /* of the `values` array, in bytes */
};

/*
 * Reads the definition from a variable's type. `relaxed` skips unknown fields. The caller adds the
 * map's name to any failure.
 */
int map_declaration_read(struct map_declaration *declaration, const struct btf *btf,
			 uint32_t type_id, bool relaxed, struct diag *diag);

bool map_type_holds_maps(uint32_t type);

/*
 * Rounds a ring buffer's max_entries up to a power-of-two number of pages, as the kernel demands.
 * For other map types, it returns `wanted`.
 */
uint32_t map_fitting_entries(uint32_t type, uint32_t wanted);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Copies a map's elements out of the kernel, for printing when the run ends. */
#pragma once

#include "run/maps.h"

struct map_element {
	struct typed key;
	char *values; /* one for each CPU in a per-CPU map */
};

typedef VECTOR(struct map_element) element_list;

/* Whether the map is of a type whose keys and values can be listed. */
bool map_is_listable(const struct bpf_map *map);

/*
 * Reads the elements, sorted by key. An array's elements that are all zeros are left out. Returns
 * false if the user interrupts it.
 */
bool read_elements(const struct run *run, const struct declared_map *declared,
		   element_list *elements);
void free_elements(element_list *elements);

/* Adds up a number over all CPUs. `part` is that number's place in the first CPU's value. */
uint64_t sum_over_cpus(const struct bpf_map *map, struct typed part);

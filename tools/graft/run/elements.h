/* SPDX-License-Identifier: BSD-2-Clause */
/* A copy of a map's elements, in order of key. */
#pragma once

#include "run/maps.h"

struct map_element {
	struct typed key;
	char *values; /* one for each CPU in a per-CPU map */
};

typedef VECTOR(struct map_element) element_list;

/* Whether its elements are keys and values that can be listed. */
bool map_is_listable(const struct bpf_map *map);

/* Leaves out an array's elements that are all zeros. False if the user interrupts it. */
bool read_elements(const struct run *run, const struct declared_map *declared,
		   element_list *elements);
void free_elements(element_list *elements);

/* The sum over all CPUs of the number that `part`, a part of the first CPU's value, stands for. */
uint64_t sum_over_cpus(const struct bpf_map *map, struct typed part);

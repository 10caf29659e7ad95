/* SPDX-License-Identifier: BSD-2-Clause */
/* Asks the backend for one map. */
#pragma once

#include "load/load.h"

/* Gives a perf event array without a size an entry for each CPU. Takes NULL too. */
int count_map_cpus(struct load *load, struct bpf_map *map);

/* Fills zeroed options with all but the map's template and its exclusive program. */
void set_map_options(const struct load *load, struct bpf_map *map,
		     struct bpf_map_create_opts *options);

/* Creates the template of a map of maps first, and leaves destroying that to the caller. */
int create_map(struct load *load, struct bpf_map *map);

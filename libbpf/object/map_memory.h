/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The memory through which callers reach global variables. It is mapped on first use, since most
 * of the cost of opening an object would otherwise lie here, and keeps its address from then on.
 */
#pragma once

#include "object/map.h"

/*
 * Stores where the map's variables are now: a data map's or .kconfig's value, an arena's globals,
 * a struct_ops shadow value. That is NULL for any other map, and for a created one that cannot be
 * mapped. Returns 0, or -ENOMEM.
 */
int map_variables(struct bpf_map *map, void **variables, struct diag *diag);

/* What a data map or an arena starts with, without mapping it. NULL stands for zeros. */
const void *map_initial_bytes(const struct bpf_map *map);

/*
 * Shows the kernel's map in place of the initial value, or drops that if the map is not mappable.
 * A reused map that cannot be mapped leaves the initial value where it is.
 */
int map_share_memory(struct bpf_map *map, struct diag *diag);

/*
 * Per-CPU data cannot be mapped. Its initial value stays in place, read-only, so that a write which
 * would reach no CPU does not go unnoticed.
 */
int map_seal_initial_value(struct bpf_map *map, struct diag *diag);

/* Maps a created arena, and copies its globals in. A reused one is left alone. */
int map_share_arena(struct bpf_map *map, struct diag *diag);

/* Changes the size of a data map's value, keeping its contents. */
int map_resize_value(struct bpf_map *map, uint32_t size, struct diag *diag);

void map_release_memory(struct bpf_map *map);

/* The size of an arena's address range. */
uint64_t map_arena_size(const struct bpf_map *map);

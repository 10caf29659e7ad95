/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The memory through which callers read and write global variables. It is mapped on first use,
 * because mapping it at open would be most of the cost of opening. After that its address is fixed.
 */
#pragma once

#include "object/map.h"

/*
 * Stores the address of the map's variables: the value of a data map or of .kconfig, an arena's
 * globals, or a struct_ops shadow value. The address is NULL for any other map, and for a created
 * map that cannot be mapped. Returns 0 or -ENOMEM.
 */
int map_variables(struct bpf_map *map, void **variables, struct diag *diag);

/* Returns the initial value of a data map or an arena without mapping it, or NULL for all zeros. */
const void *map_initial_bytes(const struct bpf_map *map);

/*
 * Maps the kernel's map over the initial value, or frees that value if the map is not mmapable. If
 * a reused map cannot be mapped, the initial value stays.
 */
int map_share_memory(struct bpf_map *map, struct diag *diag);

/*
 * Per-CPU data cannot be mapped. Its initial value stays in place but becomes read-only, so that a
 * write, which no CPU would see, crashes instead of being lost silently.
 */
int map_seal_initial_value(struct bpf_map *map, struct diag *diag);

/* Maps a created arena, and copies its globals in. A reused one is left alone. */
int map_share_arena(struct bpf_map *map, struct diag *diag);

/* Changes the size of a data map's value, keeping its contents. */
int map_resize_value(struct bpf_map *map, uint32_t size, struct diag *diag);

void map_release_memory(struct bpf_map *map);

/* The size of an arena's address range. */
uint64_t map_arena_size(const struct bpf_map *map);

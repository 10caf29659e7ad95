/* SPDX-License-Identifier: BSD-2-Clause */
/* Pins in a BPF file system. Messages name the path; the caller adds the map or program. */
#pragma once

#include <limits.h>

#include "object/map.h"

/* Creates the last parent directory if need be. Outside a BPF file system, gives -EINVAL. */
int pin_create(int fd, const char *path, struct diag *diag);
int pin_remove(const char *path, struct diag *diag);

/* Joins a directory and a name. The name comes from an object file, so it may not contain "/". */
int pin_path_join(char path[PATH_MAX], const char *folder, const char *name, struct diag *diag);

/* A NULL path means the map's own. */
int map_pin(struct bpf_map *map, const char *path, struct diag *diag);
int map_unpin(struct bpf_map *map, const char *path, struct diag *diag);

/* Sets the map's pin path to ROOT/NAME; a NULL root means the usual mount point. */
int map_pin_by_name(struct bpf_map *map, const char *root, struct diag *diag);

/* Adopts the map at the pin path, if there is one. One that differs gives -EINVAL. */
int map_reuse_pinned(struct bpf_map *map, struct diag *diag);

/* SPDX-License-Identifier: BSD-2-Clause */
/* Asks the backend for one map. */
#pragma once

#include "load/load.h"

/* Creates the template of a map of maps first, and leaves destroying that to the caller. */
int create_map(struct load *load, struct bpf_map *map);

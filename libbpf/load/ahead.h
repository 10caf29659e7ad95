/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Creates maps and loads programs side by side, ahead of their turn.
 *
 * The stages still take each in order on the calling thread, and find that its descriptor is there
 * already. Only successes are kept, and only up to the first failure. That one is then tried in its
 * turn as if nothing had happened, so errors, logs and fallbacks never come from a worker.
 *
 * Both functions start at index `first`, and return the index at which to call them again.
 */
#pragma once

#include "load/load.h"

size_t create_maps_ahead(struct load *load, size_t first);
size_t load_programs_ahead(struct load *load, size_t first);

/* Notes that the kernel has taken this code, which settles who may share its maps. */
void note_map_owners(const struct load *load, const struct linked_code *code);

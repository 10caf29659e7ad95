/* SPDX-License-Identifier: BSD-2-Clause */
/* The maps that an object declares, as opposed to those for its globals. */
#pragma once

#include "run/run.h"
#include "types/typed.h"

/* Fills `run->maps`, before loading. */
void note_maps(struct run *run);

/* Returns NULL after printing an error that starts with `option`. */
const struct declared_map *find_map(const struct run *run, const char *name, const char *option);

static inline struct typed map_key(const struct run *run, const struct declared_map *map,
				   void *bytes)
{
	return (struct typed){ bpf_object__btf(run->session.object), map->key_type_id, bytes,
			       bpf_map__key_size(map->map) };
}

static inline struct typed map_value(const struct run *run, const struct declared_map *map,
				     void *bytes)
{
	return (struct typed){ bpf_object__btf(run->session.object), map->value_type_id, bytes,
			       bpf_map__value_size(map->map) };
}

/*
 * The number of values in an element, which is one for each CPU or just one, and the distance
 * between them in bytes.
 */
size_t map_copies(const struct bpf_map *map);
size_t map_stride(const struct bpf_map *map);
bool map_is_array(const struct bpf_map *map);
bool map_is_buffer(const struct bpf_map *map);

/* Finds the last word that starts with PREFIX MAP SUFFIX, and returns the rest of it; or NULL. */
const char *given_for(const word_list *words, const char *prefix, const char *map,
		      const char *suffix);

/* SPDX-License-Identifier: BSD-2-Clause */
/* The parts of `graft run`. Those that return an int give 0, or -1 after saying why not. */
#pragma once

#include "session.h"
#include "typed.h"

/* A map with the types that it was declared with, which creating it may drop. */
struct declared_map {
	struct bpf_map *map;
	__u32 key_type_id, value_type_id;
};

struct run {
	struct session session;
	LIST(struct declared_map) maps;
	struct btf *record_btf; /* the types that records may have */
	LIST(__u32) record_type_ids;
	LIST(int) descriptors; /* to be closed at the end */
	LIST(struct network_hook *) hooks;
};

/* NULL after saying that there is none, for `option`. */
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

/* How many values an element has, one for each CPU or just one, and how far apart they lie. */
size_t map_copies(const struct bpf_map *map);
size_t map_stride(const struct bpf_map *map);
bool map_is_array(const struct bpf_map *map);
bool map_is_buffer(const struct bpf_map *map);

/* Applies --set: to globals before loading, when it checks the rest, and to maps afterwards. */
int apply_settings(struct run *run, bool loaded);

/* Before loading: finds the types that records may have, in BTF and in the object's DWARF. */
void collect_record_types(struct run *run, const char *object_path);

/* Check --record and --iface before loading. */
int check_record_types(const struct run *run);
int check_interface(const struct run *run);

/* Reads the object's ring buffers, perf event arrays and bpf_printk() output. */
int read_records(struct run *run);
int read_printk(struct run *run);

static inline bool is_for_interface(const struct bpf_program *program)
{
	return bpf_program__type(program) == BPF_PROG_TYPE_XDP ||
	       bpf_program__type(program) == BPF_PROG_TYPE_SCHED_CLS;
}

/* Returns 1 if the XDP or TC program is attached, 0 if it is not for an interface, or -1. */
int attach_to_interface(struct run *run, const struct bpf_program *program);
void detach_from_interface(struct run *run);

/* Checks --hist before loading, and prints maps, histograms and globals at the end. */
int check_histograms(const struct run *run);
void print_state(const struct run *run);
